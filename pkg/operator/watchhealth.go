package operator

import (
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

// steadyAfter is how long a watch must stay open for its next failure to count as a new one.
const steadyAfter = 10 * time.Second

var watchFailing = prometheus.NewDesc("fleetops_watch_failing_seconds",
	"How long the list or watch of a kind has been failing, or 0.", []string{"kind"}, nil)

// watchHealth is how one informer's requests have been going.
type watchHealth struct {
	kind string

	mu                      sync.Mutex
	failingSince, openSince time.Time
}

func (h *watchHealth) opened(now time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.isSteady(now) {
		h.failingSince = time.Time{}
	}
	h.openSince = now
}

func (h *watchHealth) failed(now time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.failingSince.IsZero() || h.isSteady(now) {
		h.failingSince = now
	}
	h.openSince = time.Time{}
}

func (h *watchHealth) failingFor(now time.Time) time.Duration {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.failingSince.IsZero() || !h.openSince.IsZero() {
		return 0
	}
	return now.Sub(h.failingSince)
}

func (h *watchHealth) isSteady(now time.Time) bool {
	return !h.openSince.IsZero() && now.Sub(h.openSince) > steadyAfter
}

// watchCollector has the *watchHealth of each running informer as a key.
type watchCollector struct{ sync.Map }

func (*watchCollector) Describe(descriptions chan<- *prometheus.Desc) { descriptions <- watchFailing }

func (c *watchCollector) Collect(metrics chan<- prometheus.Metric) {
	longest := map[string]time.Duration{}
	for key := range c.Range {
		health := key.(*watchHealth)
		longest[health.kind] = max(longest[health.kind], health.failingFor(time.Now()))
	}
	for kind, failing := range longest {
		metrics <- prometheus.MustNewConstMetric(watchFailing, prometheus.GaugeValue, failing.Seconds(), kind)
	}
}
