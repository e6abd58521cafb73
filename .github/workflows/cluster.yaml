# Runs the images in real pods, on kind.
name: Cluster

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  kind:
    name: make test-cluster
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          # The released commit is built from the history.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
          check-latest: true
          cache: false
      - uses: actions/cache@v4
        with:
          path: |
            .tools
            ~/.cache/go-build
            ~/go/pkg/mod
          key: cluster-${{ hashFiles('hack/tools.sh') }}-${{ hashFiles('**/go.sum') }}
          restore-keys: cluster-${{ hashFiles('hack/tools.sh') }}-
      - run: make images images-released ARCHITECTURES=amd64
      - name: Start kind and load the images
        run: |
          go install sigs.k8s.io/kind@v0.30.0
          kind create cluster --kubeconfig "$RUNNER_TEMP/kubeconfig" --wait 5m
          for archive in dist/*-linux-amd64.tar dist/released/*-linux-amd64.tar; do
            kind load image-archive "$archive"
          done
      - run: make test-cluster
        env:
          KUBECONFIG: ${{ runner.temp }}/kubeconfig
