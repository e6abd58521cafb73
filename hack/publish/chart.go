package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
)

// packageChart writes a self-contained chart whose default image is the one
// published with it, and returns its path.
func (j job) packageChart(op operator) (string, error) {
	stage, err := os.MkdirTemp("", "fleetops-chart-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(stage)
	for _, chart := range []string{op.name, "common"} {
		if err := os.CopyFS(filepath.Join(stage, chart), os.DirFS(filepath.Join(j.root, "charts", chart))); err != nil {
			return "", err
		}
	}
	for file, wanted := range map[string]string{
		"Chart.yaml":  "\nversion: " + op.version + "\n",
		"values.yaml": localRegistry + "/" + op.name,
		"README.md":   localRegistry + "/" + op.name,
	} {
		path := filepath.Join(stage, op.name, file)
		text, err := os.ReadFile(path)
		if err != nil {
			return "", err
		}
		if !bytes.Contains(text, []byte(wanted)) {
			return "", fmt.Errorf("charts/%s/%s is out of date: run make generate-charts", op.name, file)
		}
		text = bytes.ReplaceAll(text, []byte(localRegistry+"/"), []byte(cmp.Or(j.registry, localRegistry)+"/"))
		if err := os.WriteFile(path, text, 0o644); err != nil {
			return "", err
		}
	}
	// Helm keeps each file's time.
	err = filepath.WalkDir(stage, func(path string, _ fs.DirEntry, err error) error {
		return cmp.Or(err, os.Chtimes(path, epoch, epoch))
	})
	if err != nil {
		return "", err
	}
	if err := run(exec.Command(j.helm, "package", filepath.Join(stage, op.name), "--destination", j.out)); err != nil {
		return "", err
	}
	archive := filepath.Join(j.out, op.name+"-"+op.version+".tgz")
	fmt.Println("Wrote", archive)
	return archive, nil
}
