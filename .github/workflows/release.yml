# A tag such as v0.1.0 makes a draft release with a package for each system.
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
  package:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu, so that the binary runs with older C libraries.
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: scripts/package packages
      - name: Perform the demo
        run: target/release/greenroom export scenes/demo.fountain -o demo.json --voice none --reader keywords
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: packages/*
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: packages
          merge-multiple: true
      - run: sha256sum -- * > ../SHA256SUMS
        working-directory: packages
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes packages/* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
