# The steps of .ci/run that take too long for each push.
name: nightly
on:
  schedule:
    - cron: "23 2 * * *"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        steps: [sanitize, handout, systems, arm, slurm, fuzz]
    uses: ./.github/workflows/step.yml
    with:
      steps: ${{ matrix.steps }}
  # Emulation cannot try Arm's own nvcc, its seccomp filter or its weaker memory order.
  native-arm:
    uses: ./.github/workflows/step.yml
    with:
      steps: test verify
      runner: ubuntu-24.04-arm
