# What must pass before a change is merged: the default steps of .ci/run, side by side.
name: push
on: [push, pull_request]
permissions:
  contents: read
concurrency:
  group: push-${{ github.ref }}
  cancel-in-progress: true
jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        steps: [lint, test, tidy, verify]
    uses: ./.github/workflows/step.yml
    with:
      steps: ${{ matrix.steps }}
