package annotation

import (
	"errors"
	"strconv"
)

// Keys on hcp-healthcheck's verdict.
const (
	// SuccessfulHealthchecks is the streak. route-monitor-operator uses the same key.
	SuccessfulHealthchecks Counter = "routemonitor.managed.openshift.io/successful-healthchecks"
	// OwnerUID is the UID of the control plane that the verdict is about.
	OwnerUID Key = "fleetops.dev/owner-uid"
	// VerdictReady repeats the verdict's answer, for selectors.
	VerdictReady Label = "fleetops.dev/ready"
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
