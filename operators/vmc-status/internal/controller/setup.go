package controller

import (
	"context"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/operators/vmc-status/internal/rules"
	"fleetops.dev/pkg/operator"
)

// Setup adds the caches and the controllers, if the cluster serves VMCs.
func (o *Options) Setup(ctx context.Context, mgr *operator.Manager) error {
	mgr.RegisterMetrics(probesTotal)
	if served, err := mgr.Serves(api.VMCKind); !served {
		return err
	}
	shared := new(caches)
	if err := shared.watchVMCs(ctx, mgr); err != nil {
		return err
	}
	mgr.RegisterMetrics(fleetCollector{cache: mgr.GetCache(), policy: o.policy})

	status := &StatusReconciler{caches: shared, policy: o.policy, events: mgr.Events, everything: operator.NewEnqueuer(shared.allVMCs)}
	discovery := &DiscoveryReconciler{
		caches: shared, apiReader: mgr.GetAPIReader(), events: mgr.Events,
		rules: rules.Discovery{Policy: o.policy, Selector: o.selector, Release: mgr.Lease},
	}
	discovery.everything = operator.NewEnqueuer(discovery.allKeys)
	err := shared.watchClusterAPI(mgr, func() {
		status.everything.Enqueue()
		discovery.everything.Enqueue()
	})
	if err != nil {
		return err
	}
	if o.probeVersion {
		status.prober = newProber(mgr.GetAPIReader())
	}
	if o.discover && shared.clusters != nil {
		if err := discovery.SetupWithManager(mgr); err != nil {
			return err
		}
	}
	return status.SetupWithManager(mgr)
}
