package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func releaseNotes(root, tag string) (string, error) {
	output, err := exec.Command("bash", filepath.Join(root, "hack/release-notes.sh"), tag).CombinedOutput()
	return strings.TrimSpace(string(output)), err
}

func TestEachOperatorCanBeTagged(t *testing.T) {
	for _, op := range operators(t) {
		notes, err := releaseNotes(repository, "operators/"+op.name+"/v"+op.version)
		require.NoError(t, err, notes)
	}
}

func TestTheUmbrellasNotesNameEachOperatorsVersion(t *testing.T) {
	umbrella, err := hostJob(t, repository).readChart(umbrellaName)
	require.NoError(t, err)
	notes, err := releaseNotes(repository, "charts/fleetops/v"+umbrella.Version)
	require.NoError(t, err, notes)
	for _, op := range operators(t) {
		require.Contains(t, notes, "- "+op.name+" "+op.version)
	}

	notes, err = releaseNotes(repository, "charts/fleetops/v99.0.0")
	require.Error(t, err)
	require.Contains(t, notes, "the tag says 99.0.0")
}

func TestReleaseNotes(t *testing.T) {
	root := t.TempDir()
	for path, content := range map[string]string{
		"hack/release-notes.sh":         string(read(t, repository, "hack/release-notes.sh")),
		"operators/widget/VERSION":      "1.2.0\n",
		"operators/widget/CHANGELOG.md": "# Changelog\n\n## 1.2.0\n\n- New.\n\n## 1.1.0\n\n- Old.\n",
		"operators/silent/VERSION":      "1.2.0\n",
		"operators/silent/CHANGELOG.md": "## 1.1.0\n\n- Old.\n",
	} {
		write(t, filepath.Join(root, path), content)
	}
	notes, err := releaseNotes(root, "operators/widget/v1.2.0")
	require.NoError(t, err, notes)
	require.Equal(t, "- New.", notes)

	for tag, message := range map[string]string{
		"v1.2.0":                  "is not a tag of the form",
		"operators/other/v1.2.0":  "there is no operators/other",
		"operators/widget/v1.1.0": "the tag says 1.1.0, but operators/widget/VERSION says 1.2.0",
		"operators/silent/v1.2.0": "has nothing under '## 1.2.0'",
	} {
		output, err := releaseNotes(root, tag)
		require.Error(t, err, tag)
		require.Contains(t, output, message)
	}
}
