package annotation

import (
	"errors"
	"strconv"
)

// Keys on hcp-healthcheck's verdict.
const (
	// SuccessfulHealthchecks is the streak. route-monitor-operator uses the same key.
	SuccessfulHealthchecks Counter = "routemonitor.managed.openshift.io/successful-healthchecks"
	// SuccessfulProbes takes its place where route-monitor-operator is installed.
	SuccessfulProbes Counter = "fleetops.dev/successful-probes"
	// Leaseless marks the verdicts of an operator that runs without leader election.
	Leaseless Key = "fleetops.dev/leaseless"
	// OwnerUID is the UID of the control plane that the verdict is about.
	OwnerUID Key = "fleetops.dev/owner-uid"
	// VerdictReady repeats the verdict's answer, for selectors.
	VerdictReady Label = "fleetops.dev/ready"
	// VerdictLive repeats whether the API server answers, while that is known.
	VerdictLive Label = "fleetops.dev/live"
)

// Counter is the key of an annotation that holds a count.
type Counter string

// Get returns the count. Anything but a positive integer is 0, and one that is
// too large for an int is the largest int.
func (c Counter) Get(object Annotated) int {
	count, err := strconv.Atoi(Key(c).Get(object))
	if errors.Is(err, strconv.ErrSyntax) {
		return 0
	}
	return max(count, 0)
}

// Set stores the count in annotations.
func (c Counter) Set(annotations map[string]string, count int) {
	annotations[string(c)] = strconv.Itoa(count)
}
