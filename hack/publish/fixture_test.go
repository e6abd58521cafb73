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

// copyOf copies what the operators are built from to a new folder, where each file has a new time.
func copyOf(t *testing.T, ops ...operator) string {
	root := t.TempDir()
	folders := []string{"pkg", "charts"}
	for _, op := range ops {
		folders = append(folders, "operators/"+op.name)
	}
	for _, folder := range folders {
		require.NoError(t, os.CopyFS(filepath.Join(root, folder), os.DirFS(filepath.Join(repository, folder))))
	}
	write(t, filepath.Join(root, "LICENSE"), string(read(t, repository, "LICENSE")))
	return root
}

// withEmptyProgram is copyOf with programs that build in a moment for any architecture.
func withEmptyProgram(t *testing.T, ops ...operator) string {
	root := copyOf(t)
	for _, op := range ops {
		dir := filepath.Join(root, "operators", op.name)
		write(t, filepath.Join(dir, "VERSION"), op.version+"\n")
		write(t, filepath.Join(dir, "go.mod"), "module empty\n")
		write(t, filepath.Join(dir, "main.go"), "package main\n\nfunc main() {}\n")
	}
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
