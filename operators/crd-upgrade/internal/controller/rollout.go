package controller

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"fleetops.dev/operators/crd-upgrade/internal/rollout"
	"fleetops.dev/operators/crd-upgrade/internal/rules"
)

// byRollout is the index of the rollout that an owner has joined.
const byRollout = "rollout"

// watchRollouts keeps the reason of an owner that waits for its rollout current.
func (r *Reconciler) watchRollouts(ctx context.Context, watches *builder.Builder) error {
	r.rollouts.WatchForOwners(watches, func(ctx context.Context, joined client.Object) []reconcile.Request {
		return r.owners(ctx, client.MatchingFields{byRollout: client.ObjectKeyFromObject(joined).String()})
	})
	return r.mgr.GetFieldIndexer().IndexField(ctx, r.newObject(), byRollout, func(owner client.Object) []string {
		if key, joined := rollout.Joined(owner); joined {
			return []string{key.String()}
		}
		return nil
	})
}

// gated adds the say of the owner's rollout, if it has joined one.
func (o *owner) gated(ctx context.Context, view rules.View) rules.View {
	view.Gate = o.rollouts.Gate(ctx, o.kind, o.object)
	return view
}
