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
	// live is empty until the probes have settled it.
	live  string
	cause api.Finding
}

// LiveFailure is the failure that Verdict.LiveReason stands for, if this process saw it.
func (m Memory) LiveFailure() api.Finding { return m.monitor.cause }

func (m *monitor) observe(failure api.Finding, alreadyDown bool) {
	if !failure.Found() {
		m.failures, m.live, m.cause = 0, api.True, api.Finding{}
		return
	}
	m.failures++
	if m.failures >= failuresUntilDown || alreadyDown {
		m.live, m.cause = api.False, failure
	}
}

func (p Policy) monitor(in Inputs, d *Decision) {
	m := &d.Memory.monitor
	// A restart forgets the failures, but not what they led to.
	alreadyDown := m.live == "" && in.Stored.Live == api.False
	if in.Outcome != nil && m.probing {
		m.probing = false
		m.observe(in.Outcome.Failure, alreadyDown)
	}
	if !in.Now.Before(m.next) {
		target, missing := ChooseTarget(in.Plane, in.Service)
		switch {
		case m.next.IsZero(), m.probing:
		case missing.Found():
			m.observe(missing, alreadyDown)
		default:
			d.Probe, m.probing = &target, true
		}
		m.next = healthcounter.NextSlot(string(in.Plane.UID), p.MonitorInterval, in.Now)
	}
	d.requeueBy(m.next)
	if m.live != "" {
		d.Verdict.Live, d.Verdict.LiveReason = m.live, m.cause.Reason
	}
}

func (d *Decision) stopMonitor() {
	d.Memory.monitor = monitor{}
	d.Verdict.Live, d.Verdict.LiveReason = "", ""
}
