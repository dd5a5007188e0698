# A tag such as v0.2.0 makes a draft release. Started by hand, it only builds and tries the files.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, files: wheel binary sdist }
          - { runner: ubuntu-24.04-arm, files: wheel binary }
          - { runner: macos-15, files: wheel binary }
          - { runner: windows-2025, files: wheel binary }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install the Rust that Cargo.toml names
        run: |
          version=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' Cargo.toml)
          rustup toolchain install "$version" --profile minimal
          rustup default "$version"
      - name: Test what differs between systems
        run: cargo test --locked --package asrmark-os --features sockets
      - name: Build
        run: scripts/release ${{ matrix.files }}
      - name: Try the wheel and the binary
        run: |
          python -m pip install dist/*.whl
          python scripts/try_program.py asrmark
          python scripts/try_program.py target/asrmark-*/asrmark*
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.runner }}
          path: dist/*
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - name: Check that the tag is the version
        run: test -f "asrmark-${GITHUB_REF_NAME#v}.tar.gz"
      - name: Make the draft
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum asrmark-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes asrmark-* SHA256SUMS
