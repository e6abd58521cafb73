package controller

import (
	"slices"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/types"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/operators/oacp-deployment/internal/rules"
	"fleetops.dev/pkg/operator"
)

var problemOutcomes = []rules.Outcome{rules.Waiting, rules.InstallRisk, rules.InvalidSpec, rules.Conflict, rules.Failed}

type metrics struct {
	deployments *prometheus.GaugeVec
	unwell      *prometheus.GaugeVec
	writes      *prometheus.CounterVec
}

func newMetrics(mgr *operator.Manager) *metrics {
	m := &metrics{
		deployments: prometheus.NewGaugeVec(prometheus.GaugeOpts{
			Name: "fleetops_oacp_cluster_deployments", Help: "ClusterDeployments of assisted control planes, by the outcome of their last reconcile.",
		}, []string{"outcome"}),
		unwell: prometheus.NewGaugeVec(prometheus.GaugeOpts{
			Name: "fleetops_oacp_cluster_deployment_problem", Help: "1 for each ClusterDeployment that is waiting, at risk or blocked.",
		}, []string{"namespace", "name", "outcome"}),
		writes: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "fleetops_oacp_writes_total", Help: "Writes that the API server accepted.",
		}, []string{"kind", "verb"}),
	}
	for _, outcome := range append([]rules.Outcome{rules.Current, rules.InstallStarted, rules.Paused, rules.Deleting}, problemOutcomes...) {
		m.deployments.WithLabelValues(string(outcome))
	}
	for kind, verbs := range map[string][]rules.Verb{
		api.ClusterImageSets.Kind:     {rules.Create, rules.Patch, rules.Delete},
		api.ConfigMaps.Kind:           {rules.Create, rules.Patch, rules.Delete},
		api.AgentClusterInstalls.Kind: {rules.Create, rules.Patch},
	} {
		for _, verb := range verbs {
			m.writes.WithLabelValues(kind, string(verb))
		}
	}
	mgr.RegisterMetrics(m.deployments, m.unwell, m.writes)
	return m
}

// setOutcome counts the ClusterDeployment under outcome, or for "" under none.
func (m *metrics) setOutcome(key types.NamespacedName, s *state, outcome rules.Outcome) (changed bool) {
	if s.outcome == outcome {
		return false
	}
	if s.outcome != "" {
		m.deployments.WithLabelValues(string(s.outcome)).Dec()
		m.unwell.DeleteLabelValues(key.Namespace, key.Name, string(s.outcome))
	}
	if outcome != "" {
		m.deployments.WithLabelValues(string(outcome)).Inc()
	}
	if slices.Contains(problemOutcomes, outcome) {
		m.unwell.WithLabelValues(key.Namespace, key.Name, string(outcome)).Set(1)
	}
	s.outcome = outcome
	return true
}
