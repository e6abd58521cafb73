package operator

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// Requests is for a handler's map function. It returns a request for each cached object that options select.
func Requests(ctx context.Context, cache client.Reader, list client.ObjectList, options ...client.ListOption) (requests []reconcile.Request) {
	if err := cache.List(ctx, list, append(options, client.UnsafeDisableDeepCopy)...); err != nil && ctx.Err() == nil {
		log.FromContext(ctx).Error(err, "Cannot find the objects that a change affects")
	}
	_ = meta.EachListItem(list, func(item runtime.Object) error {
		requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(item.(client.Object))})
		return nil
	})
	return requests
}

// Enqueuer is a controller's source for a change that no watch reports, such as an OptionalCache's first sync.
type Enqueuer struct {
	affected func(context.Context) []reconcile.Request
	due      chan struct{}
}

// NewEnqueuer takes the function that finds the affected objects.
func NewEnqueuer(affected func(context.Context) []reconcile.Request) *Enqueuer {
	return &Enqueuer{affected: affected, due: make(chan struct{}, 1)}
}

// Enqueue has the affected objects reconciled soon. It never blocks.
func (e *Enqueuer) Enqueue() {
	select {
	case e.due <- struct{}{}:
	default:
	}
}

// Start implements source.Source.
func (e *Enqueuer) Start(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-e.due:
				for _, request := range e.affected(ctx) {
					queue.Add(request)
				}
			}
		}
	}()
	return nil
}
