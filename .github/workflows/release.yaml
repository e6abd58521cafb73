# Releases the one operator that the tag names.
name: Release

on:
  push:
    tags: ["operators/*/v*"]

permissions:
  contents: read

concurrency: ${{ github.workflow }}-${{ github.ref }}

jobs:
  check:
    uses: ./.github/workflows/ci.yaml

  release:
    needs: check
    runs-on: ubuntu-24.04
    timeout-minutes: 30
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
      - name: Push the image and the chart
        env:
          TOKEN: ${{ github.token }}
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          make push OPERATORS="$(cut -d/ -f2 <<<"$GITHUB_REF_NAME")" REGISTRY="ghcr.io/${GITHUB_REPOSITORY,,}"
      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          cd dist
          sha256sum -- *.tar *.tgz >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --latest=false \
            --title "${GITHUB_REF_NAME#operators/}" --notes-file "$RUNNER_TEMP/notes.md" -- *.tar *.tgz SHA256SUMS
