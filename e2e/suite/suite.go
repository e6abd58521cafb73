// Package suite is how an operator describes itself to everything that treats
// all operators alike: the demo, the fault suite, the fleet tests and the benchmarks.
package suite

import (
	"math/rand/v2"

	"fleetops.dev/e2e/cluster"
)

// Suite describes one operator.
type Suite struct {
	Operator string
	// CRDs are installed before the chart.
	CRDs []cluster.CRD
	// Values shorten the chart's intervals.
	Values string
	// DemoValues are laid over Values for the demo alone.
	DemoValues string
	// Demo applies the operator's examples, plays the controllers that are
	// missing here, and says what the operator did, as read back from the API
	// server. It fails if an outcome is missing. Servers that it starts last as
	// long as t. All five run at once on one cluster, each in its own namespaces.
	Demo func(t cluster.T, c *cluster.Cluster, say Say)
	// Try are kubectl commands that show something after Demo.
	Try []string

	// Scenarios and Fleet are for the controllers.
	Scenarios []Scenario
	// Fleet starts any servers that the fleet's objects point at, until t ends.
	Fleet func(t cluster.T, c *cluster.Cluster) Fleet

	// Offline is the subcommand that reads manifests, if there is one.
	Offline *Offline
}

// Say prints a line, or several, of the demo.
type Say func(format string, args ...any)

// Scenario is a short history that must end the same way under every fault.
// Each run has a new namespace and an operator that watches only that one.
type Scenario struct {
	Name string
	// Values are laid over the suite's.
	Values string
	// Compared are the kinds whose end state must match the clean run's. UIDs,
	// times, hashes, loopback ports and the namespace are masked. A
	// cluster-scoped object belongs to the run if its name holds the namespace.
	Compared []cluster.Kind
	// Steps starts any servers that the run needs, and returns its steps.
	Steps func(t cluster.T, c *cluster.Cluster, namespace string) []Step
}

// Step is one change to the cluster and what must come of it.
type Step struct {
	Name string
	Do   func(t cluster.T)
	// Settled asserts all that the operator owes after Do, down to its last
	// write. It is retried. The last step's is the scenario's stated end state.
	Settled func(t cluster.T)
	// Blind says that Do works, and the stated end state is still reached, even
	// if the operator never saw the step before. Such steps are also run together
	// while the operator is down, or while one of its watches is held back.
	Blind bool
}

// Fleet makes any number of units: an object of the main kind with all it needs.
// It must work with the chart's default values and with the suite's.
type Fleet struct {
	// Main is the kind that --watch-label-selector applies to.
	Main cluster.Kind
	// Create makes one unit, varied by its Rand, and returns its main object.
	// It is called from many goroutines, with or without an operator running.
	Create func(t cluster.T, unit Unit) cluster.Ref
	// Output is the kind that gets a unit's last write, one object for each unit.
	Output cluster.Kind
	// Converged says whether an Output object is a unit's, with its last write made.
	Converged func(output cluster.Object) bool
	// Change edits a converged unit, once, with one request. answered recognises
	// the Output object after the write that the operator owes for it.
	Change func(t cluster.T, main cluster.Ref) (answered func(output cluster.Object) bool)
	// AtRest says when a unit makes no more requests, if that is later than Converged.
	AtRest func(output cluster.Object) bool
}

// Unit is one member of a fleet.
type Unit struct {
	// Name is unique in the cluster.
	Name string
	// Namespace exists, and holds other units too.
	Namespace string
	// Labels go on the main object.
	Labels map[string]string
	Rand   *rand.Rand
}

// Offline describes a subcommand that reads manifests.
type Offline struct {
	Command string
	// Manifests returns about that many varied YAML documents, on which the command exits 0.
	Manifests func(random *rand.Rand, documents int) string
}
