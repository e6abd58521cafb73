package cli

import (
	"bufio"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"fleetops.dev/operators/mhc-webhook/internal/rules"
	"fleetops.dev/pkg/manifest"
	"fleetops.dev/pkg/operator"
)

// Check returns the check subcommand.
func Check() *cobra.Command {
	c := checker{policy: rules.DefaultPolicy(), selectors: selectors{}}
	var output string
	command := &cobra.Command{
		Use:   "check PATH...",
		Short: "Check MachineHealthCheck manifests, with no cluster",
		Long: `Checks the MachineHealthChecks in files, folders and - (standard input) as the
webhook would on create, and their fields as the API server would.

It exits with 1 if one would be denied, and with 2 if an input cannot be read.`,
		Example: "  mhc-webhook check clusters/\n  kustomize build . | mhc-webhook check --rule overlap=deny -",
		RunE: func(command *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return errors.New("check needs a file, a folder or - for standard input")
			}
			if formats[output] == nil {
				return fmt.Errorf("--output must be text, json or github, not %q", output)
			}
			if err := c.policy.Validate(); err != nil {
				return err
			}
			return c.run(command, paths, output)
		},
	}
	c.policy.AddFlags(command.Flags())
	command.Flags().StringVarP(&output, "output", "o", "text", "text, json or github")
	command.Flags().StringVarP(&c.namespace, "namespace", "n", "", "the namespace of manifests that name none")
	return command
}

// run goes on past a file that it cannot read, so that one run shows everything.
func (c *checker) run(command *cobra.Command, paths []string, output string) error {
	var findings []Finding
	var failures []error
	for document, err := range manifest.Read(command.InOrStdin(), paths...) {
		if err == nil {
			var more []Finding
			more, err = c.check(document)
			findings = append(findings, more...)
		}
		if err != nil {
			failures = append(failures, err)
		}
	}
	out := bufio.NewWriter(command.OutOrStdout())
	formats[output](out, findings)
	if err := errors.Join(append(failures, out.Flush())...); err != nil {
		return err
	}

	count := map[rules.Level]int{}
	for _, finding := range findings {
		count[finding.Level]++
	}
	command.PrintErrf("MachineHealthChecks: %d, denials: %d, warnings: %d\n", c.checked, count[rules.Deny], count[rules.Warn])
	if count[rules.Deny] > 0 {
		return operator.ErrFinding
	}
	return nil
}
