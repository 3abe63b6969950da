# Builds and tests the downloads on each system.
name: dist

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  dist:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, ubuntu-22.04-arm, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup default stable && rustup update stable
      # These include the tests that pin a trial's hash.
      - run: cargo test --locked --package bt-runtime --package bt-ffi --package survival-sim
      - run: cargo xtask dist
      - run: .ci/downloads
      - uses: actions/upload-artifact@v4
        with:
          name: btlab-${{ matrix.os }}
          path: target/dist
