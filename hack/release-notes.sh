#!/usr/bin/env bash
# Prints the changelog entry for a tag operators/NAME/vX.Y.Z, and fails unless
# the checkout has that operator at that version. For charts/fleetops/vX.Y.Z it
# prints the operators' versions.
set -euo pipefail
cd "$(dirname "$0")/.."

fail() {
  echo "hack/release-notes.sh: $*" >&2
  exit 1
}

[[ ${1:-} =~ ^(operators/[a-z0-9-]+|charts/fleetops)/v([0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?)$ ]] ||
  fail "'${1:-}' is not a tag of the form operators/NAME/vX.Y.Z or charts/fleetops/vX.Y.Z"
folder=${BASH_REMATCH[1]}
version=${BASH_REMATCH[2]}

if [ "$folder" = charts/fleetops ]; then
  current=$(sed -n 's/^version: //p' "$folder/Chart.yaml")
  [ "$current" = "$version" ] || fail "the tag says $version, but $folder/Chart.yaml says $current"
  for operator in operators/*; do echo "- ${operator#*/} $(cat "$operator/VERSION")"; done
  exit
fi

[ -f "$folder/VERSION" ] || fail "there is no $folder"
current=$(tr -d '[:space:]' <"$folder/VERSION")
[ "$current" = "$version" ] || fail "the tag says $version, but $folder/VERSION says $current"

notes=$(awk -v version="$version" '/^## / { wanted = ($2 == version); next } wanted' "$folder/CHANGELOG.md")
[[ $notes =~ [^[:space:]] ]] || fail "$folder/CHANGELOG.md has nothing under '## $version'"
echo "$notes"
