package rules

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"fleetops.dev/pkg/report"
)

// The API server may cut a longer warning, and the rule's name would go first.
const maxWarningLength = 256

// Finding is one broken rule.
type Finding struct {
	Rule  *Rule
	Level Level
	// Field is a path in the object's own API version.
	Field  string
	Detail string

	errorType field.ErrorType
	value     any
}

// Error states the finding as Kubernetes states a field's fault.
func (f Finding) Error() *field.Error {
	return &field.Error{Type: f.errorType, Field: f.Field, BadValue: f.value, Detail: f.Detail + f.suffix()}
}

// Warning states the finding in one short line.
func (f Finding) Warning() string {
	line, suffix := f.Field+": "+f.Detail, f.suffix()
	if room := maxWarningLength - len(suffix); len(line) > room {
		line = report.Truncate(line, room-len("...")) + "..."
	}
	return line + suffix
}

func (f Finding) suffix() string { return " [" + f.Rule.Name + "]" }

func invalid(rule *Rule, path string, value any, detail string) Finding {
	return Finding{Rule: rule, Field: path, Detail: detail, errorType: field.ErrorTypeInvalid, value: value}
}

func required(rule *Rule, path, detail string) Finding {
	return Finding{Rule: rule, Field: path, Detail: detail, errorType: field.ErrorTypeRequired}
}

func forbidden(rule *Rule, path, detail string) Finding {
	return Finding{Rule: rule, Field: path, Detail: detail, errorType: field.ErrorTypeForbidden}
}
