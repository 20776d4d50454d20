name: Tests

on:
  push:
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: make lint

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13", "3.14"] # only 3.14 runs on pygame-ce
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      TRUST: ${{ matrix.os == 'windows-latest' && '--trusted' || '' }} # Windows has no sandbox
    steps:
      - name: Keep the samples' line ends, which their digests depend on
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - name: Install
        run: |
          python -m venv .venv
          python -c 'import os; print(os.path.abspath(".venv/" + ("Scripts" if os.name == "nt" else "bin")))' >> "$GITHUB_PATH"
          python -m pip --python .venv install --editable '.[dev]'
      - name: Install a browser, since the page tests fail in CI without one
        run: |
          playwright install --with-deps --no-shell chromium
          python - >> "$GITHUB_ENV" <<'END'
          from playwright.sync_api import sync_playwright
          with sync_playwright() as playwright:
              print(f"CHROMIUM={playwright.chromium.executable_path}")
          END
      - name: Check the machine
        run: grade doctor ${TRUST:+"$TRUST"}
      - name: Test
        if: ${{ !cancelled() }}
        run: pytest -n auto --dist loadfile -ra
        env:
          PYTHONUTF8: "1" # for pytest's workers; tests/conftest.py keeps it from the commands
      - name: Mark the demonstration class
        if: ${{ !cancelled() }}
        run: grade submissions/ ${TRUST:+"$TRUST"}
