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
// Every controller needs one for all its objects, because it also fires when a broken watch has listed again:
// an object that came and went in between causes no event, though a reconcile may have made or read it.
type Enqueuer struct {
	affected func(context.Context) []reconcile.Request
	due      chan struct{}
}

// NewEnqueuer takes the function that finds the affected objects.
func (m *Manager) NewEnqueuer(affected func(context.Context) []reconcile.Request) *Enqueuer {
	enqueuer := &Enqueuer{affected: affected, due: make(chan struct{}, 1)}
	m.enqueuers.Store(enqueuer, nil)
	return enqueuer
}

func (m *Manager) enqueueAfterRelist() {
	for enqueuer := range m.enqueuers.Range {
		enqueuer.(*Enqueuer).Enqueue()
	}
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
