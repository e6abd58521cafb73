#!/usr/bin/env bash
# Prints the changelog entry for a tag operators/NAME/vX.Y.Z, and fails unless
# the checkout has that operator at that version.
set -euo pipefail
cd "$(dirname "$0")/.."

fail() {
  echo "hack/release-notes.sh: $*" >&2
  exit 1
}

[[ ${1:-} =~ ^(operators/[a-z0-9-]+)/v([0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?)$ ]] ||
  fail "'${1:-}' is not a tag of the form operators/NAME/vX.Y.Z"
folder=${BASH_REMATCH[1]}
version=${BASH_REMATCH[2]}

[ -f "$folder/VERSION" ] || fail "there is no $folder"
current=$(tr -d '[:space:]' <"$folder/VERSION")
[ "$current" = "$version" ] || fail "the tag says $version, but $folder/VERSION says $current"

notes=$(awk -v version="$version" '/^## / { wanted = ($2 == version); next } wanted' "$folder/CHANGELOG.md")
[[ $notes =~ [^[:space:]] ]] || fail "$folder/CHANGELOG.md has nothing under '## $version'"
echo "$notes"
