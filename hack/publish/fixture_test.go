package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const repository = "../.."

// hostJob builds for this machine's architecture only, because each other one takes minutes.
func hostJob(t *testing.T, root string) job {
	return job{root: root, out: t.TempDir(), helm: filepath.Join(repository, ".tools/bin/helm"), architectures: []string{runtime.GOARCH}}
}

func operators(t *testing.T) (all []operator) {
	files, err := filepath.Glob(filepath.Join(repository, "operators/*/VERSION"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		all = append(all, operator{filepath.Base(filepath.Dir(file)), strings.TrimSpace(string(read(t, file)))})
	}
	return all
}

// copyOf copies what one operator is built from to a new folder, where each file has a new time.
func copyOf(t *testing.T, op operator) string {
	root := t.TempDir()
	for _, folder := range []string{"pkg", "operators/" + op.name, "charts/" + op.name, "charts/common"} {
		require.NoError(t, os.CopyFS(filepath.Join(root, folder), os.DirFS(filepath.Join(repository, folder))))
	}
	write(t, filepath.Join(root, "LICENSE"), string(read(t, repository, "LICENSE")))
	return root
}

// withEmptyProgram is copyOf with a program that builds in a moment for any architecture.
func withEmptyProgram(t *testing.T, op operator) string {
	root := copyOf(t, op)
	dir := filepath.Join(root, "operators", op.name)
	require.NoError(t, os.RemoveAll(dir))
	write(t, filepath.Join(dir, "VERSION"), op.version+"\n")
	write(t, filepath.Join(dir, "go.mod"), "module empty\n")
	write(t, filepath.Join(dir, "main.go"), "package main\n\nfunc main() {}\n")
	return root
}

func read(t *testing.T, path ...string) []byte {
	content, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return content
}

func write(t *testing.T, path, content string) {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
}
