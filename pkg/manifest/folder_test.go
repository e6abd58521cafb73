package manifest_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/pkg/manifest"
)

// inFolder moves the test into a new folder with these files.
func inFolder(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, content := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o700))
		require.NoError(t, os.WriteFile(name, []byte(content), 0o600))
	}
}

func TestInAFolderOnlyWhatConcernsTheCommandFailsIt(t *testing.T) {
	inFolder(t, map[string]string{
		"a/deep.json": aJSON, "b.yml": "x: {{ y }}\n---\n" + b, "notes.txt": "x", "values.yaml": "replicas: 2", ".git/x.yaml": a,
		"config.yaml": "kind: Metrics\nof: {kind: A}", "case.yaml": "ApiVersion: v1\nKind: A",
		"metadata.yaml": "apiVersion: v1", "tasks.json": "{\n// a comment\n\"a\": []}", "large.yaml": "data: " + strings.Repeat("x", 4<<20),
	})
	objects, notes := read(&manifest.Reader{Concerns: manifest.Mentions("A", "B")}, nil, ".")
	assert.Equal(t, "A#1@1 B#2@3", objects)
	assert.Contains(t, notes, "skipped: case.yaml:1: ")
	assert.Regexp(t, `note: skipped, .*metadata.yaml:1: document 1: kind is not set\n`, notes)
	assert.Contains(t, summary(nil, "metadata.yaml"), "metadata.yaml:1: document 1: kind is not set")
	assert.Regexp(t, "absent: no such file or directory A#1@1$", summary(nil, "absent", "a"))

	inFolder(t, map[string]string{"broken.yaml": a + "x: {{ y }}\n"})
	assert.Regexp(t, "^broken.yaml:1: document 1: ", summary(nil, "."))
	inFolder(t, map[string]string{"values.yaml": "replicas: 2"})
	assert.Equal(t, "the input holds no Kubernetes object", summary(nil, "."))
}

func TestChartsAndPatchesAreSkippedWithANote(t *testing.T) {
	inFolder(t, map[string]string{
		"chart/Chart.yaml": "name: x", "chart/templates/b.yaml": b + "x: {{ y }}",
		"base/a.yaml": a, "common/patch.yaml": b, "overlay/old.yaml": b,
		"overlay/kustomization.yaml": "resources: [../base/a.yaml]\npatchesStrategicMerge: [old.yaml]\npatches: [{path: ../common/patch.yaml}, {patch: x}]",
	})
	objects, notes := read(new(manifest.Reader), nil, ".")
	assert.Equal(t, "A#1@1", objects)
	assert.Regexp(t, `^note: chart: .*Helm chart.*\nnote: common/patch.yaml: .*patch\nnote: overlay/old.yaml: .*patch\n$`, notes)
	assert.Equal(t, "A#1@1 B#1@1", summary(nil, ".", "common/patch.yaml"))
}

func TestLinksAreFollowedOnce(t *testing.T) {
	inFolder(t, map[string]string{"shared/a.yaml": a, "site/b.yaml": b})
	for link, target := range map[string]string{"site/again": "../shared", "site/base": "../shared", "site/loop": ".", "site/c.yaml": "b.yaml", "site/gone.yaml": "absent"} {
		require.NoError(t, os.Symlink(target, link))
	}
	assert.Equal(t, "A#1@1 B#1@1", summary(nil, "site"))
}

func TestExcludeTakesNamesAndPaths(t *testing.T) {
	inFolder(t, map[string]string{"repo/a.yaml": a, "repo/test/data/b.yaml": b})
	for _, pattern := range []string{"test", "test/", "./repo/test", "test/data", "b.*", "*/data/*.yaml"} {
		assert.Equal(t, "A#1@1", summary(nil, "--exclude", pattern, "repo"), pattern)
	}
	assert.Equal(t, "A#1@1 B#1@1", summary(nil, "--exclude", "est", "repo"))
	assert.Contains(t, summary(nil, "--exclude", "[", "repo"), `--exclude "[": syntax error`)
}

func TestAFilesNameForgesNoLine(t *testing.T) {
	inFolder(t, map[string]string{"::error::x\n::notice::y.yaml": "kind: A"})
	assert.Equal(t, "./::error::x ::notice::y.yaml:1: document 1: apiVersion is not set", summary(nil, "."))
}
