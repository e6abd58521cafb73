package controller

import (
	"github.com/prometheus/client_golang/prometheus"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/operators/oacp-deployment/internal/rules"
	"fleetops.dev/pkg/operator"
)

type metrics struct {
	deployments *prometheus.GaugeVec
	writes      *prometheus.CounterVec
}

func newMetrics(mgr *operator.Manager) *metrics {
	m := &metrics{
		deployments: prometheus.NewGaugeVec(prometheus.GaugeOpts{
			Name: "fleetops_oacp_cluster_deployments", Help: "ClusterDeployments of assisted control planes, by the outcome of their last reconcile.",
		}, []string{"outcome"}),
		writes: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "fleetops_oacp_writes_total", Help: "Writes that the API server accepted.",
		}, []string{"kind", "verb"}),
	}
	for _, outcome := range []rules.Outcome{
		rules.Current, rules.InstallStarted, rules.Waiting, rules.Paused, rules.Deleting, rules.InstallRisk, rules.InvalidSpec, rules.Conflict, failed,
	} {
		m.deployments.WithLabelValues(string(outcome))
	}
	for kind, verbs := range map[string][]rules.Verb{
		api.ClusterImageSets.Kind:     {rules.Create, rules.Patch, rules.Delete},
		api.ConfigMaps.Kind:           {rules.Create, rules.Patch, rules.Delete},
		api.AgentClusterInstalls.Kind: {rules.Create, rules.Patch},
		api.ClusterDeployments.Kind:   {rules.Patch},
	} {
		for _, verb := range verbs {
			m.writes.WithLabelValues(kind, string(verb))
		}
	}
	mgr.RegisterMetrics(m.deployments, m.writes)
	return m
}

// setOutcome counts the ClusterDeployment under outcome, or for "" under none.
func (m *metrics) setOutcome(s *state, outcome rules.Outcome) (changed bool) {
	if s.outcome == outcome {
		return false
	}
	if s.outcome != "" {
		m.deployments.WithLabelValues(string(s.outcome)).Dec()
	}
	if outcome != "" {
		m.deployments.WithLabelValues(string(outcome)).Inc()
	}
	s.outcome = outcome
	return true
}
