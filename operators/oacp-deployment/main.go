// Command oacp-deployment keeps the install resources of assisted control planes.
package main

import (
	"context"
	_ "embed"

	"github.com/spf13/cobra"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/operators/oacp-deployment/internal/controller"
	"fleetops.dev/operators/oacp-deployment/internal/plan"
	"fleetops.dev/operators/oacp-deployment/internal/render"
	"fleetops.dev/pkg/operator"
)

//go:embed VERSION
var version string

func main() {
	var options plan.Options
	operator.Main(operator.Program{
		Name:       api.Operator,
		Version:    version,
		Summary:    "Keeps a ClusterImageSet, an AgentClusterInstall and mirror manifests for each ClusterDeployment of an OpenshiftAssistedControlPlane.",
		Controller: true,
		Flags:      options.AddFlags,
		Setup:      func(_ context.Context, runtime *operator.Runtime) error { return controller.Setup(runtime, options) },
		Commands:   []*cobra.Command{render.Command()},
	})
}
