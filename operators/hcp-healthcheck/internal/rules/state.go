// Package rules decides a control plane's verdict, and when and where to probe
// it. It has no client and no clock.
package rules

import (
	"time"

	corev1 "k8s.io/api/core/v1"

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
	// OwnCount keeps the count apart from route-monitor-operator's.
	OwnCount bool
}

// Inputs are all that is known about one control plane.
type Inputs struct {
	Now   time.Time
	Plane *api.HostedControlPlane
	// Service is nil if there is none.
	Service *corev1.Service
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
	// FailedChecks are the names that a BadStatus answer gave.
	FailedChecks string
	// CertificateExpiry is zero unless the handshake succeeded.
	CertificateExpiry time.Time
}

// Memory is carried from one decision to the next, and lost with the process.
type Memory struct {
	streak healthcounter.State
	// failure is the last probe's, while it explains why the streak stands at 0.
	failure api.Finding
	monitor monitor

	failedChecks, expiry repeated
}

// ProbingForStreak reports whether a probe of the streak is under way.
func (m Memory) ProbingForStreak() bool { return m.streak.Running() }

// Probing reports whether a probe is under way. If not, any running one is to be abandoned.
func (m Memory) Probing() bool { return m.streak.Running() || m.monitor.probing }

// Decision is what to do now.
type Decision struct {
	Verdict api.Verdict
	// Memory replaces the old one once Verdict is stored. Until then, deciding
	// again from the old one loses nothing and counts nothing twice.
	Memory Memory
	// Probe is set if one is to start.
	Probe *Target
	// RequeueAt is when to decide again even if nothing changes, or zero.
	RequeueAt time.Time
}

func (d *Decision) requeueBy(deadline time.Time) {
	if d.RequeueAt.IsZero() || deadline.Before(d.RequeueAt) {
		d.RequeueAt = deadline
	}
}
