// Package rules holds the operator's decisions. Observe gathers what is known about
// one ClusterDeployment, and Decide turns that into writes. Neither has a client.
package rules

import (
	"fleetops.dev/pkg/report"
)

// Outcome is where a ClusterDeployment stands once its plan is carried out.
// The three that are problems are also the reasons of their Events.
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
	// Writes are in the order that is safe to interrupt.
	Writes []Write
}
