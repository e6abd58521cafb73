package main

import (
	"context"
	"sync"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/suite"
)

// stallTime is how long a fleet may make no progress before the run fails.
const stallTime = 4 * time.Minute

// observer watches a fleet's Output kind. It runs beside the operator and beside
// the bare client alike, so that both pay for it.
type observer struct {
	mu                 sync.Mutex
	converged, resting map[types.UID]time.Time
	// recent is kept only while a change is being timed.
	recent []sighting
	timing bool
}

type sighting struct {
	object cluster.Object
	at     time.Time
}

func watchFromNow(t cluster.T, client dynamic.ResourceInterface) <-chan watch.Event {
	now, err := client.List(t.Context(), metav1.ListOptions{Limit: 1})
	require.NoError(t, err)
	events, err := watchtools.NewRetryWatcherWithContext(context.WithoutCancel(t.Context()), now.GetResourceVersion(), &cache.ListWatch{WatchFuncWithContext: client.Watch})
	require.NoError(t, err)
	t.Cleanup(events.Stop)
	return events.ResultChan()
}

func observe(t cluster.T, c *cluster.Cluster, fleet suite.Fleet) *observer {
	events := watchFromNow(t, c.Client(t, fleet.Output, ""))
	o := &observer{converged: map[types.UID]time.Time{}, resting: map[types.UID]time.Time{}}
	go func() {
		for event := range events {
			if object, ok := event.Object.(*unstructured.Unstructured); ok {
				o.note(fleet, sighting{cluster.Object{Unstructured: object}, time.Now()})
			}
		}
	}()
	return o
}

func (o *observer) note(fleet suite.Fleet, seen sighting) {
	o.mu.Lock()
	defer o.mu.Unlock()
	uid := seen.object.GetUID()
	if o.converged[uid].IsZero() && fleet.Converged(seen.object) {
		o.converged[uid] = seen.at
	}
	if o.resting[uid].IsZero() && fleet.Rests(seen.object) {
		o.resting[uid] = seen.at
	}
	if o.timing {
		o.recent = append(o.recent, seen)
	}
}

// await returns when the last of count units entered reached, which is o.converged or o.resting.
func (o *observer) await(t cluster.T, reached map[types.UID]time.Time, count int) (last time.Time) {
	for progressed, before := time.Now(), 0; ; cluster.Sleep(t, 5*time.Millisecond) {
		o.mu.Lock()
		done := len(reached)
		if done >= count {
			defer o.mu.Unlock()
			for _, at := range reached {
				if at.After(last) {
					last = at
				}
			}
			return last
		}
		o.mu.Unlock()
		if done > before {
			progressed, before = time.Now(), done
		}
		require.Less(t, time.Since(progressed), stallTime, "stalled at %d of %d units", done, count)
	}
}

// timeChanges returns the median time from sending a change to seeing the operator's write.
func (o *observer) timeChanges(t cluster.T, fleet suite.Fleet, mains []cluster.Ref) time.Duration {
	samples := make([]time.Duration, len(mains))
	for i, main := range mains {
		o.mu.Lock()
		o.recent, o.timing = nil, true
		o.mu.Unlock()
		began := time.Now()
		answered := fleet.Change(t, main)
		cluster.Eventually(t, func(t cluster.T) {
			o.mu.Lock()
			defer o.mu.Unlock()
			for _, seen := range o.recent {
				if answered(seen.object) {
					samples[i], o.timing = seen.at.Sub(began), false
					return
				}
			}
			require.FailNow(t, "no answer to the change of "+main.String())
		})
	}
	return median(samples)
}
