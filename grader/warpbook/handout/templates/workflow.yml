# Checks your answers on each push. The run's page has a summary, and marks the lines at fault.
name: warpbook
on: [push, workflow_dispatch]
permissions:
  contents: read
concurrency:
  group: warpbook-${{ github.ref }}
  cancel-in-progress: true
jobs:
  grade:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    env:
      CMAKE_CXX_COMPILER_LAUNCHER: ccache
      CCACHE_DIR: ${{ github.workspace }}/.warpbook/ccache
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/cache/restore@v5
        id: cache
        with:
          path: |
            .warpbook/tools
            .warpbook/ccache
          key: warpbook-${{ runner.arch }}-${{ hashFiles('requirements/*', 'CMakeLists.txt', 'cmake/**', 'harness/**') }}
      - name: Install ccache, GoogleTest and nlohmann/json
        run: sudo apt-get update -q && sudo apt-get install -qy ccache libgtest-dev nlohmann-json3-dev
      # Portable, as the next push may run on another kind of processor.
      - name: Fetch the tools and build the checks
        run: python3 warpbook prepare --portable
      # Before grading, so that the cache is saved whatever the verdict.
      - uses: actions/cache/save@v5
        if: steps.cache.outputs.cache-hit != 'true'
        with:
          path: |
            .warpbook/tools
            .warpbook/ccache
          key: ${{ steps.cache.outputs.cache-primary-key }}
      - name: Grade
        run: |
          # Nothing that an answer prints may be taken for a command to GitHub.
          token=$(python3 -c 'import secrets; print(secrets.token_hex())')
          echo "::stop-commands::$token"
          status=0
          python3 warpbook grade --backend sim --json .warpbook/results.json || status=$?
          echo "::$token::"
          python3 warpbook annotate .warpbook/results.json
          exit "$status"
