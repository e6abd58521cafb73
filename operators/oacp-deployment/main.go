// Command oacp-deployment keeps the AgentClusterInstall resources of assisted control planes.
package main

import (
	"context"
	_ "embed"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/operators/oacp-deployment/internal/cli"
	"fleetops.dev/operators/oacp-deployment/internal/controller"
	"fleetops.dev/operators/oacp-deployment/internal/rules"
	"fleetops.dev/pkg/operator"
)

//go:embed VERSION
var version string

func main() {
	var options rules.Options
	operator.Main(operator.Program{
		Name:       api.Operator,
		Version:    version,
		Summary:    "Keeps a ClusterImageSet, an AgentClusterInstall and mirror manifests for each ClusterDeployment of an OpenshiftAssistedControlPlane.",
		Controller: true,
		Flags: func(flags *pflag.FlagSet) {
			options.AddFlags(flags)
			flags.BoolVar(&options.ResolveDigests, "resolve-digests", false, "write release images by digest, asking the registry with each cluster's pull Secret")
		},
		Scheme:   api.Scheme,
		Setup:    func(ctx context.Context, mgr *operator.Manager) error { return controller.Setup(ctx, mgr, options) },
		Commands: []*cobra.Command{cli.Render(), cli.List()},
		Doctor:   cli.Doctor(),
	})
}
