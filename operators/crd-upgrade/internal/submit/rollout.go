package submit

import (
	"context"
	"errors"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/pkg/operator"
)

// HasUnfinished reports whether the caches hold a resource with that owner's name and no outcome.
// While one of them is being filled, it fails with operator.ErrSyncing.
func (r *Runner) HasUnfinished(ctx context.Context, name api.OwnerName) (bool, error) {
	for _, k := range r.kinds {
		if watched := k.cacheFor(name.Namespace); watched != nil && errors.Is(watched.Err(), operator.ErrSyncing) {
			return false, operator.ErrSyncing
		}
		objects, err := k.listCached(ctx, client.MatchingFields{byOwner: IndexValues(name, "", "")[0]})
		if err != nil {
			return false, err
		}
		for _, object := range objects {
			if summaryOf(&object).Outcome == engine.Unfinished {
				return true, nil
			}
		}
	}
	return false, nil
}
