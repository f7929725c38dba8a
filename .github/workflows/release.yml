name: Release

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
  addon:
    strategy:
      matrix:
        # An addon needs a C library as new as the one that it was built on, so Linux is the oldest to be had.
        os: [ubuntu-22.04, macos-14, windows-2022]
    runs-on: ${{ matrix.os }}
    env:
      SQUALL_SANDBOX_PROFILE: tuned
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup update stable
      - run: node scripts/build.mjs packages contracts published engine sandbox
      - run: node scripts/test.mjs examples host-agreement
      - uses: actions/upload-artifact@v4
        with:
          name: addon-${{ matrix.os }}
          path: dist/native/*.node

  package:
    needs: addon
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup update stable
      - uses: actions/download-artifact@v4
        with:
          pattern: addon-*
          merge-multiple: true
          path: dist/native
      - run: node scripts/build.mjs packages contracts engine portable notices extension
      - run: node scripts/package.mjs
      - run: node scripts/test.mjs --kind package
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: |
            build/squall-fuzz.tgz
            build/squall.vsix
      - if: github.ref_type == 'tag'
        run: gh release create "$GITHUB_REF_NAME" --draft build/squall-fuzz.tgz build/squall.vsix
        env:
          GH_TOKEN: ${{ github.token }}
