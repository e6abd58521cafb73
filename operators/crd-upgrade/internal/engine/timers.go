package engine

import (
	"cmp"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/pkg/report"
)

const (
	// firstWake outlasts instance-manager's 60-second cache of AWS.
	firstWake   = 90 * time.Second
	longestWake = 15 * time.Minute
	// lockedTooLong is ample for the old instances to end.
	lockedTooLong = 15 * time.Minute
)

// wake edits a group that stays Locked, less and less often, because instance-manager does not poll one.
func (o *Observation) wake(record api.Record) Step {
	since := cmp.Or(record.EndedAt, record.StartedAt)
	wait := o.until(since, firstWake)
	if record.WokenAt != nil {
		interval := longestWake
		if since != nil {
			interval = min(max(record.WokenAt.Sub(since.Time), firstWake), longestWake)
		}
		wait = o.until(record.WokenAt, interval)
	}
	if wait <= 0 {
		record.WokenAt = o.after(0)
		return Step{Do: Save, Record: &record}
	}

	if record.Phase == api.Baseline {
		return o.rest("", Result{Again: wait, Problem: report.Problem{Reason: ReasonHeld,
			Message: "the group has outdated nodes, but the first revision seen never runs by itself; set the annotation fleetops.dev/run-request to a new token to run it"}})
	}
	if left := o.until(since, lockedTooLong); left > 0 {
		return o.rest("", Result{Again: min(wait, left)})
	}
	const message = "the group is still Locked long after its run ended, so it has outdated nodes; set the annotation fleetops.dev/run-request to a new token to run it again"
	return o.rest(message, Result{Again: wait, Problem: report.Problem{Reason: ReasonStillLocked, Message: message}})
}

// timeLeft returns how long the running attempt may still take, if that is limited.
func (o *Observation) timeLeft() (left time.Duration, limited bool) {
	record := o.Owner.Record
	if record == nil || record.Phase != api.Running || o.Owner.Timeout <= 0 {
		return 0, false
	}
	return o.until(record.SubmittedAt, o.Owner.Timeout), true
}

// timeOut fails an attempt that is overdue. Its resource goes on, so it stays in the record for the next run to wait for.
func (o *Observation) timeOut(record api.Record) (step Step, needed bool) {
	left, limited := o.timeLeft()
	switch {
	case !limited || left > 0:
		return Step{}, false
	case record.SubmittedAt == nil:
		// Release 0.1.0 did not record it.
		record.SubmittedAt = o.after(0)
		return Step{Do: Save, Record: &record}, true
	case !o.isLive(*record.Resource):
		return read(*record.Resource), true
	}
	record.Earlier = slices.Concat([]api.Ref{*record.Resource}, record.Earlier[:min(len(record.Earlier), maxEarlier-1)])
	return o.end(record, api.Failed, "attempt %d had no outcome after %s, and is left as it is", record.Attempt, o.Owner.Timeout), true
}

func (o *Observation) after(delay time.Duration) *metav1.MicroTime {
	return new(metav1.NewMicroTime(o.Now.Add(delay).Truncate(time.Microsecond)))
}

// until returns the time left to delay after a moment. A missing moment has passed.
func (o *Observation) until(moment *metav1.MicroTime, delay time.Duration) time.Duration {
	if moment == nil {
		return 0
	}
	return moment.Add(delay).Sub(o.Now)
}
