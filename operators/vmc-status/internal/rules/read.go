// Package rules decides what a VMC's status should be, and which VMCs discovery
// makes and deletes. It sends no request and reads no clock.
package rules

import (
	"k8s.io/apimachinery/pkg/types"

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

// Sources are the inputs besides the VMC. They answer from memory, and each is
// asked only if its answer matters, which keeps needless probes from starting.
type Sources interface {
	Cluster(types.NamespacedName) Read[*api.Cluster]
	Class(types.NamespacedName) Read[*api.ClusterClass]
	ControlPlane(*api.Cluster) Read[*api.ControlPlane]
	ProbedVersion(*api.Cluster) Read[string]
}
