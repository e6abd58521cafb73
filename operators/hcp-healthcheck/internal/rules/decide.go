package rules

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/pkg/healthcounter"
)

const (
	maxMessage = 256
	// Unlike time.RFC3339Nano, it always has a fraction, so times sort as text.
	timeLayout = "2006-01-02T15:04:05.000000000Z07:00"
)

// Decide returns the verdict that is due, and what to do next.
func (p Policy) Decide(in Inputs) Decision {
	d := Decision{Verdict: in.Stored, Memory: in.Memory}
	if in.Outcome != nil {
		d.Memory.Awaited = NoProbe
	}
	finding := p.overruled(in.Plane)
	if finding.Found() {
		d.Memory.Awaited = NoProbe
		d.stopMonitor()
	} else {
		finding = p.check(in, &d)
	}

	d.Verdict.Ready = strconv.FormatBool(finding.Reason.IsReady())
	d.Verdict.Reason, d.Verdict.Message = finding.Reason, fmt.Sprintf("%.*s", maxMessage, finding.Message)
	if finding.Reason.IsReady() && d.Verdict.FirstReadyTime == "" {
		d.Verdict.FirstReadyTime = formatTime(in.Now)
	}
	return d
}

// overruled is the verdict of a control plane that is not checked at all.
func (p Policy) overruled(plane *api.ControlPlane) api.Finding {
	switch {
	case plane.DeletionTimestamp != nil:
		return api.Finding{Reason: api.Deleting, Message: "The control plane is being deleted"}
	case p.SkipChecks:
		return api.Finding{Reason: api.Skipped, Message: "Not checked, because of --skip-infrastructure-health-check"}
	}
	return api.Finding{}
}

func (p Policy) check(in Inputs, d *Decision) api.Finding {
	streak := p.advanceStreak(in, d)
	if streak.Reason.IsReady() && p.MonitorInterval > 0 {
		p.monitor(in, d)
	} else {
		d.stopMonitor()
	}
	if !streak.Reason.IsReady() {
		return cmp.Or(unavailable(in.Plane), streak)
	}
	return cmp.Or(unavailable(in.Plane), p.vpcProblem(in.Plane, in.VPC), streak)
}

func unavailable(plane *api.ControlPlane) api.Finding {
	condition := plane.Available()
	switch condition.Status {
	case metav1.ConditionTrue:
		return api.Finding{}
	case "":
		return api.Finding{Reason: api.NotAvailable, Message: "The control plane has no condition Available yet"}
	}
	// The condition's message changes often, and each change would be a write.
	return api.Finding{Reason: api.NotAvailable, Message: fmt.Sprintf("Condition Available is %s, with reason %q", condition.Status, condition.Reason)}
}

// advanceStreak records a probe's outcome, asks for the next one, and says where the streak stands.
func (p Policy) advanceStreak(in Inputs, d *Decision) api.Finding {
	memory := &d.Memory
	lastSuccess, _ := time.Parse(time.RFC3339, in.Stored.LastSuccessTime) // One that cannot be read delays no probe.
	streak := healthcounter.Streak{Count: in.Stored.Count, LastSuccess: lastSuccess}
	if !memory.resumed && in.Stored.Reason.IsProbeFailure() {
		memory.failure = api.Finding{Reason: in.Stored.Reason, Message: in.Stored.Message}
	}
	if streak.Count < memory.count {
		memory.abandon(StreakProbe)
	}
	if in.Outcome != nil && in.Memory.Awaited == StreakProbe {
		streak = p.record(streak, *in.Outcome, d)
	}
	available := !unavailable(in.Plane).Found()
	if !available {
		streak = p.Streak.Break(streak)
	}

	finding := p.passed(streak, in, d)
	if finding.Found() || !available {
		memory.abandon(StreakProbe)
	} else if finding = p.probeIfDue(streak, in, d); finding.Found() {
		streak = p.Streak.Break(streak)
	}
	if finding.Found() || streak.Count > 0 {
		memory.failure = api.Finding{}
	}
	d.Verdict.Count, memory.count, memory.resumed = streak.Count, streak.Count, true
	progress := fmt.Sprintf("%d of %d probes in a row have passed", streak.Count, p.Streak.Successes)
	return cmp.Or(finding, memory.failure, api.Finding{Reason: api.Probing, Message: progress})
}

func (p Policy) record(streak healthcounter.Streak, outcome Outcome, d *Decision) healthcounter.Streak {
	good := !outcome.Failure.Found()
	streak, counted := p.Streak.Record(streak, healthcounter.Check{Good: good, Ended: outcome.Ended, CountBefore: d.Memory.count})
	d.Memory.lastStart = outcome.Started
	if counted {
		d.Memory.failure = outcome.Failure
	}
	if counted && good {
		d.Verdict.LastSuccessTime = formatTime(outcome.Ended)
		// If this probe ends the streak, it also shows that the API server is live.
		d.Memory.monitor.observe(api.Finding{}, false)
	}
	return streak
}

// passed says by which route the streak has passed, if it has.
func (p Policy) passed(streak healthcounter.Streak, in Inputs, d *Decision) api.Finding {
	if p.Streak.Passed(streak) {
		return api.Finding{Reason: api.ProbesPassed, Message: "The streak of good probes is complete"}
	}
	if p.SkipAge == 0 {
		return api.Finding{}
	}
	if old := in.Plane.CreationTimestamp.Add(p.SkipAge); in.Now.Before(old) {
		d.wakeBy(old)
		return api.Finding{}
	}
	return api.Finding{Reason: api.AssumedByAge, Message: "The control plane is older than --skip-age, so it needs no streak of good probes"}
}

func (p Policy) probeIfDue(streak healthcounter.Streak, in Inputs, d *Decision) (missing api.Finding) {
	if d.Memory.Awaited == StreakProbe {
		return api.Finding{}
	}
	if due := p.Streak.Due(streak, d.Memory.lastStart, in.Now); in.Now.Before(due) {
		d.wakeBy(due)
		return api.Finding{}
	}
	if missing = d.start(StreakProbe, in); !missing.Found() {
		d.Memory.lastStart = in.Now
	}
	return missing
}

func formatTime(moment time.Time) string { return moment.UTC().Format(timeLayout) }
