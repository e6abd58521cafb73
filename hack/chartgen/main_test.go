package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
)

const library = "../../charts/common"

// example lays out the chart that the library's README shows, and returns the root of its repository.
func example(t *testing.T) string {
	root := t.TempDir()
	require.NoError(t, os.CopyFS(filepath.Join(root, "charts/common"), os.DirFS(library)))
	files := regexp.MustCompile("(?s)### (\\S+)\n\n```\\w*\n(.*?)```").FindAllStringSubmatch(read(t, library, "README.md"), -1)
	require.Len(t, files, 5)
	for _, file := range files {
		write(t, filepath.Join(root, "charts/widget", file[1]), file[2])
	}
	write(t, filepath.Join(root, "operators/widget/VERSION"), "1.2.3\n")
	return root
}

func render(root string, args ...string) (string, error) {
	output, err := exec.Command("../../.tools/bin/helm", append([]string{"template", filepath.Join(root, "charts/widget")}, args...)...).CombinedOutput()
	return string(output), err
}

func TestTheReadmeExampleRenders(t *testing.T) {
	root := example(t)
	require.NoError(t, generate(root, "widget"))
	manifests, err := render(root, "--set", "colours={red,green},prometheusRule.enabled=true,dashboard.enabled=true")
	require.NoError(t, err, manifests)
	for _, wanted := range []string{
		`"localhost/fleetops/widget:1.2.3"`, `"--grace=30s"`, `"--colour=red"`, `"--colour=green"`, `"--workers=32"`,
		"widgets/status", "runbook_url: docs/widget.md#widgetbroken", `"title": "Broken Widgets"`,
	} {
		require.Contains(t, manifests, wanted)
	}
	for _, bad := range []string{"grace=soon", "grace=null", "colours={blue}", "grase=1s", "log.colour=true"} {
		output, err := render(root, "--set", bad)
		require.Error(t, err, bad)
		require.Contains(t, output, "schema")
	}
}

func TestEachShapeOfFlag(t *testing.T) {
	root := example(t)
	write(t, filepath.Join(root, "charts/widget/templates/operator.yaml"), `{{- define "widget.operator" -}}
flags: {big: 10000000, fraction: 0.5, text: "a: $(B) <c>", empty: "", absent: null, none: [], pairs: {x: 20000000, z: w}}
{{- end }}
{{- include "common.all" . }}`)
	require.NoError(t, generate(root, "widget"))
	manifests, err := render(root)
	require.NoError(t, err, manifests)
	require.Equal(t,
		[]string{`"--big=10000000"`, `"--empty="`, `"--fraction=0.5"`, `"--pairs=x=20000000"`, `"--pairs=z=w"`, `"--text=a: $$(B) <c>"`, `"--dry-run=false"`},
		regexp.MustCompile(`"--.*`).FindAllString(manifests, 7))
}

func TestAChartChangesOnlyTheDefaultOfASharedValue(t *testing.T) {
	root := example(t)
	write(t, filepath.Join(root, "charts/widget/values.src.yaml"), "replicaCount: 2\nlog: {level: debug}\n")
	require.NoError(t, generate(root, "widget"))
	readme := read(t, root, "charts/widget/README.md")
	require.Contains(t, readme, "| `replicaCount` | `2` | Number of pods.")
	require.Contains(t, readme, "| `log.level` | `\"debug\"` |")
	require.Contains(t, readme, "| `log.encoder` | `\"json\"` | Format of a line. One of `json`, `console`. |")
	require.Regexp(t, `# Number of pods\..*\nreplicaCount: 2\n`, read(t, root, "charts/widget/values.yaml"))
}

func TestBadSourcesAreNamed(t *testing.T) {
	for source, message := range map[string]string{
		"size: 1\n":                              "size has no comment",
		"group:\n  # A.\n  a: 1\n  b: 2\n":       "group.b has no comment",
		"# A.\n# @schema {minimum: 1\nsize: 1\n": "@schema of size",
		"- 1\n":                                  "values.src.yaml is not a mapping",
	} {
		root := example(t)
		write(t, filepath.Join(root, "charts/widget/values.src.yaml"), source)
		require.ErrorContains(t, generate(root, "widget"), message)
	}
}

func read(t *testing.T, path ...string) string {
	content, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(content)
}

func write(t *testing.T, path, content string) {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
}
