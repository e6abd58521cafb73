package proxy

import (
	"bufio"
	"context"
	"io"
	"sync"
)

const expiredEvent = `{"type":"ERROR","object":{"apiVersion":"v1","kind":"Status","status":"Failure","reason":"Expired","code":410,"message":"too old resource version"}}` + "\n"

// watches gates the open watches, by plural.
type watches struct {
	mu sync.Mutex
	// held is closed on release.
	held map[string]chan struct{}
	// expiry is closed to end the watches that were open by then.
	expiry map[string]chan struct{}
}

// HoldWatches keeps back the events of one resource until release is called.
func (p *Proxy) HoldWatches(resource string) (release func()) {
	w := &p.watches
	w.mu.Lock()
	defer w.mu.Unlock()
	gate := gateOf(&w.held, resource)
	return sync.OnceFunc(func() { w.open(w.held, resource, gate) })
}

// ExpireWatches ends the open watches of one resource with 410 Gone. Events that were held are lost.
func (p *Proxy) ExpireWatches(resource string) {
	w := &p.watches
	w.mu.Lock()
	gate := gateOf(&w.expiry, resource)
	w.mu.Unlock()
	w.open(w.expiry, resource, gate)
}

func gateOf(gates *map[string]chan struct{}, resource string) chan struct{} {
	if *gates == nil {
		*gates = map[string]chan struct{}{}
	}
	if (*gates)[resource] == nil {
		(*gates)[resource] = make(chan struct{})
	}
	return (*gates)[resource]
}

func (w *watches) open(gates map[string]chan struct{}, resource string, gate chan struct{}) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if gates[resource] == gate {
		delete(gates, resource)
		close(gate)
	}
}

// relay passes a JSON watch on, one event at a time.
func (w *watches) relay(ctx context.Context, resource string, upstream io.ReadCloser) io.ReadCloser {
	w.mu.Lock()
	expired := gateOf(&w.expiry, resource)
	w.mu.Unlock()

	ctx, cancel := context.WithCancel(ctx)
	events := make(chan []byte)
	go func() {
		defer close(events)
		for lines := bufio.NewReader(upstream); ; {
			event, err := lines.ReadBytes('\n')
			if err != nil {
				return
			}
			w.mu.Lock()
			gate := w.held[resource]
			w.mu.Unlock()
			if gate != nil {
				select {
				case <-gate:
				case <-ctx.Done():
					return
				}
			}
			select {
			case events <- event:
			case <-ctx.Done():
				return
			}
		}
	}()

	downstream, out := io.Pipe()
	go func() {
		defer out.Close()
		defer upstream.Close()
		defer cancel()
		for {
			select {
			case <-expired:
				_, _ = io.WriteString(out, expiredEvent)
				return
			case event, open := <-events:
				if _, err := out.Write(event); err != nil || !open {
					return
				}
			}
		}
	}()
	return downstream
}
