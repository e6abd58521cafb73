package served

import (
	"context"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// NamedOptions say what a Named can be asked for.
type NamedOptions[T metav1.Object] struct {
	// Namespaces are all if empty.
	Namespaces []string
	// Trim and Optional are as in CacheOptions.
	Trim     func(T)
	Optional bool
}

// Named reads single objects of a kind that no selector can pick, such as a
// ConfigMap that a spec names. It reads each once, and again after the watch
// reports a change to it. It holds nothing for the others, however many.
type Named[T metav1.Object] struct {
	*watcher
	client *Client[T]
	trim   func(T)

	mu          sync.Mutex
	read        map[Key]*reading[T]
	subscribers []func(Key)
}

type reading[T metav1.Object] struct {
	object T
	done   bool
}

// NewNamed starts to watch kind, now or whenever the cluster serves it.
func NewNamed[T metav1.Object](api *API, kind Kind, options NamedOptions[T]) *Named[T] {
	n := &Named[T]{client: NewClient[T](api, kind), trim: options.Trim, read: map[Key]*reading[T]{}}
	n.watcher = &watcher{
		api: api, kind: kind, selection: Selection{Namespaces: options.Namespaces, MetadataOnly: true},
		optional: options.Optional, decode: decodeItem[*Meta], sink: n,
	}
	n.start()
	return n
}

// Get returns the object, or nil if there is none. It fails with Err, or as the read did.
func (n *Named[T]) Get(ctx context.Context, key Key) (object T, err error) {
	if err := n.Err(); err != nil {
		return object, err
	}
	n.mu.Lock()
	if known := n.read[key]; known != nil && known.done {
		n.mu.Unlock()
		return known.object, nil
	}
	// An event during the read removes this entry, so an outdated answer is not kept.
	current := &reading[T]{}
	n.read[key] = current
	n.mu.Unlock()

	object, err = n.client.Live(ctx, key)
	if err != nil {
		return object, err
	}
	if !IsNil(object) {
		object.SetManagedFields(nil)
		if n.trim != nil {
			n.trim(object)
		}
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	current.object, current.done = object, true
	return object, nil
}

// Forget drops what was read under key: nobody names it now, or it was just written.
func (n *Named[T]) Forget(key Key) {
	n.mu.Lock()
	defer n.mu.Unlock()
	delete(n.read, key)
}

// Subscribe calls notify with the key of each object that changes. It must not block.
func (n *Named[T]) Subscribe(notify func(Key)) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.subscribers = append(n.subscribers, notify)
}

// list needs only a point to watch from.
func (*Named[T]) list(ctx context.Context, from collection) ([]*item, string, error) {
	_, listMeta, err := from.page(ctx, metav1.ListOptions{Limit: 1})
	return nil, listMeta.ResourceVersion, err
}

func (n *Named[T]) replace(string, []*item, string) {
	n.clear()
	n.notifyReset()
}

func (n *Named[T]) observe(_ string, changed *item, _ bool) {
	key := KeyOf(changed.object)
	n.mu.Lock()
	delete(n.read, key)
	subscribers := n.subscribers
	n.mu.Unlock()
	for _, notify := range subscribers {
		notify(key)
	}
}

func (n *Named[T]) clear() {
	n.mu.Lock()
	defer n.mu.Unlock()
	clear(n.read)
}

// IsNil reports whether generic code was handed no object.
func IsNil[T metav1.Object](object T) bool {
	var none T
	return metav1.Object(object) == metav1.Object(none)
}
