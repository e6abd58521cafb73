// Package rules holds the operator's decisions. Observe gathers what is known about
// one ClusterDeployment, and Decide turns that into writes. Neither has a client.
package rules

import (
	"fleetops.dev/pkg/report"
)

// Outcome is where a ClusterDeployment stands once its plan is carried out.
// Those that are problems are also the reasons of their Events.
type Outcome string

// The outcomes.
const (
	Current        Outcome = "Current"
	InstallStarted Outcome = "InstallStarted"
	Waiting        Outcome = "Waiting"
	Paused         Outcome = "Paused"
	Deleting       Outcome = "Deleting"
	InstallRisk    Outcome = "InstallRisk"
	InvalidSpec    Outcome = "InvalidSpec"
	Conflict       Outcome = "Conflict"
	// Failed means that a request has failed, and will be repeated.
	Failed Outcome = "Failed"
)

// Problem returns one that has the outcome as its reason.
func (o Outcome) Problem(message string) report.Problem {
	return report.Problem{Reason: string(o), Message: message}
}

// Plan is what to do about one ClusterDeployment.
type Plan struct {
	Outcome  Outcome
	Problems []report.Problem
	// Why explains Waiting, Paused and Deleting.
	Why string
	// Ignored names the parts of registries.conf that have no effect.
	Ignored []string
	// Resolve is a tag whose digest the plan depends on. The caller supplies it as Inputs.Resolution, and decides again.
	Resolve string
	// Writes are in the order that is safe to interrupt.
	Writes []Write
}
