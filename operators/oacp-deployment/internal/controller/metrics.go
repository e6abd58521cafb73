package controller

import (
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/operators/oacp-deployment/internal/plan"
	"fleetops.dev/pkg/served"
)

type metrics struct {
	deployments *prometheus.GaugeVec
	writes      *prometheus.CounterVec

	mu       sync.Mutex
	outcomes map[served.Key]plan.Outcome
}

func newMetrics() *metrics {
	m := &metrics{
		deployments: prometheus.NewGaugeVec(prometheus.GaugeOpts{
			Name: "fleetops_oacp_cluster_deployments", Help: "ClusterDeployments of assisted control planes, by the outcome of their last reconcile.",
		}, []string{"outcome"}),
		writes: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "fleetops_oacp_writes_total", Help: "Writes that the API server accepted.",
		}, []string{"kind", "verb"}),
		outcomes: map[served.Key]plan.Outcome{},
	}
	for _, outcome := range []plan.Outcome{
		plan.Current, plan.InstallStarted, plan.Waiting, plan.Paused, plan.Deleting, plan.InstallRisk, plan.InvalidSpec, plan.Conflict, failed,
	} {
		m.deployments.WithLabelValues(string(outcome))
	}
	for kind, verbs := range map[string][]plan.Verb{
		api.ImageSets.Kind:   {plan.Create, plan.Patch, plan.Delete},
		api.ConfigMaps.Kind:  {plan.Create, plan.Patch, plan.Delete},
		api.Installs.Kind:    {plan.Create, plan.Patch},
		api.Deployments.Kind: {plan.Patch},
	} {
		for _, verb := range verbs {
			m.writes.WithLabelValues(kind, string(verb))
		}
	}
	ctrlmetrics.Registry.MustRegister(m.deployments, m.writes)
	return m
}

// setOutcome counts the ClusterDeployment under outcome, or for "" under none.
func (m *metrics) setOutcome(deployment served.Key, outcome plan.Outcome) (changed bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	previous := m.outcomes[deployment]
	if previous == outcome {
		return false
	}
	if previous != "" {
		m.deployments.WithLabelValues(string(previous)).Dec()
		delete(m.outcomes, deployment)
	}
	if outcome != "" {
		m.deployments.WithLabelValues(string(outcome)).Inc()
		m.outcomes[deployment] = outcome
	}
	return true
}
