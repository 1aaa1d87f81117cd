# The linters are the project's own, at the versions that CI uses. Turn on with: pre-commit install
repos:
  - repo: local
    hooks:
      - id: lint
        name: .ci/run lint
        entry: .ci/run lint
        language: system
        pass_filenames: false
        always_run: true
