package rules

import (
	"cmp"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/operators/vmc-status/internal/api"
)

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

// keepConditions leaves them as they are, and makes any that is missing Unknown.
func (d *decider) keepConditions(message string, conditionTypes ...string) {
	for _, conditionType := range conditionTypes {
		if d.Status.Condition(conditionType).Type == "" {
			d.setCondition(conditionType, metav1.ConditionUnknown, message)
		}
	}
}

// setCondition leaves exactly one condition of the type, where the first one was.
func (d *decider) setCondition(conditionType string, status metav1.ConditionStatus, message string) {
	next := api.Condition{Type: conditionType, Status: status, Message: api.OneLine(message)}
	if last := d.Status.Condition(conditionType); last.Status == status && last.LastTransitionTime != "" {
		next.LastTransitionTime = last.LastTransitionTime
	} else {
		next.LastTransitionTime = d.in.Now.UTC().Format(time.RFC3339)
	}

	sameType := func(condition api.Condition) bool { return condition.Type == conditionType }
	place := slices.IndexFunc(d.Status.Conditions, sameType)
	if place < 0 {
		// Ours have one order, whichever was known first.
		later := api.ConditionTypes[slices.Index(api.ConditionTypes, conditionType):]
		place = slices.IndexFunc(d.Status.Conditions, func(condition api.Condition) bool { return slices.Contains(later, condition.Type) })
	}
	if place < 0 {
		place = len(d.Status.Conditions)
	}
	d.Status.Conditions = slices.Insert(slices.DeleteFunc(d.Status.Conditions, sameType), place, next)
}
