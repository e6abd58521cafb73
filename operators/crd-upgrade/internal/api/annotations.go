package api

import (
	"encoding/json"
	"strings"

	"fleetops.dev/pkg/annotation"
)

// OwnerName is the value of the annotation fleetops.dev/owner on a submitted resource.
type OwnerName struct{ Kind, Namespace, Name string }

func (o OwnerName) String() string { return o.Kind + "/" + o.Namespace + "/" + o.Name }

// OwnerNameOf returns the zero value if the annotation is absent or has another form.
func OwnerNameOf(object annotation.Annotated) OwnerName {
	parts := strings.Split(annotation.Owner.Get(object), "/")
	if len(parts) != 3 || parts[1] == "" || parts[2] == "" {
		return OwnerName{}
	}
	return OwnerName{Kind: parts[0], Namespace: parts[1], Name: parts[2]}
}

// OutcomeRule is the value of the annotation fleetops.dev/outcome-rule: how to tell that a resource has ended.
type OutcomeRule struct {
	// APIVersion is the version that Path was written for.
	APIVersion string   `json:"apiVersion,omitempty"`
	Path       string   `json:"path"`
	Success    []string `json:"success"`
	Failure    []string `json:"failure"`
}

func (r OutcomeRule) String() string {
	text, _ := json.Marshal(r) // Strings always encode.
	return string(text)
}

// OutcomeRuleOf returns the zero rule, which nothing meets, if the annotation is unreadable.
func OutcomeRuleOf(object annotation.Annotated) (rule OutcomeRule) {
	if json.Unmarshal([]byte(annotation.UpgradeOutcomeRule.Get(object)), &rule) != nil {
		return OutcomeRule{}
	}
	return rule
}
