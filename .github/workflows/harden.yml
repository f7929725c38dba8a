name: Harden

on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  harden:
    runs-on: ubuntu-latest
    # A profile stops itself after 45 minutes, and the builds come before that.
    timeout-minutes: 80
    strategy:
      fail-fast: false
      matrix:
        profile: [sanitizer, campaign]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup update stable
      # The tests of a full disk and a read-only folder mount them in a namespace of their own.
      - run: sudo sysctl --ignore kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm run harden -- "$PROFILE"
        env:
          PROFILE: ${{ matrix.profile }}
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: harden-${{ matrix.profile }}
          path: build/harden/${{ matrix.profile }}
