package controller

import (
	"context"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/submit"
	"fleetops.dev/pkg/operator"
)

// byResource is the index of an owner's submit.IndexValues, without its name.
const byResource = "resource"

// newController returns a builder that watches the owners and their resources.
func (r *Reconciler) newController(ctx context.Context, indexValues client.IndexerFunc) (*builder.Builder, error) {
	watches := r.mgr.NewController(strings.ToLower(r.kind.Kind))
	r.runner.Watch(watches, r.ownersOf, func(ctx context.Context) []reconcile.Request { return r.owners(ctx) })
	if !r.served {
		return watches, nil
	}
	if err := r.watchRollouts(ctx, watches); err != nil {
		return nil, err
	}
	return watches.For(r.newObject()), r.mgr.GetFieldIndexer().IndexField(ctx, r.newObject(), byResource, indexValues)
}

func (r *Reconciler) ownersOf(ctx context.Context, resource submit.Summary) (requests []reconcile.Request) {
	if named := resource.Owner; named.Kind == r.kind.Kind && r.mgr.Shard.HasNamespace(named.Namespace) {
		requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKey{Namespace: named.Namespace, Name: named.Name}})
	}
	for _, value := range submit.IndexValues(api.OwnerName{}, resource.OwnerUID, resource.ScalingGroup) {
		requests = append(requests, r.owners(ctx, client.MatchingFields{byResource: value})...)
	}
	return requests
}

func (r *Reconciler) owners(ctx context.Context, options ...client.ListOption) []reconcile.Request {
	if !r.served {
		return nil
	}
	return operator.Requests(ctx, r.mgr.GetClient(), r.newList(), options...)
}
