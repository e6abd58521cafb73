package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/fieldpath"
	"fleetops.dev/operators/crd-upgrade/internal/sandbox"
	"fleetops.dev/operators/crd-upgrade/internal/strategy"
	"fleetops.dev/pkg/report"
)

const (
	// ConditionReady is true while a trigger is valid and its source has a revision.
	ConditionReady = "Ready"
	// ConditionSucceeded is true once the current revision has run well, and no other run is due.
	ConditionSucceeded = "Succeeded"

	// maxRevisionBytes bounds the JSON of the mappings and lists in a revision, which a path can repeat many times.
	maxRevisionBytes = 4 << 20
)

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
	view.Source = "spec-" + engine.Hash(spec.Source.APIVersion, spec.Source.Kind, spec.Source.RevisionPath)
	if view.Record != nil && writtenByFirstRelease(trigger) {
		view.Record.Source = view.Source
	}
	if spec.Timeout != nil {
		view.Timeout = spec.Timeout.Duration
	}
	view.Invalid = triggerFault(trigger, view)
	if spec.Suspend {
		view.Hold = cmp.Or(view.Hold, "the trigger is suspended")
	}
	return view
}

// writtenByFirstRelease reports whether 0.1.0 wrote the status, for this very spec.
// Its hash of the source took in the name and the UID, and so cannot be compared.
func writtenByFirstRelease(trigger *api.UpgradeTrigger) bool {
	status := trigger.Status
	return status.ObservedGeneration == trigger.Generation &&
		meta.IsStatusConditionTrue(status.Conditions, ConditionReady) && meta.FindStatusCondition(status.Conditions, ConditionSucceeded) == nil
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
		v.Warning = report.Problem{Reason: ReasonNoRevision, Message: fmt.Sprintf("spec.source: %s %q has no value at %s, or too many", named.Kind, named.Name, named.RevisionPath)}
		return v
	}
	// This is the hash of release 0.1.0.
	if v.Record != nil && v.Record.Source == engine.Hash(named.APIVersion, named.Kind, named.Name, named.RevisionPath, string(source.GetUID())) {
		v.Record.Source = v.Source
	}
	v = v.WithRevision(trigger, revision)
	v.Strategy.Data = func() (sandbox.Fields, error) {
		return sandbox.Fields{"Source": source.Object, "Revision": revision}, nil
	}
	return v
}

// WithRevision is WithSource for a source that was read earlier. Unless the result
// is Validated, it cannot be rendered, and the source has to be read again.
func (v View) WithRevision(trigger *api.UpgradeTrigger, revision string) View {
	v.Revision = engine.Revision{Value: Recorded(revision), ID: engine.Hash(Recorded(revision))}
	v.Strategy.ID = v.Revision.ID
	v.Validated = revision != "" && SpecValidated(trigger) && v.Record.Source == v.Source && !v.Due()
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

func joinValues(values []any) string {
	var texts []string
	encoded := 0
	for _, value := range values {
		text := fieldpath.Text(value)
		if text != value {
			encoded += len(text)
		}
		if encoded > maxRevisionBytes {
			return ""
		}
		if text != "" && (text == value || text != "{}" && text != "[]") {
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
	case spec.Timeout != nil && view.Timeout <= 0:
		return "spec.timeout must be above 0"
	case view.MaxRetries < -1:
		return "spec.maxRetries must be -1 or more"
	default:
		return ""
	}
}
