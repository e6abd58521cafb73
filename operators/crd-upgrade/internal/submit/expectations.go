package submit

import (
	"context"
	"slices"
	"sync"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// expectationTimeout ends the wait for a watch that lags.
const expectationTimeout = 2 * time.Second

// Expectations put off an owner's reconcile until the caches show its last writes,
// as the ReplicaSet controller's do. That only saves requests: a stale cache does no harm.
type Expectations struct{ byOwner sync.Map }

type expected struct {
	deadline time.Time
	checks   []func(context.Context) bool
}

// Set takes functions that each report whether the cache shows one write.
func (e *Expectations) Set(owner client.ObjectKey, checks ...func(context.Context) bool) {
	if len(checks) > 0 {
		e.byOwner.Store(owner, expected{time.Now().Add(expectationTimeout), checks})
	}
}

// Wait returns how long to wait at most, or 0 if the owner can be reconciled now.
func (e *Expectations) Wait(ctx context.Context, owner client.ObjectKey) time.Duration {
	stored, _ := e.byOwner.Load(owner)
	last, _ := stored.(expected)
	left := time.Until(last.deadline)
	if left > 0 && slices.ContainsFunc(last.checks, func(shown func(context.Context) bool) bool { return !shown(ctx) }) {
		return left
	}
	e.byOwner.Delete(owner)
	return 0
}
