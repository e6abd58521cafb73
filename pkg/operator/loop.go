package operator

import (
	"context"
	"errors"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"fleetops.dev/pkg/served"
)

const (
	reconcileTimeout = 2 * time.Minute
	firstRetry       = 10 * time.Millisecond
	longestRetry     = time.Minute
)

// Reconcile brings one object in line. It returns how long until it must run
// again even if nothing changes, or 0. After an error it is retried with backoff.
type Reconcile func(ctx context.Context, key served.Key) (again time.Duration, err error)

// Loop is a queue of keys and the workers that reconcile them, never two on one
// key. The queue fills on every replica, and only the leader works on it.
type Loop struct {
	runtime *Runtime
	name    string
	queue   turnQueue

	mu      sync.Mutex
	sources []func() []served.Key
}

// NewLoop returns a loop whose name labels its logs and metrics.
func (r *Runtime) NewLoop(name string) *Loop {
	backoff := workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](firstRetry, longestRetry)
	queue := priorityqueue.New(name, func(o *priorityqueue.Opts[reconcile.Request]) { o.RateLimiter, o.Log = backoff, r.Log })
	return &Loop{runtime: r, name: name, queue: takingTurns(queue)}
}

// Drive reconciles each object of cache, under its own key, whenever it changes.
func Drive[T metav1.Object](loop *Loop, cache *served.Cache[T]) {
	loop.mu.Lock()
	loop.sources = append(loop.sources, cache.AllKeys)
	loop.mu.Unlock()
	cache.OnReset(loop.WakeAll)
	cache.Subscribe(func(change served.Change[T]) {
		loop.add(change.Initial, 0, change.Key)
		if served.IsNil(change.New) && !served.IsNil(change.Old) {
			loop.runtime.Events.Forget(change.Old.GetUID())
		}
	})
}

// Follow reconciles the keys that an object of cache affects, before and after each change.
func Follow[T metav1.Object](loop *Loop, cache *served.Cache[T], affected func(T) []served.Key) {
	FollowChanges(loop, cache, affected, func(T, T) bool { return true })
}

// FollowChanges is Follow, less the edits of an object that do not matter.
func FollowChanges[T metav1.Object](loop *Loop, cache *served.Cache[T], affected func(T) []served.Key, matters func(before, after T) bool) {
	cache.OnReset(loop.WakeAll)
	cache.Subscribe(func(change served.Change[T]) {
		if !served.IsNil(change.Old) && !served.IsNil(change.New) && !matters(change.Old, change.New) {
			return
		}
		for _, object := range [...]T{change.Old, change.New} {
			if !served.IsNil(object) {
				loop.add(change.Initial, 0, affected(object)...)
			}
		}
	})
}

// FollowNamed reconciles the keys that name an object, whenever that object changes.
func FollowNamed[T metav1.Object](loop *Loop, named *served.Named[T], affected func(served.Key) []served.Key) {
	named.OnReset(loop.WakeAll)
	named.Subscribe(func(key served.Key) { loop.Wake(affected(key)...) })
}

// Wake reconciles keys soon.
func (l *Loop) Wake(keys ...served.Key) { l.add(false, 0, keys...) }

// WakeAfter reconciles key after delay, unless something does so sooner. It
// then queues as WakeAll does: timers recur, and could keep the unchecked waiting for ever.
func (l *Loop) WakeAfter(key served.Key, delay time.Duration) { l.add(true, delay, key) }

// WakeAll reconciles every object that drives the loop, behind any real change.
func (l *Loop) WakeAll() {
	l.mu.Lock()
	sources := l.sources
	l.mu.Unlock()
	for _, keys := range sources {
		l.add(true, 0, keys()...)
	}
}

func (l *Loop) add(background bool, delay time.Duration, keys ...served.Key) {
	if len(keys) == 0 {
		return
	}
	options := priorityqueue.AddOpts{After: delay}
	if background {
		options.Priority = new(handler.LowPriority)
	}
	requests := make([]reconcile.Request, len(keys))
	for i, key := range keys {
		requests[i].NamespacedName = key
	}
	l.queue.AddWithOpts(options, requests...)
}

// Run has the leader work on the queue, once the caches are filled.
func (l *Loop) Run(do Reconcile) error {
	workers, err := controller.NewUnmanaged(l.name, controller.Options{
		Logger:                  l.runtime.Log,
		MaxConcurrentReconciles: l.runtime.workers,
		ReconciliationTimeout:   reconcileTimeout,
		NewQueue: func(string, workqueue.TypedRateLimiter[reconcile.Request]) workqueue.TypedRateLimitingInterface[reconcile.Request] {
			return l.queue
		},
		Reconciler: reconcile.Func(func(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
			return l.reconcile(ctx, request, do)
		}),
	})
	if err != nil {
		return err
	}
	return l.runtime.Manager.Add(manager.RunnableFunc(func(ctx context.Context) error {
		select {
		case <-l.runtime.settled:
			return workers.Start(ctx)
		case <-ctx.Done():
			return nil
		}
	}))
}

func (l *Loop) reconcile(ctx context.Context, request reconcile.Request, do Reconcile) (reconcile.Result, error) {
	ctx, endTurn := l.queue.inTurn(ctx)
	defer endTurn()
	again, err := do(ctx, request.NamespacedName)
	if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) {
		// Losing one race is no fault, and the refusal has refreshed the cache.
		again, err = do(ctx, request.NamespacedName)
	}
	if again > 0 {
		// Queued here, so that a deadline holds even while something else is retried.
		l.WakeAfter(request.NamespacedName, again)
	}
	switch {
	case err == nil, errors.Is(ctx.Err(), context.Canceled):
		return reconcile.Result{}, nil
	case errors.Is(err, served.ErrNotServed), errors.Is(err, served.ErrSyncing):
		// The cache wakes the loop when that changes. The timer is for a kind that no cache follows.
		return reconcile.Result{RequeueAfter: longestRetry}, nil
	default:
		return reconcile.Result{}, err
	}
}
