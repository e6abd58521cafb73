package rollout

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/pkg/report"
)

// The conditions of a rollout, as kstatus reads them.
const (
	ConditionReady       = "Ready"
	ConditionReconciling = "Reconciling"
	ConditionStalled     = "Stalled"
)

// With maxPlacesBytes, these keep the status under 64 KiB.
const (
	maxNotes        = 20
	maxNotesBytes   = 3 << 10
	maxCauseBytes   = 400
	maxMessageBytes = 800
)

// describe completes the status. It shows the starts as running, so that they need no second write.
func (s *scheduler) describe(phase api.RolloutPhase, why wait) {
	status := &s.Status
	for _, target := range s.Starts {
		status.Stages[target.Stage].Pending--
		status.Stages[target.Stage].Running++
	}
	status.Progress = fmt.Sprintf("%d/%d", s.counts.Succeeded, s.counts.Total-s.counts.Skipped)

	running := slices.Concat(s.Fleet.running.first(maxNotes), s.Starts)
	slices.SortFunc(running, byName)
	status.Running = notes(running, func(target *Target) api.TargetNote {
		if !target.isRunning() {
			return api.TargetNote{Cause: target.Note, Deadline: stamp(s.Now.Add(s.Plan.Timeout))}
		}
		return api.TargetNote{Cause: target.Note, Deadline: stamp(target.Record.Deadline.Time)}
	})
	status.Failed = notes(s.Fleet.failed, func(target *Target) api.TargetNote { return api.TargetNote{Cause: target.Record.Reason} })
	waiting := slices.Clone(s.Fleet.unhealthy.first(maxNotes))
	for _, stage := range s.Fleet.stages {
		waiting = append(append(waiting, stage.blocked.first(maxNotes)...), stage.busy.first(maxNotes)...)
	}
	waiting = slices.DeleteFunc(waiting, func(target *Target) bool { return slices.Contains(s.Starts, target) })
	status.Waiting = notes(waiting, func(target *Target) api.TargetNote { return api.TargetNote{Cause: target.WaitsFor()} })

	s.recordResult(phase)
	conclude(status, s.Rollout.Generation, s.Now, phase, why)
}

// Stalled returns the status of a rollout that cannot be scheduled at all. What is known of its targets stays.
func Stalled(rollout *api.UpgradeRollout, message string, now time.Time) api.RolloutStatus {
	status, phase := *rollout.Status.DeepCopy(), api.RolloutWaiting
	if status.Phase == api.RolloutHalted {
		phase = api.RolloutHalted
	}
	conclude(&status, rollout.Generation, now, phase, wait{reason: ReasonInvalid, message: message})
	return status
}

func conclude(status *api.RolloutStatus, generation int64, now time.Time, phase api.RolloutPhase, why wait) {
	status.ObservedGeneration, status.Phase = generation, phase
	status.Reason, status.Message, status.WaitingUntil = why.reason, clip(why.message, maxMessageBytes), nil
	if !why.until.IsZero() {
		status.WaitingUntil = stamp(why.until)
	}
	set := func(name string, holds bool) {
		condition := metav1.Condition{
			Type: name, Status: metav1.ConditionFalse, Reason: status.Reason, Message: status.Message,
			ObservedGeneration: generation, LastTransitionTime: metav1.NewTime(now.Truncate(time.Second)),
		}
		if holds {
			condition.Status = metav1.ConditionTrue
		}
		meta.SetStatusCondition(&status.Conditions, condition)
	}
	stalled := phase == api.RolloutHalted || why.reason == ReasonInvalid
	set(ConditionReady, phase == api.RolloutSucceeded)
	set(ConditionReconciling, !stalled && (phase == api.RolloutWaiting || phase == api.RolloutProgressing))
	set(ConditionStalled, stalled)
}

func notes(targets ordered, describe func(*Target) api.TargetNote) (list []api.TargetNote) {
	const fixedBytes = len(`{"target":"","cause":"","deadline":"2006-01-02T15:04:05.000000Z"},`)
	room := maxNotesBytes
	for _, target := range targets.first(maxNotes) {
		note := describe(target)
		note.Target, note.Cause = target.Name(), clip(note.Cause, maxCauseBytes)
		if room -= fixedBytes + len(note.Target) + encodedBytes(note.Cause); room < 0 {
			break
		}
		list = append(list, note)
	}
	return list
}

// clip returns one printable line that takes at most maxBytes in JSON.
func clip(text string, maxBytes int) string {
	text = report.Printable(report.Truncate(text, maxBytes))
	for encodedBytes(text) > maxBytes {
		text = report.Truncate(text, len(text)*9/10)
	}
	return text
}

func encodedBytes(text string) int {
	encoded, _ := json.Marshal(text) // Strings always encode.
	return len(encoded) - len(`""`)
}

// stamp rounds a moment as storing it would.
func stamp(moment time.Time) *metav1.MicroTime {
	return new(metav1.NewMicroTime(moment.Truncate(time.Microsecond)))
}

// WaitsFor says what keeps a target from starting, or from counting as healthy.
func (t *Target) WaitsFor() string {
	if t.BusyWith != "" {
		return cmp.Or(t.Obstacle, t.Unhealthy, "it has a run from rollout "+t.BusyWith)
	}
	return cmp.Or(t.Obstacle, t.Unhealthy)
}
