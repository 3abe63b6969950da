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
      # These include the tests that pin the hashes of a trial and of a run.
      - run: cargo test --locked --package bt-runtime --package bt-ffi --package survival-sim --package bt-evolve
      - run: cargo xtask dist
      - run: .ci/downloads
      - uses: actions/upload-artifact@v4
        with:
          name: btlab-${{ matrix.os }}
          path: target/dist

  # A game is exported for several systems, so its addon or package needs the libraries of all.
  merge:
    needs: dist
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: parts
      - run: |
          mkdir all
          for part in parts/*; do
            unzip -qo "$part/btlab-godot.zip"
            cp -r "$part"/* all
          done
          rm all/btlab-godot.zip
          zip -qr all/btlab-godot.zip addons
          # It has the same name as the library for x86-64 Linux.
          rm all/org.btlab.runtime/Plugins/aarch64/libbt_ffi.so
      - uses: actions/upload-artifact@v4
        with:
          name: btlab-downloads
          path: all
