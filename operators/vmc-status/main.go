// Command vmc-status keeps the status of each VerrazzanoManagedCluster true.
package main

import (
	_ "embed"

	"github.com/spf13/cobra"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/operators/vmc-status/internal/cli"
	"fleetops.dev/operators/vmc-status/internal/controller"
	"fleetops.dev/pkg/operator"
)

//go:embed VERSION
var version string

func main() {
	var options controller.Options
	operator.Main(operator.Program{
		Name:       api.Operator,
		Version:    version,
		Summary:    "Keeps an inventory of clusters with their health, versions and provider, as VerrazzanoManagedClusters and ClusterProfiles.",
		Controller: true,
		Flags:      options.AddFlags,
		Validate:   options.Validate,
		Scheme:     api.Scheme,
		Setup:      options.Setup,
		Commands:   []*cobra.Command{cli.List()},
		Doctor:     cli.Doctor(),
	})
}
