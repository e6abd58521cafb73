package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"
)

// umbrellaName is the chart that holds every operator's.
const umbrellaName = "fleetops"

// chart is a folder of charts/, at the version in the checkout.
type chart struct {
	Name, Version string
	Dependencies  []struct{ Name string }
}

func (j job) readChart(name string) (c chart, err error) {
	text, err := os.ReadFile(filepath.Join(j.root, "charts", name, "Chart.yaml"))
	if err != nil {
		return c, err
	}
	err = yaml.Unmarshal(text, &c)
	return c, err
}

// packageChart writes a self-contained chart, and returns its path. It holds the
// charts of ops, whose default images are the ones published with them.
func (j job) packageChart(name, version string, ops ...operator) (string, error) {
	stage, err := os.MkdirTemp("", "fleetops-chart-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(stage)
	if err := os.CopyFS(stage, os.DirFS(filepath.Join(j.root, "charts"))); err != nil {
		return "", err
	}
	for _, op := range ops {
		if err := j.pointAtImage(filepath.Join(stage, op.name), op); err != nil {
			return "", err
		}
	}
	if err := run(exec.Command(j.helm, "package", filepath.Join(stage, name), "--destination", j.out)); err != nil {
		return "", err
	}
	archive := filepath.Join(j.out, name+"-"+version+".tgz")
	// Helm keeps each file's time, and writes subcharts in a random order.
	files, err := readTarGz(archive)
	if err != nil {
		return "", err
	}
	slices.SortFunc(files, func(a, b file) int { return cmp.Compare(a.path, b.path) })
	return archive, writeTarGz(archive, files...)
}

// pointAtImage edits a copy of the operator's chart.
func (j job) pointAtImage(folder string, op operator) error {
	for file, wanted := range map[string]string{
		"Chart.yaml":  "\nversion: " + op.version + "\n",
		"values.yaml": localRegistry + "/" + op.name,
		"README.md":   localRegistry + "/" + op.name,
	} {
		path := filepath.Join(folder, file)
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if !bytes.Contains(text, []byte(wanted)) {
			return fmt.Errorf("charts/%s/%s is out of date: run make generate-charts", op.name, file)
		}
		text = bytes.ReplaceAll(text, []byte(localRegistry+"/"), []byte(cmp.Or(j.registry, localRegistry)+"/"))
		if err := os.WriteFile(path, text, 0o644); err != nil {
			return err
		}
	}
	return nil
}
