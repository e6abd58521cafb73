package submit

import (
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/strategy"
	"fleetops.dev/pkg/annotation"
)

// summaryField holds the Summary of a trimmed object, as JSON text.
const summaryField = "summary"

// Summary is all that the cache keeps of a resource, beside its identity.
type Summary struct {
	Owner api.OwnerName `json:",omitzero"`
	// OwnerUID is empty unless we submitted the resource.
	OwnerUID     types.UID `json:",omitzero"`
	ScalingGroup string    `json:",omitzero"`
	Run, Attempt int32

	Finalizers []string       `json:",omitzero"`
	Deleting   bool           `json:",omitzero"`
	Outcome    engine.Outcome `json:",omitzero"`
	Message    string         `json:",omitzero"`
	// RuleVersion is the apiVersion in which the outcome has to be read.
	RuleVersion string `json:",omitzero"`
}

// summarizeMetadata leaves out the outcome.
func summarizeMetadata(object metav1.Object) Summary {
	summary := Summary{
		Owner: api.OwnerNameOf(object), OwnerUID: types.UID(annotation.UpgradeOwnerUID.Get(object)),
		Run: number(annotation.UpgradeRun.Get(object)), Attempt: number(annotation.UpgradeAttempt.Get(object)),
		Finalizers: object.GetFinalizers(), Deleting: object.GetDeletionTimestamp() != nil,
	}
	if annotation.UpgradeManagedBy.Get(object) == annotation.InstanceManager {
		summary.ScalingGroup = annotation.UpgradeScope.Get(object)
	}
	return summary
}

// summarize judges a whole object: ours by the rule that it carries, and instance-manager's by upstreamRule.
func summarize(object *unstructured.Unstructured, resource schema.GroupResource, upstreamRule api.OutcomeRule) Summary {
	summary, rule := summarizeMetadata(object), upstreamRule
	if !summary.upstream() {
		rule = api.OutcomeRuleOf(object)
	}
	object.SetManagedFields(nil)
	summary.Outcome, summary.RuleVersion = strategy.Judge(rule, resource, object.Object), rule.APIVersion
	if summary.Outcome == engine.Failure {
		summary.Message = strategy.Message(object.Object)
	}
	return summary
}

// trim judges an object as it arrives, so that its body need not be kept.
func trim(object *unstructured.Unstructured, resource schema.GroupResource) {
	// The API server gives every object a creation time, so one without has been trimmed already.
	if _, whole, _ := unstructured.NestedFieldNoCopy(object.Object, "metadata", "creationTimestamp"); !whole {
		return
	}
	trimmed := unstructured.Unstructured{Object: map[string]any{"apiVersion": object.GetAPIVersion(), "kind": object.GetKind()}}
	trimmed.SetNamespace(object.GetNamespace())
	trimmed.SetName(object.GetName())
	trimmed.SetUID(object.GetUID())
	trimmed.SetResourceVersion(object.GetResourceVersion())
	if summary := summarize(object, resource, api.OutcomeRule{}); summary.relevant() {
		text, _ := json.Marshal(summary) // Its strings came from JSON.
		trimmed.Object[summaryField] = string(text)
	}
	object.Object = trimmed.Object
}

func summaryText(trimmed client.Object) string {
	text, _ := trimmed.(*unstructured.Unstructured).Object[summaryField].(string)
	return text
}

// summaryOf returns the zero value for an object that concerns no owner.
func summaryOf(trimmed client.Object) (summary Summary) {
	if text := summaryText(trimmed); text != "" {
		_ = json.Unmarshal([]byte(text), &summary) // trim wrote it.
	}
	return summary
}

func (s Summary) relevant() bool { return s.OwnerUID != "" || s.ScalingGroup != "" || s.held() }

func (s Summary) held() bool { return slices.Contains(s.Finalizers, engine.Finalizer) }

// upstream reports whether instance-manager submitted the resource.
func (s Summary) upstream() bool { return s.OwnerUID == "" && s.ScalingGroup != "" }

// judgedIn reports whether the status path was written for the version in which the object was read.
func (s Summary) judgedIn(apiVersion string) bool {
	return s.RuleVersion == "" || s.RuleVersion == apiVersion
}

// IndexValues returns what ties a resource to owners. It shares a value with the IndexValues of each.
func (s Summary) IndexValues() []string { return IndexValues(s.Owner, s.OwnerUID, s.ScalingGroup) }

// IndexValues returns what ties an owner to resources. Any part may be empty.
func IndexValues(name api.OwnerName, uid types.UID, scalingGroup string) (values []string) {
	if name != (api.OwnerName{}) {
		values = append(values, "name/"+name.String())
	}
	if uid != "" {
		values = append(values, "uid/"+string(uid))
	}
	if scalingGroup != "" {
		values = append(values, "scalingGroup/"+scalingGroup)
	}
	return values
}

// number is 0 for text that is not a count.
func number(text string) int32 {
	count, err := strconv.ParseUint(text, 10, 30)
	if err != nil {
		return 0
	}
	return int32(count)
}
