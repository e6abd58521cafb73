// Command vmc-status keeps the status of each VerrazzanoManagedCluster true.
package main

import (
	_ "embed"

	"fleetops.dev/operators/vmc-status/internal/api"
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
		Summary:    "Keeps the state, reachability, version and provider of each VerrazzanoManagedCluster true, with or without Verrazzano.",
		Controller: true,
		Flags:      options.AddFlags,
		Validate:   options.Validate,
		Scheme:     api.Scheme,
		Setup:      options.Setup,
	})
}
