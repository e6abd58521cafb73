// Command publish builds operators' images and packages their charts, and with
// -registry pushes both. It needs no container daemon and no base image.
// With -dist it writes archives of the commands instead.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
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
	dist := flag.Bool("dist", false, "write archives of the commands, and checksums")
	platforms := flag.String("platforms", "", "each OS/ARCH to write archives for")
	flag.Parse()
	j.architectures = words(*architectures)
	var err error
	if *dist {
		err = j.dist(flag.Args(), words(*platforms))
	} else {
		err = j.run(flag.Args())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "publish:", err)
		os.Exit(1)
	}
}

func words(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }

// prepare makes the output folder absolute, and reads the operators' versions.
func (j *job) prepare(names []string) (ops []operator, err error) {
	if len(names) == 0 {
		return nil, errors.New("name at least one operator")
	}
	for _, name := range names {
		version, err := os.ReadFile(filepath.Join(j.root, "operators", name, "VERSION"))
		if err != nil {
			return nil, fmt.Errorf("%s is not an operator: %w", name, err)
		}
		ops = append(ops, operator{name, strings.TrimSpace(string(version))})
	}
	j.out, err = filepath.Abs(j.out)
	return ops, err
}

func (j job) run(names []string) error {
	if len(j.architectures) == 0 {
		return errors.New("name at least one architecture")
	}
	if j.registry != "" {
		j.registry = strings.TrimSuffix(strings.TrimPrefix(j.registry, "oci://"), "/")
		if err := checkRegistry(j.registry); err != nil {
			return err
		}
	}
	ops, err := j.prepare(names)
	if err != nil {
		return err
	}
	for _, op := range ops {
		if err := j.publish(op); err != nil {
			return fmt.Errorf("%s: %w", op.name, err)
		}
	}
	return j.publishUmbrella(ops)
}

func (j job) publish(op operator) error {
	index, err := j.buildImages(op)
	if err != nil {
		return err
	}
	archive, err := j.packageChart(op.name, op.version, op)
	if err != nil || j.registry == "" {
		return err
	}
	return j.push(op, index, archive)
}

// publishUmbrella does nothing unless every operator was published, so that the chart never names an image that is missing.
func (j job) publishUmbrella(published []operator) error {
	umbrella, err := j.readChart(umbrellaName)
	if err != nil {
		return err
	}
	for _, dependency := range umbrella.Dependencies {
		if !slices.ContainsFunc(published, func(op operator) bool { return op.name == dependency.Name }) {
			return nil
		}
	}
	archive, err := j.packageChart(umbrella.Name, umbrella.Version, published...)
	if err != nil || j.registry == "" {
		return err
	}
	pushChart, err := j.planChartPush(umbrella.Name, umbrella.Version, archive, "raise the version in charts/fleetops/Chart.yaml")
	if err != nil {
		return err
	}
	return pushChart()
}

// run returns a command's output as part of its error.
func run(command *exec.Cmd) error {
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", command, err, output)
	}
	return nil
}
