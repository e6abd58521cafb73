// hcp-healthcheck says whether a HyperShift HostedControlPlane is ready, and why not.
package main

import (
	_ "embed"

	"github.com/spf13/cobra"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/operators/hcp-healthcheck/internal/cli"
	"fleetops.dev/operators/hcp-healthcheck/internal/controller"
	"fleetops.dev/pkg/operator"
)

//go:embed VERSION
var version string

func main() {
	var options controller.Options
	operator.Main(operator.Program{
		Name:       api.Operator,
		Version:    version,
		Summary:    "Says whether each HyperShift HostedControlPlane is ready, and why not.",
		Controller: true,
		Flags:      options.AddFlags,
		Validate:   options.Validate,
		Scheme:     api.Scheme,
		Setup:      options.Setup,
		Commands:   []*cobra.Command{cli.Probe(), cli.List(), cli.Wait()},
		Doctor:     cli.Doctor(),
	})
}
