package pods

import (
	"context"
	"slices"
	"sync"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"

	"fleetops.dev/e2e/cluster"
)

// Change is one write, with the object as it was afterwards.
type Change struct {
	Type watch.EventType
	cluster.Object
}

// History holds every write to some kinds, so that a test also sees states that did not last.
type History struct {
	mu      sync.Mutex
	changes []Change
	// broken are the kinds whose watch has ended.
	broken []string
}

// Record keeps the history of the kinds in namespace, from now until t ends.
func (f Fixture) Record(t cluster.T, namespace string, kinds ...cluster.Kind) *History {
	t.Helper()
	h := new(History)
	for _, kind := range kinds {
		client := f.Client(t, kind, namespace)
		list, err := client.List(t.Context(), metav1.ListOptions{})
		require.NoError(t, err)
		watcher, err := watchtools.NewRetryWatcherWithContext(t.Context(), list.GetResourceVersion(), &cache.ListWatch{
			WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
				return client.Watch(ctx, options)
			},
		})
		require.NoError(t, err)
		t.Cleanup(watcher.Stop)
		go h.follow(kind, watcher)
	}
	return h
}

func (h *History) follow(kind cluster.Kind, watcher watch.Interface) {
	for event := range watcher.ResultChan() {
		if object, ok := event.Object.(*unstructured.Unstructured); ok && event.Type != watch.Error {
			h.mu.Lock()
			h.changes = append(h.changes, Change{event.Type, cluster.Object{Unstructured: object}})
			h.mu.Unlock()
		}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.broken = append(h.broken, kind.Kind)
}

// Changes returns the writes so far. Those to one kind are in order.
func (h *History) Changes(t cluster.T) []Change {
	t.Helper()
	h.mu.Lock()
	defer h.mu.Unlock()
	require.Empty(t, h.broken, "the watch of these kinds has ended")
	return slices.Clone(h.changes)
}

// Of returns the writes to one object, oldest first.
func (h *History) Of(t cluster.T, ref cluster.Ref) []Change {
	t.Helper()
	return slices.DeleteFunc(h.Changes(t), func(change Change) bool { return change.Ref() != ref })
}
