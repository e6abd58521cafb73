package controller

import (
	"maps"
	"sync"

	"github.com/prometheus/client_golang/prometheus"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/report"
)

// superseded is the outcome of a run whose record was taken over before it ended.
const superseded = "Superseded"

var ownerInfo = prometheus.NewDesc("crd_upgrade_owner_phase",
	"1 for each owner, with its phase, and the reason of its standing Warning if it has one.",
	[]string{"kind", "owner_namespace", "owner", "phase", "problem"}, nil)

// metrics are the leader's: a standby reconciles nothing.
type metrics struct {
	runs, attempts *prometheus.CounterVec
	duration       *prometheus.HistogramVec

	mu     sync.Mutex
	owners map[api.OwnerName]standing
}

type standing struct {
	phase   api.Phase
	problem string
}

func newMetrics(mgr *operator.Manager) *metrics {
	m := &metrics{
		runs: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "crd_upgrade_runs_total", Help: "Runs that have ended, by outcome.",
		}, []string{"kind", "outcome"}),
		attempts: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "crd_upgrade_attempts_total", Help: "Resources that were submitted.",
		}, []string{"kind"}),
		duration: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "crd_upgrade_run_duration_seconds", Help: "Time from a run's first record to its end, with waits and retries.",
			Buckets: []float64{10, 60, 300, 600, 1200, 1800, 3600, 2 * 3600, 4 * 3600, 8 * 3600, 24 * 3600},
		}, []string{"kind"}),
		owners: map[api.OwnerName]standing{},
	}
	for _, kind := range []string{api.InstanceGroupKind.Kind, api.UpgradeTriggerKind.Kind} {
		m.attempts.WithLabelValues(kind)
		m.duration.WithLabelValues(kind)
		for _, outcome := range []api.Phase{api.Succeeded, api.Failed, api.Cancelled, superseded} {
			m.runs.WithLabelValues(kind, string(outcome))
		}
	}
	mgr.RegisterMetrics(m.runs, m.attempts, m.duration, m)
	return m
}

// entered counts a change of phase or run. before may be nil.
func (m *metrics) entered(name api.OwnerName, before *api.Record, after api.Record) {
	switch {
	case before != nil && before.Phase.Open() && (after.Run != before.Run || after.Phase == api.Baseline):
		m.runs.WithLabelValues(name.Kind, superseded).Inc()
	case after.Phase == api.Running:
		m.attempts.WithLabelValues(name.Kind).Inc()
	case after.Phase.Ended():
		m.runs.WithLabelValues(name.Kind, string(after.Phase)).Inc()
		if after.StartedAt != nil {
			m.duration.WithLabelValues(name.Kind).Observe(after.EndedAt.Sub(after.StartedAt.Time).Seconds())
		}
	}
	m.publish(name, &after, nil)
}

func (m *metrics) publish(name api.OwnerName, record *api.Record, problems []report.Problem) {
	var now standing
	if record != nil {
		now.phase = record.Phase
	}
	if len(problems) > 0 {
		now.problem = problems[0].Reason
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.owners[name] = now
}

func (m *metrics) forget(name api.OwnerName) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.owners, name)
}

// Describe implements prometheus.Collector.
func (*metrics) Describe(descriptions chan<- *prometheus.Desc) { descriptions <- ownerInfo }

// Collect implements prometheus.Collector.
func (m *metrics) Collect(samples chan<- prometheus.Metric) {
	m.mu.Lock()
	owners := maps.Clone(m.owners)
	m.mu.Unlock()
	for name, now := range owners {
		samples <- prometheus.MustNewConstMetric(ownerInfo, prometheus.GaugeValue, 1, name.Kind, name.Namespace, name.Name, string(now.phase), now.problem)
	}
}
