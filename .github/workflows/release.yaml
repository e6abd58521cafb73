# Releases the one operator that the tag names, or the fleetops chart with all of them.
name: Release

on:
  push:
    tags: ["operators/*/v*", "charts/fleetops/v*"]

permissions:
  contents: read

concurrency: ${{ github.workflow }}-${{ github.ref }}

jobs:
  check:
    uses: ./.github/workflows/ci.yaml

  release:
    needs: check
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: write
      packages: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check the tag against VERSION and the changelog
        run: hack/release-notes.sh "$GITHUB_REF_NAME" >"$RUNNER_TEMP/notes.md"
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
          check-latest: true
          cache: false
      - name: Choose the operator
        if: startsWith(github.ref_name, 'operators/')
        run: echo "OPERATORS=$(cut -d/ -f2 <<<"$GITHUB_REF_NAME")" >>"$GITHUB_ENV"
      - name: Push the images and the charts
        env:
          TOKEN: ${{ github.token }}
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          make push REGISTRY="ghcr.io/${GITHUB_REPOSITORY,,}"
      # It comes second, so that its checksums cover the images and the charts too.
      - run: make dist
      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          cd dist
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --latest=false \
            --title "${GITHUB_REF_NAME#*/}" --notes-file "$RUNNER_TEMP/notes.md" -- *.tar *.tar.gz *.tgz SHA256SUMS
