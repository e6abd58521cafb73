package operator

import (
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"fleetops.dev/pkg/kube"
)

const (
	reconcileTimeout = 2 * time.Minute
	// cacheSyncTimeout is long, because a list that keeps failing is logged and retried anyway.
	cacheSyncTimeout = 24 * time.Hour
	// quietConflicts in a row span 10 s, which is ample for a cache to catch up.
	quietConflicts = 10
)

func newBackoff() workqueue.TypedRateLimiter[reconcile.Request] {
	return workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](10*time.Millisecond, time.Minute)
}

// NewController returns a builder with the options of every fleetops controller. name labels its logs and metrics.
func (m *Manager) NewController(name string) *builder.Builder {
	return builder.ControllerManagedBy(m).Named(name).WithOptions(controller.Options{
		MaxConcurrentReconciles: m.workers, RateLimiter: newBackoff(), ReconciliationTimeout: reconcileTimeout,
		CacheSyncTimeout: cacheSyncTimeout, EnableWarmup: new(true), SkipNameValidation: new(true),
	})
}

// Requeuing wraps every reconciler. A write that lost to a newer state, or must wait, is
// retried and not counted as an error. A timer queues behind changes, because timers
// recur and could otherwise keep objects that were never checked waiting for ever.
func Requeuing(reconciler reconcile.Reconciler) reconcile.Reconciler {
	conflicts := newBackoff()
	return reconcile.Func(func(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
		result, err := reconciler.Reconcile(ctx, request)
		var repeated kube.RepeatedWriteError
		switch {
		case errors.Is(ctx.Err(), context.Canceled):
			return reconcile.Result{}, nil
		case (apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err)) && conflicts.NumRequeues(request) < quietConflicts:
			return reconcile.Result{RequeueAfter: conflicts.When(request)}, nil
		case errors.As(err, &repeated):
			return reconcile.Result{RequeueAfter: repeated.Wait}, nil
		case err != nil:
			return reconcile.Result{}, err
		}
		conflicts.Forget(request)
		if result.Priority == nil {
			result.Priority = new(handler.LowPriority)
		}
		return result, nil
	})
}
