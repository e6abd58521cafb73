package rules

import (
	"cmp"
	"fmt"
	"time"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/pkg/healthcounter"
)

// stepStreak moves the streak on, and puts where it stands into words.
func (p Policy) stepStreak(in Inputs, d *Decision) api.Finding {
	target, missing := ChooseTarget(in.Plane, in.Service)
	lastSuccess, _ := time.Parse(time.RFC3339, in.Stored.LastSuccessTime) // One that cannot be read delays no probe.
	oldEnough := in.Plane.CreationTimestamp.Add(p.SkipAge)
	step := healthcounter.Input{
		Now: in.Now, Stored: healthcounter.Stored{Count: in.Stored.Count, LastSuccess: lastSuccess},
		Suspended: unavailable(in.Plane).Found(), Waived: p.SkipAge > 0 && !in.Now.Before(oldEnough), NoTarget: missing.Found(),
	}
	if outcome := in.Outcome; outcome != nil {
		step.Check = &healthcounter.Check{Good: !outcome.Failure.Found(), Started: outcome.Started, Ended: outcome.Ended}
	}
	streak := p.Streak.Step(in.Memory.streak, step)

	d.Memory.streak, d.Verdict.Count = streak, streak.Count
	d.Memory.failure = lastFailure(in, streak)
	if streak.Counted && step.Check.Good {
		d.Verdict.LastSuccessTime = formatTime(streak.LastSuccess)
		// If this probe ends the streak, it also shows that the API server is live.
		d.Memory.monitor.observe(api.Finding{}, false)
	}
	if p.SkipAge > 0 && !step.Waived && streak.Phase != healthcounter.Passed {
		d.requeueBy(oldEnough)
	}

	switch streak.Phase {
	case healthcounter.Passed:
		return api.Finding{Reason: api.ProbesPassed, Message: "The streak of good probes is complete"}
	case healthcounter.Waived:
		return api.Finding{Reason: api.AssumedByAge, Message: "The control plane is older than --skip-age, so it needs no streak of good probes"}
	case healthcounter.NoTarget:
		return missing
	case healthcounter.Starting:
		d.Probe = &target
	case healthcounter.Waiting:
		d.requeueBy(streak.Due)
	}
	progress := fmt.Sprintf("%d of %d probes in a row have passed", streak.Count, p.Streak.Successes)
	return cmp.Or(d.Memory.failure, api.Finding{Reason: api.Probing, Message: progress})
}

// lastFailure returns the failed probe that still explains a count of 0, if any.
func lastFailure(in Inputs, streak healthcounter.State) api.Finding {
	switch {
	case streak.Count > 0, streak.Phase == healthcounter.Waived, streak.Phase == healthcounter.NoTarget:
		return api.Finding{}
	case streak.Counted:
		return in.Outcome.Failure
	case !in.Memory.resumed && in.Stored.Reason.IsProbeFailure():
		return api.Finding{Reason: in.Stored.Reason, Message: in.Stored.Message}
	}
	return in.Memory.failure
}
