package neighbours

import (
	"errors"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/operators/mhc-webhook/internal/mhc"
	"fleetops.dev/operators/mhc-webhook/internal/rules"
	"fleetops.dev/pkg/served"
)

var versions = []string{mhc.V1Beta2.Name, mhc.V1Beta1.Name}

// Watched answers from watches. It never waits for them: while they cannot
// answer, the warnings that need them are skipped.
type Watched struct {
	index  *index
	caches atomic.Pointer[caches]

	skipped prometheus.Counter
	objects *prometheus.GaugeVec
}

type caches struct {
	machines *served.Cache[*served.Meta]
	checks   *served.Cache[*healthCheck]
}

// New returns a Watched that knows nothing until Start.
func New(registry prometheus.Registerer) *Watched {
	factory := promauto.With(registry)
	return &Watched{
		index: newIndex(),
		skipped: factory.NewCounter(prometheus.CounterOpts{
			Name: "mhc_webhook_lookups_skipped_total",
			Help: "Writes judged without looking at Machines and other MachineHealthChecks, because those could not be read.",
		}),
		objects: factory.NewGaugeVec(prometheus.GaugeOpts{
			Name: "mhc_webhook_cached_objects",
			Help: "Objects held for the warnings that look at other objects.",
		}, []string{"kind"}),
	}
}

// Start begins to watch.
func (w *Watched) Start(api *served.API) {
	w.caches.Store(&caches{
		machines: follow(w, api, "Machine", w.index.machineChanged, served.CacheOptions[*served.Meta]{
			Selection: served.Selection{MetadataOnly: true},
			Trim:      func(machine *served.Meta) { machine.ObjectMeta = identityOf(machine, machine.Labels) },
		}),
		checks: follow(w, api, mhc.Kind, w.index.checkChanged, served.CacheOptions[*healthCheck]{
			Trim: func(check *healthCheck) { check.ObjectMeta = identityOf(check, nil) },
		}),
	})
}

func follow[T metav1.Object](w *Watched, api *served.API, kind string, changed func(served.Change[T]), options served.CacheOptions[T]) *served.Cache[T] {
	options.Optional = true
	count := w.objects.WithLabelValues(kind)
	cache := served.NewCache(api, served.Kind{Group: mhc.Group, Kind: kind, Versions: versions}, options)
	cache.Subscribe(func(change served.Change[T]) {
		changed(change)
		switch {
		case served.IsNil(change.Old):
			count.Inc()
		case served.IsNil(change.New):
			count.Dec()
		}
	})
	return cache
}

func identityOf(object metav1.Object, labels map[string]string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: object.GetNamespace(), Name: object.GetName(), UID: object.GetUID(), ResourceVersion: object.GetResourceVersion(), Labels: labels,
	}
}

// Survey implements rules.Neighbours.
func (w *Watched) Survey(c *mhc.Check) rules.Survey {
	if caches := w.caches.Load(); caches != nil && isKnown(caches.machines.Err()) && isKnown(caches.checks.Err()) {
		return w.index.survey(c)
	}
	w.skipped.Inc()
	return rules.Survey{}
}

// isKnown holds too for a kind that is not served: there are then none of it.
func isKnown(state error) bool { return state == nil || errors.Is(state, served.ErrNotServed) }
