# Runs steps of .ci/run, which installs what they need. The other workflows call this one.
name: step
on:
  workflow_call:
    inputs:
      steps:
        type: string
        required: true
      runner:
        type: string
        default: ubuntu-24.04
permissions:
  contents: read
jobs:
  run:
    name: ${{ inputs.steps }} on ${{ inputs.runner }}
    runs-on: ${{ inputs.runner }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Allow the user namespaces that bubblewrap needs
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Install micromamba, for actionlint and for other Pythons and toolkits
        if: ${{ inputs.steps == 'lint' || inputs.steps == 'systems' }}
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # The simulator is built with -march=native, and the runners' processors differ.
      - name: Identify the processor
        id: processor
        run: echo "id=$(g++ -march=native -Q --help=target | sha256sum | head -c 12)" >>"$GITHUB_OUTPUT"
      - uses: actions/cache/restore@v5
        id: ccache
        with:
          path: ~/.cache/ccache
          key: ccache-${{ inputs.steps }}-${{ steps.processor.outputs.id }}-${{ github.sha }}
          restore-keys: ccache-${{ inputs.steps }}-${{ steps.processor.outputs.id }}-
      - name: Run ${{ inputs.steps }}
        env:
          STEPS: ${{ inputs.steps }}
        run: |
          read -ra steps <<<"$STEPS"
          CCACHE_DIR=~/.cache/ccache .ci/run "${steps[@]}"
      - uses: actions/cache/save@v5
        if: ${{ !cancelled() && steps.ccache.outputs.cache-hit != 'true' }}
        with:
          path: ~/.cache/ccache
          key: ${{ steps.ccache.outputs.cache-primary-key }}
      - name: Keep the inputs that a fuzzer failed on
        uses: actions/upload-artifact@v6
        if: ${{ failure() && inputs.steps == 'fuzz' }}
        with:
          name: fuzzer-inputs
          path: |
            build-fuzz/tests/fuzz/crash-*
            build-fuzz/tests/fuzz/leak-*
            build-fuzz/tests/fuzz/oom-*
            build-fuzz/tests/fuzz/timeout-*
