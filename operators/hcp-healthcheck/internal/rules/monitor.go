package rules

import (
	"time"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/pkg/healthcounter"
)

const failuresUntilDown = 3

// monitor is what this process has seen of an API server since its streak passed.
type monitor struct {
	next     time.Time
	probing  bool
	failures int
	cause    api.Finding
}

// LiveFailure is the failure that Verdict.LiveReason stands for, if this process saw it.
func (m Memory) LiveFailure() api.Finding { return m.monitor.cause }

// observeLiveness is the only way in which a known liveness changes, so
// two processes that see different things do not undo each other's writes.
func (d *Decision) observeLiveness(failure api.Finding) {
	m := &d.Memory.monitor
	if !failure.Found() {
		m.failures, m.cause = 0, api.Finding{}
		d.Verdict.Live, d.Verdict.LiveReason = api.True, ""
		return
	}
	m.failures++
	// A restart forgets the failures, but not what they led to.
	if m.failures >= failuresUntilDown || d.Verdict.Live == api.False {
		m.cause = failure
		d.Verdict.Live, d.Verdict.LiveReason = api.False, failure.Reason
	}
}

func (p Policy) monitor(in Inputs, d *Decision) {
	m := &d.Memory.monitor
	if in.Outcome != nil && m.probing {
		m.probing = false
		d.observeLiveness(in.Outcome.Failure)
		d.noteExpiry(in.Outcome)
	}
	if !in.Now.Before(m.next) {
		target, missing := ChooseTarget(in.Plane, in.Service)
		switch {
		case m.next.IsZero(), m.probing:
		case missing.Found():
			d.observeLiveness(missing)
		default:
			d.Probe, m.probing = &target, true
		}
		m.next = healthcounter.NextSlot(string(in.Plane.UID), p.MonitorInterval, in.Now)
	}
	d.requeueBy(m.next)
}

// stopMonitor also drops what only monitoring keeps current.
func (d *Decision) stopMonitor() {
	d.Memory.monitor = monitor{}
	d.Verdict.Live, d.Verdict.LiveReason, d.Verdict.CertificateExpiryTime = "", "", ""
}
