// Command mhc-webhook defaults and validates Cluster API MachineHealthChecks.
package main

import (
	_ "embed"

	"github.com/spf13/cobra"

	"fleetops.dev/operators/mhc-webhook/internal/api"
	"fleetops.dev/operators/mhc-webhook/internal/cli"
	"fleetops.dev/operators/mhc-webhook/internal/controller"
	"fleetops.dev/pkg/operator"
)

//go:embed VERSION
var version string

func main() {
	var options controller.Options
	operator.Main(operator.Program{
		Name:     "mhc-webhook",
		Version:  version,
		Summary:  "Defaults and validates Cluster API MachineHealthChecks, v1beta1 and v1beta2, as an admission webhook.",
		Flags:    options.AddFlags,
		Validate: options.Validate,
		Scheme:   api.Scheme,
		Serve:    options.Serve,
		Setup:    options.Setup,
		Commands: []*cobra.Command{cli.Check(), cli.Audit()},
		Doctor:   cli.Doctor(),
	})
}
