// Package rules decides what a VMC's status should be, and which VMCs discovery
// makes and deletes. It sends no request and reads no clock.
package rules

import (
	"time"

	"fleetops.dev/operators/vmc-status/internal/api"
)

// Outcome is how a read ended.
type Outcome int

// The zero Outcome is that of an object which does not exist.
const (
	NotFound Outcome = iota
	Found
	// NotServed means that the cluster has no such kind.
	NotServed
	// Failed means that nothing is known, and that the user should hear why.
	Failed
	// Awaited means that nothing is known yet, and that this is no fault.
	Awaited
)

// Read is what is known of one input.
type Read[T any] struct {
	Outcome Outcome
	// Value is set if Outcome is Found.
	Value T
	// Failure is set if Outcome is Failed. It goes into a condition, so it is
	// the same text for as long as the cause is the same.
	Failure string
}

func (r Read[T]) unknown() bool { return r.Outcome == Failed || r.Outcome == Awaited }

// Inputs are what is known besides the VMC. One that the VMC or its Cluster does not name is left empty.
type Inputs struct {
	Cluster      Read[*api.Cluster]
	Class        Read[*api.ClusterClass]
	ControlPlane Read[*api.ControlPlane]
	// Probe is the version that the cluster itself gave. It is Awaited if the last answer is too old.
	Probe Read[string]
	Now   time.Time
}
