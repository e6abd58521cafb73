package rules

import "fleetops.dev/operators/hcp-healthcheck/internal/api"

// unprobedMessage marks a verdict in which version 0.1.0 let age replace the streak, with or without a good probe.
const unprobedMessage = "The control plane is older than --skip-age, so it needs no streak of good probes"

// isUnproven reports whether a verdict is ready by age alone, with no sign that the API server answers.
func isUnproven(verdict api.Verdict) bool {
	return verdict.Reason == api.AssumedByAge && verdict.Message == unprobedMessage && verdict.Count == 0 && verdict.Live != api.True
}

// carriedCount is the count to go on from. It differs from the stored one
// only when that was kept under other rules, and a passed streak stays passed.
func (p Policy) carriedCount(stored api.Verdict) int {
	leavingSharedKey := p.OwnCount && !stored.OwnCount
	switch reason := stored.Reason; {
	case isUnproven(stored):
		return 0
	case reason == api.AssumedByAge && (leavingSharedKey || stored.Message == unprobedMessage):
		return max(stored.Count, 1)
	case !leavingSharedKey:
		return stored.Count
	case reason == api.ProbesPassed:
		return max(stored.Count, p.Streak.Successes)
	case reason == "", reason == api.Probing, reason == api.NoEndpoint, reason.IsProbeFailure():
		// Part of it may be route-monitor-operator's, whose probes are not spaced.
		return 0
	}
	return stored.Count
}
