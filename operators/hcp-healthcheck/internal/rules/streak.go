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
		Now: in.Now, Stored: healthcounter.Stored{Count: d.Verdict.Count, LastSuccess: lastSuccess},
		Suspended: unavailable(in.Plane).Found(), Shorten: p.SkipAge > 0 && !in.Now.Before(oldEnough), NoTarget: missing.Found(),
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
		d.observeLiveness(api.Finding{})
		d.noteExpiry(in.Outcome)
	}
	if p.SkipAge > 0 && !step.Shorten && streak.Phase != healthcounter.Passed {
		d.requeueBy(oldEnough)
	}

	switch streak.Phase {
	case healthcounter.Passed:
		return api.Finding{Reason: api.ProbesPassed, Message: "The streak of good probes is complete"}
	case healthcounter.Shortened:
		return api.Finding{Reason: api.AssumedByAge, Message: "The control plane is older than --skip-age, so one good probe was enough"}
	case healthcounter.NoTarget:
		return missing
	case healthcounter.Starting:
		d.Probe = &target
	case healthcounter.Waiting:
		d.requeueBy(streak.Due)
	}
	switch {
	case isUnproven(in.Stored) && step.Shorten && !streak.Counted:
		// It may well answer, so it stays ready until its first probe has ended.
		return api.Finding{Reason: in.Stored.Reason, Message: in.Stored.Message}
	case in.Stored.Reason == api.NoEndpoint && missing.Found() && streak.Count == 0:
		// Another process, whose probe was due earlier, may have found that out.
		return missing
	}
	needed := p.Streak.Successes
	if step.Shorten {
		needed = 1
	}
	progress := fmt.Sprintf("%d of %d probes in a row have passed", streak.Count, needed)
	return cmp.Or(d.Memory.failure, api.Finding{Reason: api.Probing, Message: progress})
}

// lastFailure returns the failed probe that still explains a count of 0, if any. Only a new
// probe replaces a stored failure, because that may be another process's, and newer than ours.
func lastFailure(in Inputs, streak healthcounter.State) api.Finding {
	switch {
	case streak.Count > 0, streak.Phase == healthcounter.NoTarget:
		return api.Finding{}
	case streak.Counted:
		return in.Outcome.Failure
	case in.Stored.Reason.IsProbeFailure():
		return api.Finding{Reason: in.Stored.Reason, Message: withoutChecks(in.Stored.Message)}
	}
	return in.Memory.failure
}
