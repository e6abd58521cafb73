package rules

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"fleetops.dev/pkg/report"
)

const (
	// The API server may cut a longer warning, and the rule's name would go first.
	maxWarningLength = 256
	// These keep an answer small, whatever the object holds.
	maxDetailLength = 1000
	maxDenialLength = 2000
)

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

// Cause states a denial for a Status. It leaves out a value that is too long to read.
func (f Finding) Cause() metav1.StatusCause {
	fault := f.Error()
	message := fault.ErrorBody()
	if len(message) > maxDenialLength {
		fault.BadValue = field.OmitValueType{}
		message = fault.ErrorBody()
	}
	return metav1.StatusCause{Type: metav1.CauseType(fault.Type), Field: fault.Field, Message: report.Printable(message)}
}

// Warning states the finding in one short line.
func (f Finding) Warning() string {
	return shorten(report.Printable(f.Field+": "+f.Detail), maxWarningLength-len(f.suffix())) + f.suffix()
}

func shorten(text string, maxBytes int) string {
	if len(text) <= maxBytes {
		return text
	}
	return report.Truncate(text, maxBytes-len("...")) + "..."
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
