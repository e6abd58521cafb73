package controller

import (
	"cmp"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/operators/hcp-healthcheck/internal/rules"
	"fleetops.dev/pkg/served"
)

const goodProbe api.Reason = "Success"

// report exports a stored verdict, and sends an Event for what is new in it. It
// compares with the last report, because a write may land and still seem to fail.
func (c *controller) report(plane *api.ControlPlane, t *track, decision rules.Decision) {
	verdict, about := decision.Verdict, c.planes.Reference(plane)
	c.metrics.publish(served.KeyOf(plane), verdict)
	before := t.told
	t.told = newsOf(verdict)

	switch {
	case verdict.Reason == before.reason:
	case verdict.Reason.IsAlarming():
		c.events.Warning(about, string(verdict.Reason), verdict.Message)
	default:
		c.events.Normal(about, string(verdict.Reason), verdict.Message)
	}
	switch {
	case verdict.Live == before.live && verdict.LiveReason == before.liveReason:
	case verdict.Live == api.True:
		c.events.Normal(about, "Live", "The API server answers")
	case verdict.Live == api.False:
		c.events.Warning(about, "NotLive", string(verdict.LiveReason)+": "+cmp.Or(decision.Memory.DeathCause().Message, "the API server does not answer"))
	}
}

type metrics struct {
	ready, live *prometheus.GaugeVec
	probes      *prometheus.CounterVec
	duration    prometheus.Histogram
	inFlight    prometheus.Gauge
}

func newMetrics() *metrics {
	registered, perPlane := promauto.With(ctrlmetrics.Registry), []string{"namespace", "name"}
	m := &metrics{
		ready: registered.NewGaugeVec(prometheus.GaugeOpts{
			Name: "hcp_healthcheck_ready", Help: "1 if the control plane is ready, else 0.",
		}, perPlane),
		live: registered.NewGaugeVec(prometheus.GaugeOpts{
			Name: "hcp_healthcheck_live", Help: "1 if the API server answers, 0 after three failures in a row. Absent until the streak has passed.",
		}, perPlane),
		probes: registered.NewCounterVec(prometheus.CounterOpts{
			Name: "hcp_healthcheck_probes_total", Help: "Probes that have ended, by result.",
		}, []string{"result"}),
		duration: registered.NewHistogram(prometheus.HistogramOpts{
			Name: "hcp_healthcheck_probe_duration_seconds", Help: "How long probes took.", Buckets: prometheus.DefBuckets,
		}),
		inFlight: registered.NewGauge(prometheus.GaugeOpts{
			Name: "hcp_healthcheck_probes_in_flight", Help: "Probes that have started and not ended.",
		}),
	}
	for _, result := range append([]api.Reason{goodProbe}, api.ProbeFailures...) {
		m.probes.WithLabelValues(string(result))
	}
	return m
}

func (m *metrics) countProbe(outcome rules.Outcome) {
	m.probes.WithLabelValues(string(cmp.Or(outcome.Failure.Reason, goodProbe))).Inc()
	m.duration.Observe(outcome.Ended.Sub(outcome.Started).Seconds())
}

func (m *metrics) publish(plane served.Key, verdict api.Verdict) {
	m.ready.WithLabelValues(plane.Namespace, plane.Name).Set(oneIfTrue(verdict.Ready))
	if verdict.Live == "" {
		m.live.DeleteLabelValues(plane.Namespace, plane.Name)
	} else {
		m.live.WithLabelValues(plane.Namespace, plane.Name).Set(oneIfTrue(verdict.Live))
	}
}

func (m *metrics) forget(plane served.Key) {
	m.ready.DeleteLabelValues(plane.Namespace, plane.Name)
	m.live.DeleteLabelValues(plane.Namespace, plane.Name)
}

func oneIfTrue(value string) float64 {
	if value == api.True {
		return 1
	}
	return 0
}
