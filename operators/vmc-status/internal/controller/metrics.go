package controller

import (
	"context"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/operators/vmc-status/internal/rules"
	"fleetops.dev/pkg/kube"
)

var (
	infoGauge      = vmcGauge("vmc_status_info", "Always 1. The labels hold the VMC's status.", "state", "provider", "version", "imported")
	reachableGauge = vmcGauge("vmc_status_reachable", "1 if the Reachable condition is True, 0 if False, and absent if Unknown.")
	availableGauge = vmcGauge("vmc_status_available", "1 if the Available condition is True, 0 if False, and absent if Unknown.")
	upgradingGauge = vmcGauge("vmc_status_upgrading", "1 if the Upgrading condition is True, 0 if False, and absent if Unknown.")
	resolvedGauge  = vmcGauge("vmc_status_resolved", "1 if the Resolved condition is True, else 0 with the reason.", "reason")
	heartbeatGauge = vmcGauge("vmc_status_heartbeat_timestamp_seconds", "When the cluster's agent last connected, in Unix time.")

	probeResults = map[rules.Outcome]string{rules.Found: "success", rules.Failed: "failure", rules.NotFound: "no_secret"}
	probesTotal  = newProbeCounter()

	conditionGauges = map[string]*prometheus.Desc{api.Reachable: reachableGauge, api.Available: availableGauge, api.Upgrading: upgradingGauge}
	conditionValues = map[metav1.ConditionStatus]float64{metav1.ConditionTrue: 1, metav1.ConditionFalse: 0}
)

func vmcGauge(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc(name, help, append([]string{"vmc_namespace", "vmc"}, labels...), nil)
}

func newProbeCounter() *prometheus.CounterVec {
	counter := prometheus.NewCounterVec(prometheus.CounterOpts{Name: "vmc_status_version_probes_total", Help: "Version probes, by result."}, []string{"result"})
	for _, result := range probeResults {
		counter.WithLabelValues(result)
	}
	return counter
}

// fleetCollector reads the stored statuses at each scrape, so no series can outlast its VMC or its labels.
type fleetCollector struct {
	cache  client.Reader
	policy rules.Policy
}

func (fleetCollector) Describe(descriptions chan<- *prometheus.Desc) {
	for _, gauge := range []*prometheus.Desc{infoGauge, reachableGauge, availableGauge, upgradingGauge, resolvedGauge, heartbeatGauge} {
		descriptions <- gauge
	}
}

func (c fleetCollector) Collect(series chan<- prometheus.Metric) {
	// The list blocks until the cache has synced. A scrape shows what is known by then.
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	var vmcs kube.List[api.VMC]
	_ = c.cache.List(ctx, &vmcs, client.UnsafeDisableDeepCopy)
	for i := range vmcs.Items {
		vmc := &vmcs.Items[i]
		emit := func(gauge *prometheus.Desc, value float64, labels ...string) {
			series <- prometheus.MustNewConstMetric(gauge, prometheus.GaugeValue, value, append([]string{vmc.Namespace, vmc.Name}, labels...)...)
		}
		status := &vmc.Status
		emit(infoGauge, 1, status.State, status.Provider, status.Kubernetes.Version, strconv.FormatBool(vmc.Ref() == nil))
		if c.policy.LeavesAlone(vmc) {
			continue
		}
		for conditionType, gauge := range conditionGauges {
			if value, known := conditionValues[status.Condition(conditionType).Status]; known {
				emit(gauge, value)
			}
		}
		resolved := status.Condition(api.Resolved)
		if value, known := conditionValues[resolved.Status]; known {
			emit(resolvedGauge, value, rules.ReasonOf(resolved))
		}
		if status.Heartbeat != nil {
			emit(heartbeatGauge, float64(status.Heartbeat.Unix()))
		}
	}
}
