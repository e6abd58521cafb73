package served

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
)

func retryBackoff() wait.Backoff {
	return wait.Backoff{Duration: 100 * time.Millisecond, Factor: 2, Jitter: 0.5, Steps: 10, Cap: 10 * time.Second}
}

// sink is what a watcher keeps filled.
type sink interface {
	// list returns the objects to start from.
	list(ctx context.Context, from collection) (items []*item, resourceVersion string, err error)
	replace(namespace string, items []*item, resourceVersion string)
	observe(namespace string, changed *item, deleted bool)
	// clear drops everything, because the kind is gone or has changed version.
	clear()
}

// watcher keeps a sink filled from whichever version of a kind is served.
type watcher struct {
	api          *API
	kind         Kind
	selection    Selection
	optional     bool
	knownAddress *Resource
	decode       func(raw []byte) *item
	sink         sink

	stop       context.CancelFunc
	crdChanged chan struct{}
	settled    chan struct{}
	settle     sync.Once
	refusal    error

	stateMu  sync.RWMutex
	resource Resource
	// unlisted holds the namespaces that have not been listed yet, with the last failure.
	unlisted  map[string]error
	state     error
	listeners []func()
}

func (w *watcher) start() {
	ctx, stop := context.WithCancel(w.api.ctx)
	w.stop = stop
	w.crdChanged = make(chan struct{}, 1)
	w.settled = make(chan struct{})
	w.state = w.syncing()
	w.api.mu.Lock()
	w.api.watches[w] = struct{}{}
	w.api.mu.Unlock()
	go w.run(ctx)
}

// Stop ends the watch for good.
func (w *watcher) Stop() {
	w.stop()
	w.settle.Do(func() { close(w.settled) })
	w.api.mu.Lock()
	defer w.api.mu.Unlock()
	delete(w.api.watches, w)
}

// Err is nil while reads can be answered. Otherwise it is ErrNotServed,
// ErrSyncing, or why the first list failed. A watch that breaks later is
// resumed, and reads go on from what was last seen.
func (w *watcher) Err() error {
	w.stateMu.RLock()
	defer w.stateMu.RUnlock()
	return w.state
}

// OnReset calls notify when any earlier answer may have changed without a
// Change to say so, above all when Err changes.
func (w *watcher) OnReset(notify func()) {
	w.stateMu.Lock()
	defer w.stateMu.Unlock()
	w.listeners = append(w.listeners, notify)
}

// WaitSettled returns once the first list is in, the kind is known not to be
// served, or an Optional watch has failed. A refused watch that is not Optional is an error.
func (w *watcher) WaitSettled(ctx context.Context) error {
	select {
	case <-w.settled:
		return w.refusal
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (w *watcher) lookAgain() {
	select {
	case w.crdChanged <- struct{}{}:
	default:
	}
}

func (w *watcher) run(ctx context.Context) {
	var watching Resource
	stopWatching := func() {}
	defer func() { stopWatching() }()

	backoff := retryBackoff()
	for {
		var retry <-chan time.Time
		switch resource, err := w.lookup(ctx); {
		case ctx.Err() != nil:
			return
		case err != nil && !errors.Is(err, ErrNotServed):
			retry = time.After(backoff.Step())
			if watching.Plural == "" {
				w.setState(func() error { return err })
			}
		case err != nil:
			stopWatching()
			watching, backoff = Resource{}, retryBackoff()
			w.setState(func() error { w.resource = Resource{}; return err })
			w.sink.clear()
		case !resource.sameEndpoint(watching):
			stopWatching()
			watching, backoff = resource, retryBackoff()
			stopWatching = w.follow(ctx, resource)
		}
		select {
		case <-ctx.Done():
			return
		case <-w.crdChanged:
		case <-retry:
		}
	}
}

func (w *watcher) lookup(ctx context.Context) (Resource, error) {
	if w.knownAddress != nil {
		return *w.knownAddress, nil
	}
	return w.api.Lookup(ctx, w.kind)
}

func (w *watcher) follow(ctx context.Context, resource Resource) (stop func()) {
	namespaces := w.selection.scopes(resource)
	w.setState(func() error {
		w.resource = resource
		w.unlisted = map[string]error{}
		for _, namespace := range namespaces {
			w.unlisted[namespace] = nil
		}
		return w.syncing()
	})
	w.sink.clear()
	w.api.log.Info("Watching", "resource", resource.String(), "version", resource.Version)

	ctx, cancel := context.WithCancel(ctx)
	var feeds sync.WaitGroup
	for _, namespace := range namespaces {
		feeds.Go(func() {
			(&feed{watcher: w, from: collection{w.api, resource, namespace, w.selection, w.decode}}).run(ctx)
		})
	}
	return func() { cancel(); feeds.Wait() }
}

// listed records how a list of one namespace ended.
func (w *watcher) listed(namespace string, err error) {
	w.setState(func() error {
		if _, first := w.unlisted[namespace]; first && err != nil {
			w.unlisted[namespace] = err
		} else {
			delete(w.unlisted, namespace)
		}
		var state error
		for _, namespace := range w.selection.scopes(w.resource) {
			if failure, waiting := w.unlisted[namespace]; failure != nil {
				return failure
			} else if waiting {
				state = w.syncing()
			}
		}
		return state
	})
}

func (w *watcher) setState(next func() error) {
	w.stateMu.Lock()
	before := w.state
	w.state = next()
	state := w.state
	w.stateMu.Unlock()
	if fmt.Sprint(before) == fmt.Sprint(state) {
		return
	}

	refused := !w.optional && (apierrors.IsForbidden(state) || apierrors.IsUnauthorized(state))
	switch {
	case errors.Is(state, ErrSyncing):
	case state == nil:
		w.settle.Do(func() { close(w.settled) })
	case errors.Is(state, ErrNotServed):
		w.api.log.Info("Waiting for a CRD; work on this kind begins when it arrives", "kind", w.kind.String(), "versions", w.kind.Versions)
		w.settle.Do(func() { close(w.settled) })
	case w.optional || refused:
		fatal := false
		w.settle.Do(func() {
			if fatal = refused; fatal {
				w.refusal = fmt.Errorf("missing permission to watch %s: %w", w.kind, state)
			}
			close(w.settled)
		})
		if fatal {
			break
		}
		fallthrough
	default:
		w.api.log.Error(state, "Cannot list a kind; retrying", "kind", w.kind.String())
	}
	w.notifyReset()
}

func (w *watcher) notifyReset() {
	w.stateMu.RLock()
	listeners := w.listeners
	w.stateMu.RUnlock()
	for _, notify := range listeners {
		notify()
	}
}

func (w *watcher) watched() Resource {
	w.stateMu.RLock()
	defer w.stateMu.RUnlock()
	return w.resource
}

func (w *watcher) syncing() error { return fmt.Errorf("%s is %w", w.kind, ErrSyncing) }
