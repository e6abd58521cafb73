package controller

import (
	"context"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/operators/oacp-deployment/internal/rules"
	"fleetops.dev/pkg/kube"
)

// cachePatience is how long a reconcile waits for the cache to show our own writes.
// Waiting only saves requests: a plan made from a stale cache is caught by confirm or by a 409.
const cachePatience = 2 * time.Second

// state is what is remembered of one ClusterDeployment. Only its own reconcile touches it.
type state struct {
	outcome rules.Outcome
	// written holds the last reconcile's results until the cache shows them.
	written   []written
	writtenAt time.Time
	// lostRace says that the last write got a 409, so the next plan is made from live objects.
	lostRace        bool
	namedConfigMaps []client.ObjectKey
	lookup          *lookup
}

type written struct {
	kind            api.Kind
	key             client.ObjectKey
	resourceVersion string
}

func (r *Reconciler) stateOf(key client.ObjectKey) *state {
	stored, known := r.states.Load(key)
	if !known {
		stored = new(state)
		r.states.Store(key, stored)
	}
	return stored.(*state)
}

func (r *Reconciler) forget(key client.ObjectKey) {
	if stored, known := r.states.LoadAndDelete(key); known {
		r.metrics.setOutcome(key, stored.(*state), "")
		r.forgetConfigMaps(stored.(*state).namedConfigMaps)
		r.contention.Forget(key)
		r.prober.Forget(key)
		r.events.Forget(api.ClusterDeployments.Kind, key)
	}
}

// awaitCache returns how much longer to wait for the watch events of our own writes, or 0.
func (r *Reconciler) awaitCache(ctx context.Context, s *state) time.Duration {
	remaining := cachePatience - time.Since(s.writtenAt)
	if remaining > 0 && slices.ContainsFunc(s.written, func(w written) bool { return !r.cacheShows(ctx, w) }) {
		return remaining
	}
	s.written = nil
	return 0
}

func (r *Reconciler) cacheShows(ctx context.Context, w written) bool {
	blank, err := api.Scheme.New(w.kind.Newest())
	if err != nil || r.client.Get(ctx, w.key, blank.(client.Object), client.UnsafeDisableDeepCopy) != nil {
		return false
	}
	return !kube.IsOlder(blank.(client.Object).GetResourceVersion(), w.resourceVersion)
}
