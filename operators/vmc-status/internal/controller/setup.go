package controller

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/operators/vmc-status/internal/rules"
	"fleetops.dev/pkg/operator"
)

// Setup adds the caches and the controllers. Until VMCs are served, only the one for their CRD runs.
func (o *Options) Setup(ctx context.Context, mgr *operator.Manager) error {
	mgr.RegisterMetrics(probesTotal)
	served, err := mgr.Serves(api.VMCKind)
	if err != nil {
		return err
	}
	shared := new(caches)
	if err := shared.watch(ctx, mgr, served); err != nil {
		return err
	}
	if o.installCRD {
		if err := (&CRDReconciler{caches: shared, wanted: api.CRD()}).SetupWithManager(mgr); err != nil {
			return err
		}
	}
	if !served {
		return nil
	}
	mgr.RegisterMetrics(fleetCollector{cache: mgr.GetCache(), policy: o.policy})

	status := &StatusReconciler{caches: shared, policy: o.policy, events: mgr.Events}
	status.everything = mgr.NewEnqueuer(func(ctx context.Context) []reconcile.Request {
		return append(shared.allVMCs(ctx), status.profiles.allVMCs(ctx)...)
	})
	discovery := &DiscoveryReconciler{
		caches: shared, apiReader: mgr.GetAPIReader(), events: mgr.Events,
		rules: rules.Discovery{Policy: o.policy, Selector: o.selector, Release: mgr.Lease},
	}
	discovery.everything = mgr.NewEnqueuer(discovery.allKeys)
	err = shared.watchClusterAPI(mgr, func() {
		status.everything.Enqueue()
		discovery.everything.Enqueue()
	})
	if err != nil {
		return err
	}
	if o.profiles {
		if status.profiles, err = o.newProfiles(mgr, shared, status.everything.Enqueue); err != nil {
			return err
		}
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
