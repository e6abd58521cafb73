package rules

import (
	"cmp"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"fleetops.dev/operators/vmc-status/internal/api"
)

const connectionProbe = clusterv1.ClusterRemoteConnectionProbeCondition

// reason is the first word of a False Resolved condition's message.
type reason string

const (
	invalidRef           reason = "InvalidRef"
	capiNotInstalled     reason = "CAPINotInstalled"
	readFailed           reason = "ReadFailed"
	clusterNotFound      reason = "ClusterNotFound"
	classNotFound        reason = "ClassNotFound"
	controlPlaneNotFound reason = "ControlPlaneNotFound"
	versionNotReported   reason = "VersionNotReported"
)

var precedence = []reason{invalidRef, capiNotInstalled, readFailed, clusterNotFound, classNotFound, controlPlaneNotFound, versionNotReported}

// versionProbe names the one input that is not listed.
const versionProbe = "version probe"

type problem struct {
	why    reason
	detail string
}

// ReasonOf returns the reason in a Resolved condition, or "" if it has none.
func ReasonOf(resolved api.Condition) string {
	if first, _, _ := strings.Cut(resolved.Message, ":"); slices.Contains(precedence, reason(first)) {
		return first
	}
	return ""
}

func (d *decider) report(why reason, detail string) {
	d.problems = append(d.problems, problem{why, detail})
}

// keepFor notes that some field stays as it is, because what is Failed or Awaited.
func (d *decider) keepFor(outcome Outcome, what, failure string) {
	if outcome == Awaited {
		d.awaiting, d.Listing = true, d.Listing || what != versionProbe
	} else {
		d.report(readFailed, what+": "+failure)
	}
}

func (d *decider) setResolved() {
	switch {
	case d.awaiting:
		// Any verdict now might be taken back in a moment, and at each restart.
	case len(d.problems) == 0:
		d.setCondition(api.Resolved, metav1.ConditionTrue, "Every source of this status was read")
	default:
		first := slices.MinFunc(d.problems, func(a, b problem) int {
			return cmp.Compare(slices.Index(precedence, a.why), slices.Index(precedence, b.why))
		})
		d.setCondition(api.Resolved, metav1.ConditionFalse, string(first.why)+": "+first.detail)
	}
}

// setReachable takes the status of Cluster API's own probe, or "" if there is none.
func (d *decider) setReachable(connection metav1.ConditionStatus) {
	switch {
	case d.agentIsAlive():
		d.setCondition(api.Reachable, metav1.ConditionTrue, "The agent's heartbeat is fresh")
	case connection != "":
		d.setCondition(api.Reachable, connection, "The Cluster's "+connectionProbe+" condition is "+string(connection))
	case d.Status.Heartbeat != nil:
		d.setCondition(api.Reachable, metav1.ConditionFalse, "The agent's heartbeat has expired")
	default:
		d.setCondition(api.Reachable, metav1.ConditionUnknown, "There is no agent heartbeat and no "+connectionProbe+" condition")
	}
}

// setCondition leaves exactly one condition of the type, where the first one was.
func (d *decider) setCondition(conditionType string, status metav1.ConditionStatus, message string) {
	next := api.Condition{Type: conditionType, Status: status, Message: message}
	if last := d.Status.Condition(conditionType); last.Status == status && last.LastTransitionTime != "" {
		next.LastTransitionTime = last.LastTransitionTime
	} else {
		next.LastTransitionTime = d.in.Now.UTC().Format(time.RFC3339)
	}

	sameType := func(condition api.Condition) bool { return condition.Type == conditionType }
	place := slices.IndexFunc(d.Status.Conditions, sameType)
	if place < 0 {
		place = len(d.Status.Conditions)
	}
	d.Status.Conditions = slices.Insert(slices.DeleteFunc(d.Status.Conditions, sameType), place, next)
}
