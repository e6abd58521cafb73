package operator

import (
	"context"
	"errors"
	"sync/atomic"

	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// ErrSyncing means that the first list of a kind is still under way.
var ErrSyncing = errors.New("still being listed")

// OptionalCache holds one kind that the operator can work without, such as one that
// users' objects name. If that kind is forbidden or hangs, nothing else waits for it.
// Check Err before a read, which would otherwise block until the cache has synced.
type OptionalCache struct {
	client.Reader
	// Informer is for a source.Informer, which unlike source.Kind does not wait for the sync.
	Informer cache.Informer
	// Stop ends the watch before the Manager does.
	Stop context.CancelFunc

	failure atomic.Pointer[error]
}

// NewOptionalCache starts to watch object's kind. It calls changed, which must not block, when Err changes.
func (m *Manager) NewOptionalCache(object client.Object, options cache.Options, indexes map[string]client.IndexerFunc, changed func()) (*OptionalCache, error) {
	optional := new(OptionalCache)
	informers, err := m.newCache(options, func(err error, _ func(context.Context) error) {
		before := optional.Err()
		optional.failure.Store(&err)
		if before != nil && before.Error() != err.Error() {
			changed()
		}
	})
	if err != nil {
		return nil, err
	}
	for field, values := range indexes {
		if err := informers.IndexField(m.ctx, object, field, values); err != nil {
			return nil, err
		}
	}
	if optional.Informer, err = informers.GetInformer(m.ctx, object); err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(m.ctx)
	optional.Reader, optional.Stop = informers, stop
	m.tasks.Go(func() error { return informers.Start(ctx) })
	m.optionalCaches.Store(optional, nil)
	context.AfterFunc(ctx, func() { m.optionalCaches.Delete(optional) })
	go func() {
		if toolscache.WaitFor(ctx, "", optional.Informer.HasSyncedChecker()) {
			changed()
		}
	}()
	return optional, nil
}

// Err is nil once the cache has synced. Until then it is ErrSyncing, or why the last list failed.
func (c *OptionalCache) Err() error {
	switch failure := c.failure.Load(); {
	case toolscache.IsDone(c.Informer.HasSyncedChecker()):
		return nil
	case failure != nil:
		return *failure
	}
	return ErrSyncing
}

// optionalCachesTried is a wait condition.
func (m *Manager) optionalCachesTried(context.Context) (bool, error) {
	for optional := range m.optionalCaches.Range {
		if errors.Is(optional.(*OptionalCache).Err(), ErrSyncing) {
			return false, nil
		}
	}
	return true, nil
}
