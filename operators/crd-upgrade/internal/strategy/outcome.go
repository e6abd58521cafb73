package strategy

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/fieldpath"
	"fleetops.dev/pkg/report"
)

var argoWorkflows = schema.GroupResource{Group: "argoproj.io", Resource: "workflows"}

// maxMessageBytes leaves room in a reason for the rest.
const maxMessageBytes = 300

// Judge says how an object of that resource has ended.
func Judge(rule api.OutcomeRule, resource schema.GroupResource, object map[string]any) engine.Outcome {
	outcome := apply(rule, object)
	if resource != argoWorkflows {
		return outcome
	}
	// Argo has two phases for failure, and an InstanceGroup has room for one.
	if phase, _, _ := unstructured.NestedString(object, "status", "phase"); phase == "Error" {
		outcome = engine.Failure
	}
	// argo stop and argo terminate set this, and the Workflow then fails.
	if shutdown, _, _ := unstructured.NestedString(object, "spec", "shutdown"); shutdown != "" && outcome == engine.Failure {
		return engine.Stopped
	}
	return outcome
}

// Message returns what a failed object says about itself: status.message, else that of its last true condition.
func Message(object map[string]any) string {
	status, _ := object["status"].(map[string]any)
	message, _ := status["message"].(string)
	conditions, _ := status["conditions"].([]any)
	for _, entry := range slices.Backward(conditions) {
		if condition, _ := entry.(map[string]any); message == "" && condition["status"] == "True" {
			message, _ = condition["message"].(string)
		}
	}
	return strings.TrimSpace(report.Printable(report.Truncate(message, maxMessageBytes)))
}

// apply lets any one of the values at the path decide, and failure outweigh success.
func apply(rule api.OutcomeRule, object map[string]any) engine.Outcome {
	path, err := fieldpath.Parse(rule.Path)
	if err != nil {
		return engine.Unfinished
	}
	outcome := engine.Unfinished
	for _, value := range path.Find(object) {
		switch value.(type) {
		case map[string]any, []any:
			continue
		}
		switch text := fieldpath.Text(value); {
		case containsFold(rule.Failure, text):
			return engine.Failure
		case containsFold(rule.Success, text):
			outcome = engine.Success
		}
	}
	return outcome
}

// Ambiguous reports whether some value would mean both success and failure.
func Ambiguous(rule api.OutcomeRule) bool {
	return slices.ContainsFunc(rule.Success, func(value string) bool { return containsFold(rule.Failure, value) })
}

func containsFold(values []string, text string) bool {
	return slices.ContainsFunc(values, func(value string) bool { return strings.EqualFold(value, text) })
}
