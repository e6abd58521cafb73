// crd-upgrade submits one upgrade resource for each new revision of a node group, and follows it to its end.
package main

import (
	_ "embed"

	"github.com/spf13/cobra"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/cli"
	"fleetops.dev/operators/crd-upgrade/internal/controller"
	"fleetops.dev/pkg/operator"
)

//go:generate controller-gen object crd paths=./internal/api output:crd:dir=../../charts/crd-upgrade/files

//go:embed VERSION
var version string

func main() {
	var options controller.Options
	operator.Main(operator.Program{
		Name:       "crd-upgrade",
		Version:    version,
		Summary:    "Submits one upgrade resource for each new revision of an InstanceGroup or UpgradeTrigger, follows it and retries failures.",
		Controller: true,
		Flags:      options.AddFlags,
		Validate:   func(operator.Shard) error { return options.Validate() },
		Scheme:     api.Scheme,
		Setup:      options.Setup,
		Commands:   []*cobra.Command{cli.Render(), cli.List(), cli.Rollout()},
		Doctor:     cli.Doctor(),
	})
}
