name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  check:
    name: make ${{ matrix.target }}
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        target: [lint, verify, test, test-capi]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
          check-latest: true
          cache: false
      # Each target builds other things, so each has its own cache.
      - uses: actions/cache@v4
        with:
          path: |
            .tools
            ~/.cache/go-build
            ~/go/pkg/mod
          key: ${{ matrix.target }}-${{ hashFiles('hack/tools.sh') }}-${{ hashFiles('**/go.sum') }}
          restore-keys: ${{ matrix.target }}-${{ hashFiles('hack/tools.sh') }}-
      - run: make ${{ matrix.target }}
