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
        # GitHub retires each numbered image, so none is named. Rust sets the oldest macOS and Windows by itself.
        include:
          # An addon needs a C library as new as the one that it was built on, so Linux builds in an old system.
          - os: ubuntu-latest
            container: buildpack-deps:22.04
          - os: macos-latest
          - os: windows-latest
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    env:
      SQUALL_SANDBOX_PROFILE: tuned
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - if: matrix.container
        name: Install rustup
        run: |
          curl --proto =https --fail --silent --show-error https://sh.rustup.rs | sh -s -- -y --profile minimal
          echo "$HOME/.cargo/bin" >>"$GITHUB_PATH"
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
      - run: node scripts/build.mjs packages contracts engine portable evm notices extension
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
