// Package rules decides a control plane's verdict, and when and where to probe
// it. It has no client and no clock.
package rules

import (
	"time"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/pkg/healthcounter"
)

// Policy is the same for the whole fleet.
type Policy struct {
	Streak healthcounter.Policy
	// SkipAge, MonitorInterval and VpcEndpointName are off when zero.
	SkipAge         time.Duration
	MonitorInterval time.Duration
	VpcEndpointName string
	SkipChecks      bool
}

// Inputs are all that is known about one control plane.
type Inputs struct {
	Now   time.Time
	Plane *api.ControlPlane
	// Service is nil if there is none.
	Service *api.Service
	VPC     VPC
	// Stored is empty if the control plane has no verdict of its own.
	Stored api.Verdict
	Memory Memory
	// Outcome is set once the probe that Memory waits for has ended.
	Outcome *Outcome
}

// Outcome is how a probe ended.
type Outcome struct {
	Started, Ended time.Time
	// Failure is empty for a good probe.
	Failure api.Finding
}

// Purpose is what a probe is for.
type Purpose uint8

// The purposes of a probe.
const (
	NoProbe Purpose = iota
	StreakProbe
	MonitorProbe
)

// Memory is carried from one decision to the next, and lost with the process.
type Memory struct {
	// Awaited is the probe under way. Any other is to be abandoned.
	Awaited Purpose

	resumed   bool
	count     int
	lastStart time.Time
	// failure is the last streak probe's.
	failure api.Finding
	monitor monitor
}

// Decision is what to do now.
type Decision struct {
	Verdict api.Verdict
	// Memory replaces the old one once Verdict is stored. Until then, deciding
	// again from the old one loses nothing and counts nothing twice.
	Memory Memory
	// Probe is set if one is to start.
	Probe *Target
	// Wake is when to decide again even if nothing changes, or zero.
	Wake time.Time
}

func (d *Decision) wakeBy(deadline time.Time) {
	if d.Wake.IsZero() || deadline.Before(d.Wake) {
		d.Wake = deadline
	}
}

// start asks for a probe, or returns why there can be none.
func (d *Decision) start(purpose Purpose, in Inputs) (missing api.Finding) {
	target, missing := ChooseTarget(in.Plane, in.Service)
	if !missing.Found() {
		d.Probe, d.Memory.Awaited = &target, purpose
	}
	return missing
}

// abandon gives up on the awaited probe if it is for that purpose.
func (m *Memory) abandon(purpose Purpose) {
	if m.Awaited == purpose {
		m.Awaited = NoProbe
	}
}
