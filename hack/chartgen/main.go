// Command chartgen writes the generated files of the named charts. It runs in
// the hack folder; charts/common/README.md describes what it reads.
package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

func main() {
	for _, name := range os.Args[1:] {
		if err := generate("..", name); err != nil {
			fmt.Fprintf(os.Stderr, "chartgen: %s: %v\n", name, err)
			os.Exit(1)
		}
	}
}

type chart struct {
	Name, Description string
	Annotations       map[string]string
}

var versionLine = regexp.MustCompile(`(?m)^(version|appVersion):.*$`)

func generate(root, name string) error {
	dir := filepath.Join(root, "charts", name)
	version, err := os.ReadFile(filepath.Join(root, "operators", name, "VERSION"))
	if err != nil {
		return err
	}
	metadata, err := os.ReadFile(filepath.Join(dir, "Chart.yaml"))
	if err != nil {
		return err
	}
	var chart chart
	if err := yaml.Unmarshal(metadata, &chart); err != nil {
		return fmt.Errorf("reading Chart.yaml: %w", err)
	}

	sources := []string{filepath.Join(dir, "values.src.yaml")}
	if chart.Annotations["fleetops.dev/controller"] == "true" {
		sources = append(sources, filepath.Join(root, "charts", "common", "controller.src.yaml"))
	}
	values, err := readValues(name, append(sources, filepath.Join(root, "charts", "common", "shared.src.yaml")))
	if err != nil {
		return err
	}
	valuesFile, valuesErr := renderValues(values)
	schemaFile, schemaErr := renderSchema(values)
	readme, readmeErr := renderReadme(chart, values)
	if err := errors.Join(valuesErr, schemaErr, readmeErr); err != nil {
		return err
	}
	for file, content := range map[string][]byte{
		"Chart.yaml":         versionLine.ReplaceAll(metadata, []byte("$1: "+strings.TrimSpace(string(version)))),
		"values.yaml":        valuesFile,
		"values.schema.json": schemaFile,
		"README.md":          readme,
	} {
		if err := writeIfChanged(filepath.Join(dir, file), content); err != nil {
			return err
		}
	}
	return linkLibrary(dir)
}

func writeIfChanged(path string, content []byte) error {
	if current, err := os.ReadFile(path); err == nil && string(current) == string(content) {
		return nil
	}
	return os.WriteFile(path, content, 0o644)
}

// linkLibrary lets the chart be installed from a checkout with no dependency step.
func linkLibrary(dir string) error {
	if err := os.MkdirAll(filepath.Join(dir, "charts"), 0o755); err != nil {
		return err
	}
	if err := os.Symlink("../../common", filepath.Join(dir, "charts", "common")); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}
