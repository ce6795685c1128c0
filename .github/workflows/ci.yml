name: CI

on:
  push:
    branches: [main]
  pull_request:
  # Beta shows what the next release changes, up to six weeks before users get it.
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      RUSTUP_TOOLCHAIN: ${{ github.event_name == 'schedule' && 'beta' || 'stable' }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - name: Install gdb
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y gdb
      - name: Bundle a solution
        run: cargo contest bundle 22238
      - name: Test
        run: cargo test --workspace --locked
      - name: Lint
        if: runner.os == 'Linux'
        run: |
          cargo fmt --all --check
          cargo clippy --workspace --all-targets --locked -- --deny warnings
