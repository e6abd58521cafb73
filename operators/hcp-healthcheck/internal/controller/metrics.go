package controller

import (
	"cmp"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/types"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/operators/hcp-healthcheck/internal/rules"
	"fleetops.dev/pkg/operator"
)

const goodProbe api.Reason = "Success"

type metrics struct {
	ready, live, expiry *prometheus.GaugeVec
	probes              *prometheus.CounterVec
	duration            prometheus.Histogram
	inFlight            prometheus.Gauge
}

func newMetrics(mgr *operator.Manager) *metrics {
	perPlane := []string{"namespace", "name"}
	m := &metrics{
		ready: prometheus.NewGaugeVec(prometheus.GaugeOpts{
			Name: "hcp_healthcheck_ready", Help: "1 if the control plane is ready, else 0.",
		}, perPlane),
		live: prometheus.NewGaugeVec(prometheus.GaugeOpts{
			Name: "hcp_healthcheck_live", Help: "1 if the API server answers, 0 after three failures in a row. Absent until the streak has passed.",
		}, perPlane),
		expiry: prometheus.NewGaugeVec(prometheus.GaugeOpts{
			Name: "hcp_healthcheck_certificate_expiry_timestamp_seconds",
			Help: "When the first certificate in the API server's chain expires. Absent until the streak has passed.",
		}, perPlane),
		probes: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "hcp_healthcheck_probes_total", Help: "Probes that have ended, by result.",
		}, []string{"result"}),
		duration: prometheus.NewHistogram(prometheus.HistogramOpts{
			Name: "hcp_healthcheck_probe_duration_seconds", Help: "How long probes took.", Buckets: prometheus.DefBuckets,
		}),
		inFlight: prometheus.NewGauge(prometheus.GaugeOpts{
			Name: "hcp_healthcheck_probes_in_flight", Help: "Probes that have started and not ended.",
		}),
	}
	for _, result := range append([]api.Reason{goodProbe}, api.ProbeFailures...) {
		m.probes.WithLabelValues(string(result))
	}
	mgr.RegisterMetrics(m.ready, m.live, m.expiry, m.probes, m.duration, m.inFlight)
	return m
}

func (m *metrics) countProbe(outcome rules.Outcome) {
	m.probes.WithLabelValues(string(cmp.Or(outcome.Failure.Reason, goodProbe))).Inc()
	m.duration.Observe(outcome.Ended.Sub(outcome.Started).Seconds())
}

func (m *metrics) publish(plane types.NamespacedName, verdict api.Verdict) {
	m.ready.WithLabelValues(plane.Namespace, plane.Name).Set(oneIfTrue(verdict.Ready))
	if verdict.Live == "" {
		m.live.DeleteLabelValues(plane.Namespace, plane.Name)
	} else {
		m.live.WithLabelValues(plane.Namespace, plane.Name).Set(oneIfTrue(verdict.Live))
	}
	if expiry, err := time.Parse(time.RFC3339, verdict.CertificateExpiryTime); err != nil {
		m.expiry.DeleteLabelValues(plane.Namespace, plane.Name)
	} else {
		m.expiry.WithLabelValues(plane.Namespace, plane.Name).Set(float64(expiry.Unix()))
	}
}

func (m *metrics) forget(plane types.NamespacedName) {
	m.ready.DeleteLabelValues(plane.Namespace, plane.Name)
	m.expiry.DeleteLabelValues(plane.Namespace, plane.Name)
	m.live.DeleteLabelValues(plane.Namespace, plane.Name)
}

func oneIfTrue(value string) float64 {
	if value == api.True {
		return 1
	}
	return 0
}
