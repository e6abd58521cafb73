package controller

import (
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
)

// echoes spares a controller the reconcile that its own write would cause. If
// the watch is faster than the write's answer, that reconcile runs and changes nothing.
type echoes struct {
	// expected holds a write by its object's key.
	expected sync.Map
}

// write is the resourceVersions of an object before and after a patch.
type write struct{ before, after string }

func (e *echoes) expect(key client.ObjectKey, before, after string) {
	if before != after {
		e.expected.Store(key, write{before, after})
	}
}

// forget must be called before a reconcile reads its object: what it reads may be older than
// the last write, so the echo has to enqueue it again. It returns the resourceVersion that was replaced.
func (e *echoes) forget(key client.ObjectKey) (outdated string) {
	stored, _ := e.expected.LoadAndDelete(key)
	last, _ := stored.(write)
	return last.before
}

func (e *echoes) predicate() predicate.Predicate {
	return predicate.Funcs{UpdateFunc: func(update event.UpdateEvent) bool {
		echo := write{update.ObjectOld.GetResourceVersion(), update.ObjectNew.GetResourceVersion()}
		return !e.expected.CompareAndDelete(client.ObjectKeyFromObject(update.ObjectNew), echo)
	}}
}
