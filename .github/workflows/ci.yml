name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.12", "3.13"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/huggingface
            ~/.cache/mnemogate
          key: models-${{ hashFiles('pyproject.toml') }}
      # The tests of a full disk mount a small one in a user namespace.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  # The lowest versions that pyproject.toml and docs/deployment.md allow.
  lowest:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/install
      - name: Install the oldest servers
        run: |
          for server in redis-server=6.2.5 postgresql=12; do
            prefix="$RUNNER_TEMP/${server%=*}"
            "$CONDA/bin/conda" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$server"
            echo "$prefix/bin" >> "$GITHUB_PATH"
          done
      - run: make test-lowest ARGS=-q

  # The default install, which has no torch, on the other systems.
  portable:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        system: [macos-15, macos-15-intel, windows-2025]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - run: pip install '.[dev]'
      - run: mnemogate fetch
      - run: pytest -q tests/test_install.py tests/memory_core/test_observing.py tests/memory_core/test_deletion.py

  wheel:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [test, lowest, portable]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pipx run build
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist/
