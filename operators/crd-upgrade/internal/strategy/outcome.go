package strategy

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/fieldpath"
)

var argoWorkflows = schema.GroupResource{Group: "argoproj.io", Resource: "workflows"}

// Judge says how an object of that resource has ended. If the path finds several
// values, any one decides, and failure outweighs success.
func Judge(rule api.OutcomeRule, resource schema.GroupResource, object map[string]any) engine.Outcome {
	// Argo has two phases for failure, and an InstanceGroup has room for one.
	if phase, _, _ := unstructured.NestedString(object, "status", "phase"); resource == argoWorkflows && phase == "Error" {
		return engine.Failure
	}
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
