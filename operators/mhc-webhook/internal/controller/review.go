package controller

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"fleetops.dev/operators/mhc-webhook/internal/api"
	"fleetops.dev/operators/mhc-webhook/internal/rules"
	"fleetops.dev/pkg/report"
)

const (
	reviewVersion = "admission.k8s.io/v1"
	reviewKind    = "AdmissionReview"

	// maxFindings is how many denials an answer lists, and how many warnings.
	maxFindings = 50
)

// review is an AdmissionReview whose objects are decoded in the same pass.
type review[Object any] struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Request    struct {
		header
		Object    *Object `json:"object"`
		OldObject *Object `json:"oldObject"`
	} `json:"request"`
}

type header struct {
	UID       string                  `json:"uid"`
	Kind      metav1.GroupVersionKind `json:"kind"`
	Operation admissionv1.Operation   `json:"operation"`
	Namespace string                  `json:"namespace"`
	Name      string                  `json:"name"`
}

type reply struct {
	APIVersion string    `json:"apiVersion"`
	Kind       string    `json:"kind"`
	Response   *response `json:"response"`
}

type response struct {
	UID       string   `json:"uid"`
	Allowed   bool     `json:"allowed"`
	Status    *status  `json:"status,omitzero"`
	Patch     []byte   `json:"patch,omitzero"`
	PatchType string   `json:"patchType,omitzero"`
	Warnings  []string `json:"warnings,omitzero"`
}

type status struct {
	Status  string              `json:"status"`
	Code    int32               `json:"code"`
	Reason  metav1.StatusReason `json:"reason"`
	Message string              `json:"message"`
	Details *details            `json:"details,omitzero"`
}

type details struct {
	Group  string               `json:"group"`
	Kind   string               `json:"kind"`
	Name   string               `json:"name"`
	Causes []metav1.StatusCause `json:"causes"`
}

// outcome is a response, with what the log and the metrics say about it.
type outcome struct {
	response
	operation admissionv1.Operation
	object    types.NamespacedName
	findings  []rules.Finding
}

func (o *outcome) refuse(code int32, format string, args ...any) {
	o.Allowed = false
	o.Status = &status{Status: metav1.StatusFailure, Code: code, Reason: metav1.StatusReasonBadRequest, Message: fmt.Sprintf(format, args...)}
	switch code {
	case http.StatusRequestEntityTooLarge:
		o.Status.Reason = metav1.StatusReasonRequestEntityTooLarge
	case http.StatusTooManyRequests:
		o.Status.Reason = metav1.StatusReasonTooManyRequests
	}
}

func (e *endpoint[S]) review(body []byte) (answer outcome) {
	if len(body) == 0 {
		answer.refuse(http.StatusBadRequest, "the request body is empty; expected an AdmissionReview")
		return answer
	}
	in, objectErr, err := decode[S](body)
	request := &in.Request
	if err != nil {
		answer.refuse(http.StatusBadRequest, "the request body is truncated or not an AdmissionReview: %v", err)
		return answer
	}
	if in.APIVersion != reviewVersion || in.Kind != reviewKind || request.UID == "" {
		answer.refuse(http.StatusBadRequest, "expected an AdmissionReview of %s with a request.uid, not a %.60q of %.60q", reviewVersion, in.Kind, in.APIVersion)
		return answer
	}

	answer.UID, answer.Allowed, answer.operation = request.UID, true, request.Operation
	answer.object = types.NamespacedName{Namespace: request.Namespace, Name: request.Name}
	switch {
	case request.Operation == admissionv1.Delete:
	case request.Operation != admissionv1.Create && request.Operation != admissionv1.Update:
		answer.refuse(http.StatusBadRequest, "operation %.60q is not handled", request.Operation)
	case request.Kind != metav1.GroupVersionKind{Group: api.Group, Version: e.version.Name, Kind: api.Kind}:
		answer.refuse(http.StatusBadRequest, "this path is for a %s of %s/%s, not for %.200q", api.Kind, api.Group, e.version.Name, request.Kind.String())
	case objectErr != nil:
		answer.refuse(http.StatusBadRequest, "%v", objectErr)
	case request.Object == nil:
		answer.refuse(http.StatusBadRequest, "the request has no object")
	case request.Operation == admissionv1.Update && request.OldObject == nil:
		answer.refuse(http.StatusBadRequest, "the update has no oldObject")
	default:
		e.admit(&answer, in)
	}
	return answer
}

// decode takes one pass if all is well. If not, it takes another to tell a
// broken review from a fault in the object.
func decode[S api.VersionedSpec](body []byte) (in *review[api.Object[S]], objectErr, err error) {
	in = new(review[api.Object[S]])
	if json.Unmarshal(body, in, api.JSONOptions) == nil {
		return in, nil, nil
	}
	var raw review[jsontext.Value]
	if err := json.Unmarshal(body, &raw, api.JSONOptions); err != nil {
		return in, nil, err
	}
	*in = review[api.Object[S]]{APIVersion: raw.APIVersion, Kind: raw.Kind}
	in.Request.header = raw.Request.header
	if object := raw.Request.Object; object != nil {
		in.Request.Object, objectErr = api.Decode[S](*object)
	}
	if old := raw.Request.OldObject; old != nil {
		// What is stored must stay repairable, so it counts as far as it can be read.
		in.Request.OldObject, _ = api.Decode[S](*old)
	}
	return in, objectErr, nil
}

func (e *endpoint[S]) admit(answer *outcome, in *review[api.Object[S]]) {
	request := &in.Request
	check, err := request.Object.View(request.Namespace)
	if err != nil {
		answer.refuse(http.StatusBadRequest, "%v", err)
		return
	}
	if e.webhook == mutate {
		if patch := check.Defaults(); patch != nil {
			answer.PatchType = string(admissionv1.PatchTypeJSONPatch)
			answer.Patch, _ = json.Marshal(patch, api.JSONOptions) // Strings and numbers always encode.
		}
		return
	}

	var old *api.Check
	if request.Operation == admissionv1.Update {
		old, _ = request.OldObject.View(request.Namespace)
	}
	answer.findings = e.Policy.Judge(check, old, e.Lookup)
	var causes []metav1.StatusCause
	var faults []string
	for _, finding := range answer.findings {
		switch {
		case finding.Level == rules.Warn && len(answer.Warnings) < maxFindings:
			answer.Warnings = append(answer.Warnings, finding.Warning())
		case finding.Level == rules.Deny && len(causes) < maxFindings:
			cause := finding.Cause()
			causes = append(causes, cause)
			faults = append(faults, cause.Field+": "+cause.Message)
		}
	}
	if causes != nil {
		name := report.Truncate(check.Name, validation.DNS1123SubdomainMaxLength)
		answer.Allowed = false
		answer.Status = &status{
			Status: metav1.StatusFailure, Code: http.StatusUnprocessableEntity, Reason: metav1.StatusReasonInvalid,
			Message: fmt.Sprintf("%s.%s %q is invalid: %s", api.Kind, api.Group, name, strings.Join(faults, "; ")),
			Details: &details{Group: api.Group, Kind: api.Kind, Name: name, Causes: causes},
		}
	}
}
