# Four shards, and a job that gives their verdict. docs/guides/ci.md says what to put in place of OWNER and TAG.
name: Fuzz

on: [push, pull_request]

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: stellar/stellar-cli@v28.1.0
      - run: rustup target add wasm32v1-none && stellar contract build
      - uses: OWNER/squall@TAG
        with:
          args: --cases 2000
          shard: ${{ matrix.shard }}/4

  verdict:
    needs: shard
    # A skipped job counts as passed, so this one runs even if a shard has failed.
    if: always()
    runs-on: ubuntu-latest
    steps:
      - uses: OWNER/squall@TAG
        with:
          merge: true
