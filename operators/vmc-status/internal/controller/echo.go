package controller

import (
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"fleetops.dev/operators/vmc-status/internal/api"
)

// echoes spares a controller the reconcile that its own write would cause. If
// the watch is faster than the write's answer, that reconcile runs and changes nothing.
type echoes struct {
	// expected holds a write by its object's key.
	expected sync.Map
}

// write is the resourceVersions of an object before and after a patch, and the status that it was to leave.
type write struct {
	before, after string
	status        *api.Status
}

func (e *echoes) expect(key client.ObjectKey, before, after string, status *api.Status) {
	if before != after {
		e.expected.Store(key, write{before, after, status})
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
		key := client.ObjectKeyFromObject(update.ObjectNew)
		stored, _ := e.expected.Load(key)
		last, _ := stored.(write)
		if last.before != update.ObjectOld.GetResourceVersion() || last.after != update.ObjectNew.GetResourceVersion() {
			return true
		}
		// An admission webhook may have stored something else than what was sent.
		missing, _ := update.ObjectNew.(*api.VMC).StatusPatch(last.status)
		return missing != nil || !e.expected.CompareAndDelete(key, last)
	}}
}
