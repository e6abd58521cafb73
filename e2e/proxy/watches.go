package proxy

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

const expiredEvent = `{"type":"ERROR","object":{"apiVersion":"v1","kind":"Status","status":"Failure","reason":"Expired","code":410,"message":"too old resource version"}}` + "\n"

// WatchCounts says what has happened to the watches of one resource.
type WatchCounts struct {
	// Open is how many there are now, and Expired how many were ended with 410 Gone.
	Open, Expired int
	// Events is how many have arrived, periodic bookmarks aside, and Held how many of them had to wait.
	Events, Held int
	// Lists is how many of the events ended a streamed list.
	Lists int
}

func (c *WatchCounts) addEvent(held, endsList bool) {
	c.Events++
	if held {
		c.Held++
	}
	if endsList {
		c.Lists++
	}
}

// watches gates the open watches, by plural.
type watches struct {
	mu sync.Mutex
	// held is closed on release.
	held map[string]chan struct{}
	// expiry is closed to end the watches that were open by then.
	expiry map[string]chan struct{}
	counts map[string]WatchCounts
}

// Watches returns the counts of each resource that has been watched, by plural.
func (p *Proxy) Watches() map[string]WatchCounts {
	p.watches.mu.Lock()
	defer p.watches.mu.Unlock()
	return maps.Clone(p.watches.counts)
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

func (w *watches) count(resource string, change func(*WatchCounts)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	counts := w.counts[resource]
	change(&counts)
	w.counts[resource] = counts
}

// askForJSON makes the answer to a watch one that relay can read. client-go decodes whichever format it gets.
func askForJSON(header http.Header) {
	header.Set("Accept", strings.ReplaceAll(header.Get("Accept"), runtime.ContentTypeProtobuf, runtime.ContentTypeJSON))
	header.Del("Accept-Encoding")
}

// relay passes a JSON watch on, one event at a time.
func (w *watches) relay(ctx context.Context, resource string, upstream io.ReadCloser) io.ReadCloser {
	w.mu.Lock()
	expired := gateOf(&w.expiry, resource)
	w.mu.Unlock()
	w.count(resource, func(counts *WatchCounts) { counts.Open++ })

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
			isBookmark := bytes.HasPrefix(event, []byte(`{"type":"BOOKMARK"`))
			endsList := isBookmark && bytes.Contains(event, []byte(metav1.InitialEventsAnnotationKey))
			switch {
			case !isBookmark || endsList:
				w.count(resource, func(counts *WatchCounts) { counts.addEvent(gate != nil, endsList) })
			case gate != nil:
				// The events behind it would go uncounted if it waited, and no client relies on a periodic bookmark.
				continue
			}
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
		defer w.count(resource, func(counts *WatchCounts) { counts.Open-- })
		for {
			select {
			case <-expired:
				if _, err := io.WriteString(out, expiredEvent); err == nil {
					w.count(resource, func(counts *WatchCounts) { counts.Expired++ })
				}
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
