package served

import (
	"cmp"
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"
)

// Indexes maps an index's name to the values that an object is found under.
type Indexes[T metav1.Object] map[string]func(T) []string

// CacheOptions say what a Cache holds.
type CacheOptions[T metav1.Object] struct {
	Selection
	// Trim drops what is never read, before the object is stored or returned.
	// It must keep the name, namespace, UID and resourceVersion.
	Trim    func(T)
	Indexes Indexes[T]
	// Optional lets the operator start even if the kind cannot be listed.
	// Reads then return that failure.
	Optional bool

	knownAddress *Resource
}

// Change is one object coming, changing or going.
type Change[T metav1.Object] struct {
	Key Key
	// Old is nil for an object that is new to the cache.
	Old T
	// New is nil for one that was deleted, left the selection or is no longer served.
	New T
	// Initial marks the objects of the first list, which are no news.
	Initial bool
}

// Cache holds the selected objects of one kind. Its Client methods go to the
// API server, and what they return is in the cache by then.
type Cache[T metav1.Object] struct {
	*Client[T]
	*watcher
	store *store
	trim  func(T)
}

// NewCache starts to watch kind, now or whenever the cluster serves it.
func NewCache[T metav1.Object](api *API, kind Kind, options CacheOptions[T]) *Cache[T] {
	c := newCache(api, kind, options)
	c.start()
	return c
}

func newCache[T metav1.Object](api *API, kind Kind, options CacheOptions[T]) *Cache[T] {
	indexers := cache.Indexers{}
	for name, values := range options.Indexes {
		indexers[name] = func(stored any) ([]string, error) { return values(stored.(*item).object.(T)), nil }
	}
	c := &Cache[T]{Client: NewClient[T](api, kind), store: newStore(indexers), trim: options.Trim}
	c.received = c.takeIn
	c.watcher = &watcher{
		api: api, kind: kind, selection: options.Selection, optional: options.Optional, knownAddress: options.knownAddress,
		sink: c.store,
		decode: func(raw []byte) *item {
			object, err := decode[T](raw)
			return c.trimmed(object, err)
		},
	}
	return c
}

// Get returns the cached object, or nil if there is none. It fails with Err,
// or with the object's DecodeError.
func (c *Cache[T]) Get(key Key) (object T, err error) {
	stored := c.store.get(key)
	// Asked second, because the store is emptied after the state says why.
	if err := c.Err(); err != nil {
		return object, err
	}
	if stored == nil {
		// The first list may have landed in between.
		if stored = c.store.get(key); stored == nil {
			return object, c.Err()
		}
	}
	return stored.object.(T), stored.err
}

// ByIndex returns the objects under value, in key order. It fails like Get.
func (c *Cache[T]) ByIndex(index, value string) ([]T, error) {
	return c.read(func() []any { return c.store.byIndex(index, value) })
}

// All returns every cached object, in key order. It fails like Get.
func (c *Cache[T]) All() ([]T, error) { return c.read(c.store.items.List) }

// Keys returns the keys under value, whatever state the cache is in. It is for
// finding whom to wake, never for deciding that something is absent.
func (c *Cache[T]) Keys(index, value string) []Key { return keysOf(c.store.byIndex(index, value)) }

// AllKeys is Keys for every object.
func (c *Cache[T]) AllKeys() []Key { return keysOf(c.store.items.List()) }

// Reference points at a cached object, for an Event.
func (c *Cache[T]) Reference(object T) corev1.ObjectReference { return c.watched().Reference(object) }

// Delete is the Client's. The object leaves the cache when the watch says so.
func (c *Cache[T]) Delete(ctx context.Context, read metav1.Object) error {
	err := c.Client.Delete(ctx, read)
	if err == nil && c.watcher.api.dryRun {
		c.store.force(KeyOf(read), nil)
	}
	return err
}

// Subscribe calls notify for each object held now and for every later change.
// Calls may overlap and must not block.
func (c *Cache[T]) Subscribe(notify func(Change[T])) {
	c.store.subscribe(func(change change) {
		typed := Change[T]{Initial: change.initial}
		if change.old != nil {
			typed.Old, typed.Key = change.old.object.(T), KeyOf(change.old.object)
		}
		if change.new != nil {
			typed.New, typed.Key = change.new.object.(T), KeyOf(change.new.object)
		}
		notify(typed)
	})
}

func (c *Cache[T]) read(find func() []any) ([]T, error) {
	if err := c.Err(); err != nil {
		return nil, err
	}
	items := itemsOf(find())
	if err := c.Err(); err != nil {
		return nil, err
	}
	slices.SortFunc(items, func(a, b *item) int {
		return cmp.Or(cmp.Compare(a.object.GetNamespace(), b.object.GetNamespace()), cmp.Compare(a.object.GetName(), b.object.GetName()))
	})
	return objectsOf[T](items)
}

func (c *Cache[T]) takeIn(from Resource, object T, err error) {
	selected := c.selection.Matches(object) && from.sameEndpoint(c.watched())
	answer := c.trimmed(object, err)
	switch dryRun := c.watcher.api.dryRun; {
	case selected && dryRun:
		c.store.force(KeyOf(object), answer)
	case dryRun:
		c.store.force(KeyOf(object), nil)
	case selected:
		c.store.offer(answer)
	}
}

func (c *Cache[T]) trimmed(object T, err error) *item {
	object.SetManagedFields(nil)
	if c.trim != nil {
		c.trim(object)
	}
	return &item{object: object, err: err}
}

func keysOf(stored []any) []Key {
	keys := make([]Key, len(stored))
	for i, object := range stored {
		keys[i] = KeyOf(object.(*item).object)
	}
	return keys
}
