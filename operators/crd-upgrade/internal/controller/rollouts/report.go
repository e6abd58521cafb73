package rollouts

import (
	"fmt"
	"slices"

	"github.com/prometheus/client_golang/prometheus"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/rollout"
)

// announce sends the Events for a change of status.
func (s *state) announce(before, after api.RolloutStatus) {
	events, current := s.mgr.Events, s.rollout()
	if after.Reason == rollout.ReasonInvalid {
		if before.Message != after.Message {
			events.Warning(current, after.Reason, after.Message)
		}
		return
	}
	if before.Revision != after.Revision {
		before = api.RolloutStatus{}
	}
	for _, stage := range after.Stages {
		hadEnded := slices.ContainsFunc(before.Stages, func(old api.StageStatus) bool { return old.Name == stage.Name && old.EndedAt != nil })
		if stage.EndedAt != nil && !hadEnded {
			events.Normal(current, "StageEnded", fmt.Sprintf("Revision %s, stage %s: %d succeeded and %d failed", after.Revision, stage.Name, stage.Succeeded, stage.Failed))
		}
	}
	if before.Reason == after.Reason && before.Stage == after.Stage {
		return
	}
	message := fmt.Sprintf("Revision %s: %s", after.Revision, after.Message)
	switch {
	case after.Phase == api.RolloutProgressing && after.Stage != "":
		events.Normal(current, "StageStarted", message)
	case after.Phase == api.RolloutHalted && before.Phase != api.RolloutHalted:
		events.Warning(current, string(after.Phase), message)
	case after.Reason == rollout.ReasonUnhealthy || after.Reason == rollout.ReasonEmptyStage:
		events.Warning(current, after.Reason, message)
	case after.Reason == rollout.ReasonApproval || after.Phase == api.RolloutSucceeded:
		events.Normal(current, after.Reason, message)
	}
}

var (
	phaseInfo = prometheus.NewDesc("crd_upgrade_rollout_phase", "1 for each rollout, with its phase and reason.",
		[]string{"rollout_namespace", "rollout", "phase", "reason"}, nil)
	targetCounts = prometheus.NewDesc("crd_upgrade_rollout_targets", "Targets of each stage, by state.",
		[]string{"rollout_namespace", "rollout", "stage", "state"}, nil)
	startTime = prometheus.NewDesc("crd_upgrade_rollout_start_time_seconds", "When the current revision was first seen.",
		[]string{"rollout_namespace", "rollout"}, nil)
)

// collector reports the statuses that the leader knows.
type collector struct{ *Reconciler }

func (collector) Describe(descriptions chan<- *prometheus.Desc) {
	descriptions <- phaseInfo
	descriptions <- targetCounts
	descriptions <- startTime
}

func (c collector) Collect(metrics chan<- prometheus.Metric) {
	for _, s := range c.states.Range {
		current := s.(*state).rollout()
		gauge := func(description *prometheus.Desc, value float64, labels ...string) {
			metrics <- prometheus.MustNewConstMetric(description, prometheus.GaugeValue, value, append([]string{current.Namespace, current.Name}, labels...)...)
		}
		status := current.Status
		gauge(phaseInfo, 1, string(status.Phase), status.Reason)
		for _, stage := range status.Stages {
			for state, count := range map[rollout.State]int32{
				rollout.StatePending: stage.Pending, rollout.StateRunning: stage.Running, rollout.StateSucceeded: stage.Succeeded,
				rollout.StateFailed: stage.Failed, rollout.StateSkipped: stage.Skipped,
			} {
				gauge(targetCounts, float64(count), stage.Name, string(state))
			}
		}
		if len(status.History) > 0 {
			gauge(startTime, float64(status.History[0].StartedAt.Unix()))
		}
	}
}
