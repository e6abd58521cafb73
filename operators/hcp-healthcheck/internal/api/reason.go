package api

import "slices"

// Reason says why a control plane is ready or not.
type Reason string

// The reasons of a ready control plane.
const (
	ProbesPassed Reason = "ProbesPassed"
	AssumedByAge Reason = "AssumedByAge"
	Skipped      Reason = "Skipped"
)

// The reasons of one that is not ready.
const (
	Deleting           Reason = "Deleting"
	NotAvailable       Reason = "NotAvailable"
	NoEndpoint         Reason = "NoEndpoint"
	Probing            Reason = "Probing"
	Timeout            Reason = "Timeout"
	TLSError           Reason = "TLSError"
	BadStatus          Reason = "BadStatus"
	Unreachable        Reason = "Unreachable"
	VpcEndpointPending Reason = "VpcEndpointPending"
	VpcEndpointFailed  Reason = "VpcEndpointFailed"
	VpcEndpointUnknown Reason = "VpcEndpointUnknown"
)

// ProbeFailures are the ways in which a probe fails.
var ProbeFailures = []Reason{Timeout, TLSError, BadStatus, Unreachable}

// IsReady reports whether the reason is a ready control plane's.
func (r Reason) IsReady() bool { return r == ProbesPassed || r == AssumedByAge || r == Skipped }

// IsProbeFailure reports whether the reason is a failed probe's.
func (r Reason) IsProbeFailure() bool { return slices.Contains(ProbeFailures, r) }

// IsAboutVpcEndpoint reports whether the reason is a VpcEndpoint's.
func (r Reason) IsAboutVpcEndpoint() bool {
	return r == VpcEndpointPending || r == VpcEndpointFailed || r == VpcEndpointUnknown
}

// IsAlarming reports whether the reason deserves a Warning.
func (r Reason) IsAlarming() bool {
	return r.IsProbeFailure() || r == VpcEndpointFailed || r == VpcEndpointUnknown
}

// Finding is a reason and its explanation. The zero value is none.
type Finding struct {
	Reason  Reason
	Message string
}

// Found reports whether there is a finding.
func (f Finding) Found() bool { return f.Reason != "" }
