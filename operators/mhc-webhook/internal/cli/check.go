package cli

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/spf13/cobra"

	"fleetops.dev/operators/mhc-webhook/internal/api"
	"fleetops.dev/pkg/manifest"
)

var (
	mentionsCheck         = manifest.Mentions(api.Kind)
	mentionsCluster       = manifest.Mentions(clusterKind, classKind)
	mentionsEmbeddedCheck = regexp.MustCompile(`(?i)healthCheck\W*:`).Match
)

func holdsCheck(source []byte) bool {
	return mentionsCheck(source) || mentionsCluster(source) && mentionsEmbeddedCheck(source)
}

// Check returns the check subcommand.
func Check() *cobra.Command {
	c := checker{reader: manifest.Reader{Concerns: holdsCheck, Lenient: true}, seen: newSeen()}
	command := &cobra.Command{
		Use:   "check PATH...",
		Short: "Check the health checks in manifests, with no cluster",
		Long: `Checks the MachineHealthChecks in files, folders and - (standard input) as the
webhook would on create, and their fields as the API server would. The health
checks inside a ClusterClass or a Cluster's topology get the same rules.

It exits with 1 if one would be denied, and with 2 if an input cannot be read.`,
		Example: "  mhc-webhook check clusters/\n  kustomize build . | mhc-webhook check --rule overlap=deny -",
		RunE:    c.run,
	}
	c.bind(command)
	c.reader.Bind(command)
	command.Flags().StringVarP(&c.namespace, "namespace", "n", "", "the namespace of manifests that name none")
	return command
}

// run goes on past a file that it cannot read, so that one run shows everything.
func (c *checker) run(command *cobra.Command, paths []string) error {
	if len(paths) == 0 {
		return errors.New("check needs a file, a folder or - for standard input")
	}
	var findings []Finding
	var failures []error
	for document, err := range c.reader.Read(paths...) {
		if err == nil {
			var more []Finding
			more, err = c.check(document)
			findings = append(findings, more...)
		}
		if err != nil {
			failures = append(failures, err)
		}
	}
	return c.finish(command, findings, fmt.Sprintf("MachineHealthChecks: %d", c.checked), failures...)
}
