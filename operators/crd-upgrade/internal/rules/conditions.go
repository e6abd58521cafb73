package rules

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/pkg/report"
)

// TriggerStatus returns the status for an owner's record, which may be nil, and for what keeps the trigger from acting.
func TriggerStatus(trigger *api.UpgradeTrigger, owner engine.Owner, fault report.Problem) api.TriggerStatus {
	status := api.TriggerStatus{ObservedGeneration: trigger.Generation, Conditions: slices.Clone(trigger.Status.Conditions)}
	if owner.Record != nil {
		status.Record = *owner.Record
	}
	ready := metav1.Condition{Type: ConditionReady, ObservedGeneration: trigger.Generation, Status: metav1.ConditionTrue}
	switch {
	case fault != report.Problem{}:
		ready.Status, ready.Reason, ready.Message = metav1.ConditionFalse, fault.Reason, fault.Message
	case trigger.Spec.Suspend:
		ready.Reason, ready.Message = "Suspended", "a new revision waits until spec.suspend is false"
	default:
		ready.Reason, ready.Message = "Watching", "each new revision starts one run"
	}
	meta.SetStatusCondition(&status.Conditions, ready)
	succeeded := succeededCondition(owner)
	succeeded.Type, succeeded.ObservedGeneration = ConditionSucceeded, trigger.Generation
	meta.SetStatusCondition(&status.Conditions, succeeded)
	return status
}

func succeededCondition(owner engine.Owner) metav1.Condition {
	record := owner.Record
	switch {
	case record == nil || owner.Revision.Value == "":
		return metav1.Condition{Status: metav1.ConditionUnknown, Reason: ReasonNoRevision, Message: "the current revision is not known"}
	case owner.Due() || record.Source != owner.Source:
		return metav1.Condition{Status: metav1.ConditionFalse, Reason: "NotStarted", Message: fmt.Sprintf("revision %s has not started", owner.Revision.Value)}
	}
	condition := metav1.Condition{Status: metav1.ConditionFalse, Reason: string(record.Phase), Message: fmt.Sprintf("revision %s: %s", record.Revision, record.Reason)}
	if record.Phase == api.Succeeded {
		condition.Status = metav1.ConditionTrue
	}
	return condition
}
