package controller

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/submit"
	"fleetops.dev/pkg/kube"
	"fleetops.dev/pkg/operator"
)

// Setup adds the caches, and a controller for each kind of owner. One runs even
// without its CRD, to drop our finalizer from the resources of owners that went with it.
func (o *Options) Setup(ctx context.Context, mgr *operator.Manager) (err error) {
	groups := newReconciler[api.InstanceGroup](mgr, api.InstanceGroupKind)
	triggers := newReconciler[api.UpgradeTrigger](mgr, api.UpgradeTriggerKind)
	kinds, counts := map[client.Object]cache.ByObject{}, newMetrics(mgr)
	for _, r := range []*Reconciler{groups, triggers} {
		if r.served, err = mgr.Serves(r.kind); err != nil {
			return err
		}
		if r.served {
			kinds[r.newObject()] = cache.ByObject{Label: mgr.Shard.Labels, Transform: trimOwner}
		}
	}
	if err := mgr.UseCache(kinds); err != nil {
		return err
	}
	runner, err := submit.NewRunner(ctx, mgr, o.Limits, o.Config)
	if err != nil {
		return err
	}
	rollouts, err := o.Rollouts.Setup(mgr, runner, o.Limits)
	if err != nil {
		return err
	}
	groups.runner, groups.metrics, groups.rollouts = runner, counts, rollouts
	triggers.runner, triggers.metrics, triggers.rollouts = runner, counts, rollouts
	if err := setUpGroups(ctx, groups); err != nil {
		return err
	}
	return setUpTriggers(ctx, triggers, o.Limits)
}

func trimOwner(object any) (any, error) {
	if owner, is := object.(interface{ Trim() }); is {
		owner.Trim()
	}
	return object, nil
}

func newReconciler[T any, P kube.Pointer[T]](mgr *operator.Manager, kind schema.GroupVersionKind) *Reconciler {
	return &Reconciler{
		mgr: mgr, kind: kind,
		newObject: func() client.Object { return P(new(T)) },
		newList:   func() client.ObjectList { return new(kube.List[T]) },
	}
}
