package controller

import (
	"cmp"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/operators/hcp-healthcheck/internal/rules"
	"fleetops.dev/pkg/report"
)

// The reasons of Events about a control plane that can have no verdict.
const (
	unreadable        = "Unreadable"
	verdictConflict   = "VerdictConflict"
	verdictNotWritten = "VerdictNotWritten"
)

// report exports a stored verdict, and sends an Event for what is new in it. It
// compares with the last report, because a write may land and still seem to fail.
func (r *Reconciler) report(plane *api.HostedControlPlane, s *state, decision rules.Decision) {
	before, verdict := s.lastReported, decision.Verdict
	s.lastReported = &verdict
	r.metrics.publish(client.ObjectKeyFromObject(plane), verdict)

	newChecks := verdict.FailedChecks != "" && verdict.FailedChecks != before.FailedChecks
	switch {
	case verdict.Reason == before.Reason && (verdict.Reason != api.BadStatus || !newChecks):
	case verdict.Reason.IsAlarming():
		r.events.Warning(plane, string(verdict.Reason), verdict.Message)
	default:
		r.events.Normal(plane, string(verdict.Reason), verdict.Message)
	}
	switch {
	case verdict.Live == before.Live && verdict.LiveReason == before.LiveReason && !newChecks:
	case verdict.Live == api.True:
		r.events.Normal(plane, "Live", "The API server answers")
	case verdict.Live == api.False:
		cause := cmp.Or(decision.Memory.LiveFailure().Message, "the API server does not answer")
		r.events.Warning(plane, "NotLive", string(verdict.LiveReason)+": "+rules.WithChecks(cause, verdict.FailedChecks))
	}
}

// giveUp leaves a control plane alone until something about it changes.
func (r *Reconciler) giveUp(plane *api.HostedControlPlane, problems ...report.Problem) {
	key := client.ObjectKeyFromObject(plane)
	r.forget(key)
	r.metrics.publish(key, api.Verdict{})
	r.events.Standing(plane, problems...)
}
