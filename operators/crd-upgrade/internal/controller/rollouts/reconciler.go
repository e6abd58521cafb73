package rollouts

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/rollout"
	"fleetops.dev/operators/crd-upgrade/internal/strategy"
	"fleetops.dev/operators/crd-upgrade/internal/submit"
	"fleetops.dev/pkg/kube"
	"fleetops.dev/pkg/operator"
)

// A fault that no watch reports the end of, such as a missing right, is checked again after a wait that doubles.
const firstRecheck, longestRecheck = time.Second, time.Minute

// Reconciler schedules rollouts.
type Reconciler struct {
	mgr     *operator.Manager
	runner  *submit.Runner
	options Options
	limits  strategy.Limits
	// cache holds the rollouts. It is nil if their CRD is absent.
	cache   cache.Cache
	watches watches
	// states holds a *state for each rollout's key.
	states sync.Map
}

// state is what a leader keeps of a rollout between reconciles. All of it can be derived again from the cluster.
type state struct {
	*Reconciler
	uid types.UID
	// latest is the rollout as it was last read or written. It is never changed in place.
	latest atomic.Pointer[api.UpgradeRollout]

	plan    *rollout.Plan
	mapping *meta.RESTMapping
	fleet   *rollout.Fleet
	// generation and revision are what the fleet was judged for.
	generation int64
	revision   string
	// namespaces are those that are selected and reviewed. It is nil if they must be reviewed again.
	namespaces        sets.Set[string]
	namespacesVersion int64

	fault fault
}

// fault is something that keeps a rollout from starting anything, and is taken to last until recheckAt.
type fault struct {
	message    string
	generation int64
	// atStart says that it was found in preparing a start, so that runs under way can still be followed.
	atStart   bool
	wait      time.Duration
	recheckAt time.Time
}

// Reconcile implements reconcile.Reconciler.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	key := request.NamespacedName
	cached, err := kube.Get[api.UpgradeRollout](ctx, r.cache, key)
	if err != nil {
		return reconcile.Result{}, err
	}
	if cached == nil || cached.DeletionTimestamp != nil {
		r.states.Delete(key)
		r.watches.unsubscribe(key)
		r.mgr.Events.Forget(api.UpgradeRolloutKind.Kind, key)
		return reconcile.Result{}, nil
	}
	stored, _ := r.states.Load(key)
	s, _ := stored.(*state)
	if s == nil || s.uid != cached.UID {
		s = &state{Reconciler: r, uid: cached.UID}
		s.latest.Store(cached)
		r.states.Store(key, s)
	} else if !kube.IsOlder(cached.ResourceVersion, s.rollout().ResourceVersion) {
		s.latest.Store(cached)
	}

	again, err := s.reconcile(ctx, time.Now())
	if errors.Is(err, operator.ErrSyncing) {
		return reconcile.Result{}, nil
	} else if err != nil || again.IsZero() {
		return reconcile.Result{}, err
	}
	// Timers do not count the time that a machine sleeps, nor follow a clock that is set.
	return reconcile.Result{RequeueAfter: min(max(time.Until(again), time.Millisecond), time.Minute)}, nil
}

func (s *state) rollout() *api.UpgradeRollout { return s.latest.Load() }

func (s *state) reconcile(ctx context.Context, now time.Time) (again time.Time, err error) {
	standing := s.fault.generation == s.rollout().Generation && now.Before(s.fault.recheckAt)
	if !standing || s.fault.atStart {
		err = s.refresh(ctx)
		if errors.As(err, new(engine.InvalidError)) {
			s.noteFault(err.Error(), false, now)
			standing = true
		} else if err != nil {
			return again, err
		}
	}
	if standing && !s.fault.atStart {
		status := rollout.Stalled(s.rollout(), s.fault.message, now)
		if equality.Semantic.DeepEqual(status, s.rollout().Status) {
			return s.fault.recheckAt, nil
		}
		return s.fault.recheckAt, s.WriteStatus(ctx, status)
	}

	in := rollout.Inputs{Now: now, Rollout: s.rollout(), Plan: s.plan, Fleet: s.fleet}
	if standing {
		in.Invalid = s.fault.message
	}
	result, err := rollout.Drive(ctx, s, in)
	switch {
	case result.Invalid != "":
		s.noteFault(result.Invalid, true, now)
	case !standing:
		s.fault = fault{}
		return result.Again, err
	}
	if result.Again.IsZero() || s.fault.recheckAt.Before(result.Again) {
		return s.fault.recheckAt, err
	}
	return result.Again, err
}

func (s *state) noteFault(message string, atStart bool, now time.Time) {
	wait := firstRecheck
	if s.fault.message == message {
		wait = min(2*s.fault.wait, longestRecheck)
	}
	s.fault = fault{message: message, generation: s.rollout().Generation, atStart: atStart, wait: wait, recheckAt: now.Add(wait)}
}

// WriteStatus implements rollout.Client.
func (s *state) WriteStatus(ctx context.Context, status api.RolloutStatus) error {
	old := s.rollout()
	identity := metav1.ObjectMeta{Namespace: old.Namespace, Name: old.Name, UID: old.UID, ResourceVersion: old.ResourceVersion}
	before, written := &api.UpgradeRollout{ObjectMeta: identity, Status: old.Status}, &api.UpgradeRollout{ObjectMeta: identity, Status: status}
	if err := s.mgr.GetClient().Status().Patch(ctx, written, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})); err != nil {
		return err
	}
	if !s.mgr.DryRun {
		s.latest.Store(written)
		s.announce(old.Status, status)
	}
	return nil
}
