package rules

import (
	"time"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/pkg/healthcounter"
)

const failuresToDie = 3

// monitor is what this process has seen of an API server since its streak passed.
type monitor struct {
	next     time.Time
	failures int
	// live is empty until the probes have settled it.
	live  string
	cause api.Finding
}

// DeathCause is the failure that Verdict.LiveReason stands for, if this process saw it.
func (m Memory) DeathCause() api.Finding { return m.monitor.cause }

func (m *monitor) observe(failure api.Finding, alreadyDead bool) {
	if !failure.Found() {
		m.failures, m.live, m.cause = 0, api.True, api.Finding{}
		return
	}
	if m.failures++; m.failures >= failuresToDie || alreadyDead {
		m.live, m.cause = api.False, failure
	}
}

func (p Policy) monitor(in Inputs, d *Decision) {
	m := &d.Memory.monitor
	// A restart forgets the failures, but not what they led to.
	alreadyDead := m.live == "" && in.Stored.Live == api.False
	if in.Outcome != nil && in.Memory.Awaited == MonitorProbe {
		m.observe(in.Outcome.Failure, alreadyDead)
	}
	if !in.Now.Before(m.next) {
		if !m.next.IsZero() && d.Memory.Awaited == NoProbe {
			if missing := d.start(MonitorProbe, in); missing.Found() {
				m.observe(missing, alreadyDead)
			}
		}
		m.next = healthcounter.NextSlot(string(in.Plane.UID), p.MonitorInterval, in.Now)
	}
	d.wakeBy(m.next)
	if m.live != "" {
		d.Verdict.Live, d.Verdict.LiveReason = m.live, m.cause.Reason
	}
}

func (d *Decision) stopMonitor() {
	d.Memory.abandon(MonitorProbe)
	d.Memory.monitor = monitor{}
	d.Verdict.Live, d.Verdict.LiveReason = "", ""
}
