// Package cli holds the subcommands.
package cli

import (
	"context"
	"fmt"
	"regexp"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/operators/vmc-status/internal/rules"
	"fleetops.dev/pkg/kube"
	"fleetops.dev/pkg/listing"
	"fleetops.dev/pkg/operator"
)

const pageSize = 500

var comparableVersion = regexp.MustCompile(`^v?1\.\d{1,4}(\.\d{1,6})?$`)

// filter holds the flags that choose rows. A row must pass all that are given.
type filter struct {
	unhealthy, upgrading bool
	olderThan            string
}

// List returns the list subcommand.
func List() *cobra.Command {
	var chosen filter
	command := listing.List[row]{
		Short:   "Show every cluster with its health and versions",
		Example: "  vmc-status list -A\n  vmc-status list -A -l env=prod --unhealthy\n  vmc-status list -A -o html > fleet.html",
		Noun:    "matching clusters",
		Columns: columns,
		Wide:    wideColumns,
		Formats: map[string]listing.Format[row]{"csv": listing.CSV(csvColumns), "html": writeHTML},
		Scheme:  api.Scheme,
		Rows:    chosen.readRows,
	}.Command()
	flags := command.Flags()
	flags.BoolVar(&chosen.unhealthy, "unhealthy", false, "list only clusters that are unavailable, unreachable or failed")
	flags.BoolVar(&chosen.upgrading, "upgrading", false, "list only clusters that are being upgraded")
	flags.Func("older-than", "list only clusters whose control plane or a worker is older than this Kubernetes `version`", chosen.setOlderThan)
	return command
}

func (f *filter) setOlderThan(version string) error {
	if !comparableVersion.MatchString(version) {
		return fmt.Errorf("%q is not a Kubernetes version such as 1.32 or v1.32.4", version)
	}
	f.olderThan = version
	return nil
}

func (f *filter) admits(r *row) bool {
	isOld := func(version string) bool { return api.IsOlder(api.FirstKubernetesVersion(version), f.olderThan) }
	return (!f.unhealthy || r.Health == rules.Unhealthy) && (!f.upgrading || r.IsUpgrading()) &&
		(f.olderThan == "" || isOld(r.Version) || isOld(r.OldestWorkerVersion))
}

func (f *filter) readRows(ctx context.Context, cluster *operator.Connection, namespace client.InNamespace, selector client.MatchingLabelsSelector) (rows []row, err error) {
	for next := ""; ; {
		var page kube.List[api.VMC]
		if err := cluster.List(ctx, &page, namespace, selector, client.Limit(pageSize), client.Continue(next)); err != nil {
			return nil, err
		}
		for i := range page.Items {
			if r := rowOf(&page.Items[i]); f.admits(&r) {
				rows = append(rows, r)
			}
		}
		if next = page.Continue; next == "" {
			return rows, nil
		}
	}
}
