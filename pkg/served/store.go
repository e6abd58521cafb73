package served

import (
	"context"
	"reflect"
	"sync"

	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/client-go/tools/cache"
)

type change struct {
	old, new *item
	initial  bool
}

// store merges two sources: the watch, which is complete but late, and the
// answers to our own requests, which are early. resourceVersions order them.
type store struct {
	items cache.ThreadSafeStore

	mu sync.Mutex
	// seen is how far each watch has come, by its namespace.
	seen map[string]string
	// early holds the answers that the watch has not reached yet.
	early       map[Key]struct{}
	subscribers []func(change)
}

func newStore(indexers cache.Indexers) *store {
	return &store{items: cache.NewThreadSafeStore(indexers, cache.Indices{}), seen: map[string]string{}, early: map[Key]struct{}{}}
}

func (s *store) get(key Key) *item {
	if stored, found := s.items.Get(key.String()); found {
		return stored.(*item)
	}
	return nil
}

func (s *store) byIndex(index, value string) []any {
	stored, err := s.items.ByIndex(index, value)
	if err != nil {
		panic(err) // Only an index that was never declared fails.
	}
	return stored
}

func (s *store) subscribe(notify func(change)) {
	s.mu.Lock()
	s.subscribers = append(s.subscribers, notify)
	held := s.items.List()
	s.mu.Unlock()
	for _, stored := range held {
		notify(change{new: stored.(*item), initial: true})
	}
}

// edit runs apply under the lock, and tells subscribers outside it.
func (s *store) edit(apply func() []change) {
	s.mu.Lock()
	changes := apply()
	subscribers := s.subscribers
	s.mu.Unlock()
	for _, change := range changes {
		for _, notify := range subscribers {
			notify(change)
		}
	}
}

func (s *store) set(key Key, next *item) []change {
	old := s.get(key)
	switch {
	case next != nil:
		s.items.Update(key.String(), next)
	case old != nil:
		s.items.Delete(key.String())
	default:
		return nil
	}
	return []change{{old: old, new: next}}
}

// offer stores the answer to a request, unless the watch has already passed it:
// the object may have been deleted since.
func (s *store) offer(answer *item) {
	s.edit(func() []change {
		key := KeyOf(answer.object)
		seen, watching := s.seen[key.Namespace]
		if !watching {
			seen = s.seen[""]
		}
		if stored := s.get(key); !isAfter(answer, seen) || stored != nil && !isAfter(answer, stored.object.GetResourceVersion()) {
			return nil
		}
		s.early[key] = struct{}{}
		return s.set(key, answer)
	})
}

// force stores a dry run's made-up state, which no watch will confirm.
func (s *store) force(key Key, next *item) {
	s.edit(func() []change {
		if old := s.get(key); old != nil && next != nil && reflect.DeepEqual(old.object, next.object) {
			return nil
		}
		return s.set(key, next)
	})
}

func (s *store) observe(namespace string, changed *item, deleted bool) {
	s.edit(func() []change {
		key, resourceVersion := KeyOf(changed.object), changed.object.GetResourceVersion()
		s.seen[namespace] = resourceVersion
		if _, early := s.early[key]; early {
			stored := s.get(key)
			if isAfter(stored, resourceVersion) {
				return nil
			}
			delete(s.early, key)
			if !deleted && stored.object.GetResourceVersion() == resourceVersion {
				return nil
			}
		}
		if deleted {
			return s.set(key, nil)
		}
		return s.set(key, changed)
	})
}

func (s *store) list(ctx context.Context, from collection) ([]*item, string, error) {
	// The list will be at least as new as every answer so far. Forgetting them
	// also gets us over an etcd restore, which turns resourceVersions back.
	s.mu.Lock()
	for key := range s.early {
		if from.namespace == "" || key.Namespace == from.namespace {
			delete(s.early, key)
		}
	}
	s.mu.Unlock()
	return from.list(ctx)
}

func (s *store) replace(namespace string, items []*item, resourceVersion string) {
	s.edit(func() (changes []change) {
		_, listedBefore := s.seen[namespace]
		s.seen[namespace] = resourceVersion
		apply := func(key Key, listed *item) {
			stored := s.get(key)
			if _, early := s.early[key]; early && isAfter(stored, resourceVersion) {
				return
			}
			delete(s.early, key)
			if stored == nil || listed == nil || stored.object.GetResourceVersion() != listed.object.GetResourceVersion() {
				s.set(key, listed)
				changes = append(changes, change{old: stored, new: listed, initial: !listedBefore})
			}
		}

		gone := map[Key]struct{}{}
		for _, key := range keysOf(s.items.List()) {
			if namespace == "" || key.Namespace == namespace {
				gone[key] = struct{}{}
			}
		}
		for _, listed := range items {
			delete(gone, KeyOf(listed.object))
			apply(KeyOf(listed.object), listed)
		}
		for key := range gone {
			apply(key, nil)
		}
		return changes
	})
}

func (s *store) clear() {
	s.edit(func() (changes []change) {
		clear(s.seen)
		clear(s.early)
		for _, key := range keysOf(s.items.List()) {
			changes = append(changes, s.set(key, nil)...)
		}
		return changes
	})
}

// isAfter is false for versions that cannot be compared, so the watch wins.
func isAfter(object *item, resourceVersion string) bool {
	order, err := resourceversion.CompareResourceVersion(object.object.GetResourceVersion(), resourceVersion)
	return err == nil && order > 0
}
