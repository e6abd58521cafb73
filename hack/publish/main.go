// Command publish builds operators' images and packages their charts, and with
// -registry pushes both. It needs no container daemon and no base image.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// job is what to publish, and where.
type job struct {
	root, out     string
	helm          string
	architectures []string
	// registry is a host and a path. With none, nothing is pushed.
	registry string
}

// operator is one operator at the version in the checkout.
type operator struct{ name, version string }

func main() {
	var j job
	flag.StringVar(&j.root, "root", "..", "the repository")
	flag.StringVar(&j.out, "out", "../dist", "folder for binaries, image archives and packaged charts")
	flag.StringVar(&j.helm, "helm", "../.tools/bin/helm", "the helm program")
	flag.StringVar(&j.registry, "registry", "", "push to this HOST/PATH")
	architectures := flag.String("architectures", "amd64 arm64", "architectures to build for")
	flag.Parse()
	j.architectures = strings.Fields(strings.ReplaceAll(*architectures, ",", " "))
	if err := j.run(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "publish:", err)
		os.Exit(1)
	}
}

func (j job) run(names []string) (err error) {
	if len(names) == 0 || len(j.architectures) == 0 {
		return errors.New("name at least one operator and one architecture")
	}
	if j.registry != "" {
		j.registry = strings.TrimSuffix(strings.TrimPrefix(j.registry, "oci://"), "/")
		if err := checkRegistry(j.registry); err != nil {
			return err
		}
	}
	if j.out, err = filepath.Abs(j.out); err != nil {
		return err
	}
	for _, name := range names {
		if err := j.publish(name); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func (j job) publish(name string) error {
	version, err := os.ReadFile(filepath.Join(j.root, "operators", name, "VERSION"))
	if err != nil {
		return fmt.Errorf("not an operator: %w", err)
	}
	op := operator{name, strings.TrimSpace(string(version))}
	index, err := j.buildImages(op)
	if err != nil {
		return err
	}
	chart, err := j.packageChart(op)
	if err != nil || j.registry == "" {
		return err
	}
	return j.push(op, index, chart)
}

// run returns a command's output as part of its error.
func run(command *exec.Cmd) error {
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", command, err, output)
	}
	return nil
}
