// Package background runs slow requests to other servers beside a controller's
// workers, so that one which hangs delays no reconcile.
package background

import (
	"context"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// Only so many probes compute at once, or a wave of handshakes would starve itself
// of CPU and time out. One that takes longer than slowAfter is waiting for the
// network, and makes room. So 640 start in a second even if all of them hang.
const (
	concurrency = 64
	slowAfter   = 100 * time.Millisecond
)

// Prober runs at most one probe for each object, and keeps its result. It is a
// controller's source, which enqueues the object when its probe has ended.
type Prober[R any] struct {
	waiting *workqueue.Typed[types.NamespacedName]

	mu     sync.Mutex
	probes map[types.NamespacedName]*probe[R]
}

type probe[R any] struct {
	run    func(context.Context) R
	cancel context.CancelFunc
	result *R
}

// NewProber returns one that runs nothing until its controller starts it.
func NewProber[R any]() *Prober[R] {
	return &Prober[R]{waiting: workqueue.NewTyped[types.NamespacedName](), probes: map[types.NamespacedName]*probe[R]{}}
}

// Probe has run called soon, in place of the object's earlier probe. It never blocks.
func (p *Prober[R]) Probe(key types.NamespacedName, run func(context.Context) R) {
	p.Forget(key)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.probes[key] = &probe[R]{run: run}
	p.waiting.Add(key)
}

// Result returns that of the object's last probe, or nil while it is running or if there is none.
func (p *Prober[R]) Result(key types.NamespacedName) (result *R, running bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := p.probes[key]; last != nil {
		return last.result, last.result == nil
	}
	return nil, false
}

// Forget cancels the object's probe, and drops its result.
func (p *Prober[R]) Forget(key types.NamespacedName) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := p.probes[key]; last != nil && last.cancel != nil {
		last.cancel()
	}
	delete(p.probes, key)
}

// Start implements source.Source.
func (p *Prober[R]) Start(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	context.AfterFunc(ctx, p.waiting.ShutDown)
	for range concurrency {
		go func() {
			for key, stopped := p.waiting.Get(); !stopped && ctx.Err() == nil; key, stopped = p.waiting.Get() {
				ended := make(chan struct{})
				go func() {
					defer close(ended)
					if p.run(ctx, key) {
						queue.Add(reconcile.Request{NamespacedName: key})
					}
				}()
				select {
				case <-ended:
				case <-time.After(slowAfter):
				}
				p.waiting.Done(key)
			}
		}()
	}
	return nil
}

// run reports whether there is a new result.
func (p *Prober[R]) run(ctx context.Context, key types.NamespacedName) bool {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	p.mu.Lock()
	next := p.probes[key]
	if next == nil || next.cancel != nil {
		p.mu.Unlock()
		return false
	}
	next.cancel = cancel
	p.mu.Unlock()

	result := next.run(ctx)
	p.mu.Lock()
	defer p.mu.Unlock()
	if ctx.Err() == nil {
		next.run, next.result = nil, &result
	}
	return next.result != nil
}
