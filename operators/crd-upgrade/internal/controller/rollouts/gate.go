package rollouts

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/rollout"
	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/kube"
)

// Gate says whether a group or trigger may begin a run, and if not, why. It is nil for one that has joined no rollout.
func (r *Reconciler) Gate(ctx context.Context, kind schema.GroupVersionKind, owner client.Object) *engine.Gate {
	gate := rollout.GateOf(owner)
	if gate == nil {
		return nil
	}
	key, _ := rollout.Joined(owner)
	if fault := r.whyNeverOpen(ctx, key, kind, owner); fault != "" {
		gate.Closed, gate.Faulty = fmt.Sprintf("rollout %s %s", key, fault), true
	}
	return gate
}

// whyNeverOpen quotes nothing of the rollout, which may be in a namespace that the owner's author cannot read.
func (r *Reconciler) whyNeverOpen(ctx context.Context, key client.ObjectKey, kind schema.GroupVersionKind, owner client.Object) string {
	var joined *api.UpgradeRollout
	if r.cache != nil && r.mgr.Shard.HasNamespace(key.Namespace) {
		joined, _ = kube.Get[api.UpgradeRollout](ctx, r.cache, key)
	}
	switch {
	case joined == nil:
		return "is missing, or is not among this release's"
	case joined.Status.Reason == rollout.ReasonInvalid:
		return "is invalid; see its status"
	case !rollout.Selects(joined, kind, owner.GetLabels()) || !r.reaches(ctx, joined, owner.GetNamespace()):
		return "does not select it"
	case annotation.RolloutSkip.Has(owner):
		return "skips it while it has the annotation " + string(annotation.RolloutSkip)
	}
	return ""
}

// reaches is true while the namespaces are not known yet.
func (r *Reconciler) reaches(ctx context.Context, joined *api.UpgradeRollout, namespace string) bool {
	if joined.Spec.Targets.NamespaceSelector == nil {
		return namespace == joined.Namespace
	}
	watched, err := r.watches.watchNamespaces()
	found := kube.Metadata(rollout.NamespaceKind)
	if err != nil || watched.Err() != nil || watched.Get(ctx, client.ObjectKey{Name: namespace}, found) != nil {
		return true
	}
	return rollout.Matches(joined.Spec.Targets.NamespaceSelector, found.Labels)
}

// WatchForOwners has a controller reconcile a rollout's members when what Gate says of it may have changed.
func (r *Reconciler) WatchForOwners(watches *builder.Builder, members handler.MapFunc) {
	if r.cache == nil {
		return
	}
	watches.WatchesRawSource(r.source(handler.EnqueueRequestsFromMapFunc(members), predicate.Funcs{UpdateFunc: func(update event.UpdateEvent) bool {
		before, after := update.ObjectOld.(*api.UpgradeRollout).Status, update.ObjectNew.(*api.UpgradeRollout).Status
		return before.ObservedGeneration != after.ObservedGeneration || (before.Reason == rollout.ReasonInvalid) != (after.Reason == rollout.ReasonInvalid)
	}}))
}
