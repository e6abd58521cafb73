package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/fieldpath"
	"fleetops.dev/operators/crd-upgrade/internal/sandbox"
	"fleetops.dev/operators/crd-upgrade/internal/strategy"
	"fleetops.dev/pkg/report"
)

// ConditionReady is true while a trigger is valid and its source has a revision.
const ConditionReady = "Ready"

// SourceKind is the kind that a trigger watches.
func SourceKind(trigger *api.UpgradeTrigger) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(trigger.Spec.Source.APIVersion, trigger.Spec.Source.Kind)
}

// ViewTrigger reads a trigger as if it had no revision. WithSource adds that.
func ViewTrigger(trigger *api.UpgradeTrigger) View {
	spec := trigger.Spec
	view := newView(api.UpgradeTriggerKind, &trigger.ObjectMeta, spec.ConcurrencyPolicy, spec.MaxRetries)
	view.Record = trigger.Status.For(trigger.UID)
	view.Strategy.Field, view.Strategy.Template = "spec.template", spec.Template
	view.Strategy.Hint = "a trigger's template sees .Source, by its JSON keys, and .Revision"
	view.Strategy.Rule = api.OutcomeRule{Path: spec.StatusPath, Success: spec.SuccessValues, Failure: spec.FailureValues}
	view.Invalid = triggerFault(trigger, view)
	if spec.Suspend {
		view.Hold = cmp.Or(view.Hold, "the trigger is suspended")
	}
	return view
}

// WithSource returns the view of a valid trigger, given its source or nil.
func (v View) WithSource(trigger *api.UpgradeTrigger, source *unstructured.Unstructured) View {
	named := trigger.Spec.Source
	if source == nil {
		v.Warning = report.Problem{Reason: ReasonNoRevision, Message: fmt.Sprintf("spec.source: there is no %s %q", named.Kind, named.Name)}
		return v
	}
	revision := RevisionAt(source.Object, named.RevisionPath)
	if revision == "" {
		v.Warning = report.Problem{Reason: ReasonNoRevision, Message: fmt.Sprintf("spec.source: %s %q has no value at %s", named.Kind, named.Name, named.RevisionPath)}
		return v
	}
	v = v.WithRevision(trigger, revision)
	v.Source = engine.Hash(named.APIVersion, named.Kind, named.Name, named.RevisionPath, string(source.GetUID()))
	v.Strategy.Data = func() (sandbox.Fields, error) {
		return sandbox.Fields{"Source": source.Object, "Revision": revision}, nil
	}
	v.Validated = v.Validated && v.Record.Source == v.Source
	return v
}

// WithRevision is WithSource for a source that was read earlier. Unless the result
// is Validated, it cannot be rendered, and the source has to be read again.
func (v View) WithRevision(trigger *api.UpgradeTrigger, revision string) View {
	v.Revision = engine.Revision{Value: Recorded(revision), ID: engine.Hash(Recorded(revision))}
	v.Strategy.ID, v.Source = v.Revision.ID, trigger.Status.Source
	v.Validated = revision != "" && SpecValidated(trigger) && !v.Due()
	return v
}

// RevisionAt returns the revision at a path of a source, or "" if there is none.
func RevisionAt(source map[string]any, revisionPath string) string {
	path, err := fieldpath.Parse(revisionPath)
	if err != nil {
		return ""
	}
	return joinValues(path.Find(source))
}

// SpecValidated reports whether this spec was found to be valid, and no attempt is waiting to be made.
func SpecValidated(trigger *api.UpgradeTrigger) bool {
	status := trigger.Status
	return status.For(trigger.UID) != nil && status.Phase != api.Pending && status.Phase != api.Retrying &&
		status.ObservedGeneration == trigger.Generation && meta.IsStatusConditionTrue(status.Conditions, ConditionReady)
}

// TriggerStatus returns the status for a record, which may be nil, and for what keeps the trigger from acting.
func TriggerStatus(trigger *api.UpgradeTrigger, record *api.Record, fault report.Problem) api.TriggerStatus {
	status := api.TriggerStatus{ObservedGeneration: trigger.Generation, Conditions: slices.Clone(trigger.Status.Conditions)}
	if record != nil {
		status.Record = *record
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
	return status
}

func joinValues(values []any) string {
	var texts []string
	for _, value := range values {
		if text := fieldpath.Text(value); text != "" && (text == value || text != "{}" && text != "[]") {
			texts = append(texts, text)
		}
	}
	slices.Sort(texts)
	return strings.Join(slices.Compact(texts), "+")
}

// triggerFault repeats the CRD's validation, which files on disk have not been through.
func triggerFault(trigger *api.UpgradeTrigger, view View) string {
	spec := trigger.Spec
	absent := missing("spec.", required{"source.apiVersion", spec.Source.APIVersion}, required{"source.kind", spec.Source.Kind},
		required{"source.name", spec.Source.Name}, required{"source.revisionPath", spec.Source.RevisionPath},
		required{"template", spec.Template}, required{"statusPath", spec.StatusPath},
		required{"successValues", strings.Join(spec.SuccessValues, "")}, required{"failureValues", strings.Join(spec.FailureValues, "")},
		required{"serviceAccountName", spec.ServiceAccountName})
	_, revisionPathErr := fieldpath.Parse(spec.Source.RevisionPath)
	_, statusPathErr := fieldpath.Parse(spec.StatusPath)
	switch {
	case absent != "":
		return absent
	case SourceKind(trigger).GroupKind() == schema.GroupKind{Kind: "Secret"}:
		return "spec.source: a Secret cannot be a source"
	case revisionPathErr != nil:
		return "spec.source.revisionPath: " + revisionPathErr.Error()
	case statusPathErr != nil:
		return "spec.statusPath: " + statusPathErr.Error()
	case strategy.Ambiguous(view.Strategy.Rule):
		return "spec.successValues and spec.failureValues must have no value in common"
	case view.MaxRetries < -1:
		return "spec.maxRetries must be -1 or more"
	default:
		return ""
	}
}
