// Package api holds the owners' types, what the caches keep of them, and the
// record that every owner has. The UpgradeTrigger CRD is generated from it.
//
// +groupName=fleetops.dev
// +versionName=v1alpha1
package api

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/operators/crd-upgrade/internal/object"
	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/kube"
)

// UpgradeTrigger submits a resource, once, each time a value in another object changes.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:metadata:annotations="helm.sh/resource-policy=keep"
// +kubebuilder:printcolumn:name=Revision,type=string,JSONPath=`.status.revision`
// +kubebuilder:printcolumn:name=Phase,type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name=Attempt,type=integer,JSONPath=`.status.attempt`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`,priority=1
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=`.status.reason`,priority=1
type UpgradeTrigger struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	// spec says what to watch and what to submit.
	Spec TriggerSpec `json:"spec"`
	// status is the record of the newest run.
	// +optional
	Status TriggerStatus `json:"status"`

	DecodeError *kube.DecodeError `json:"-"`
}

// UnmarshalJSON implements json.Unmarshaler, so that one bad trigger fails alone.
func (t *UpgradeTrigger) UnmarshalJSON(data []byte) error {
	type fields UpgradeTrigger
	*t = UpgradeTrigger{}
	t.DecodeError = kube.Decode(data, (*fields)(t))
	return nil
}

// Trim drops what is never read.
func (t *UpgradeTrigger) Trim() {
	t.ManagedFields = nil
	if annotation.Rollout.Has(t) {
		object.Trim(t) // The key of its rollout's record is not known in advance.
	} else {
		t.Annotations = annotation.Only(t.Annotations, annotation.RunRequest)
	}
}

// TriggerSpec says what to watch and what to submit.
//
// +kubebuilder:validation:XValidation:rule="self.successValues.all(s, self.failureValues.all(f, s.lowerAscii() != f.lowerAscii()))",message="successValues and failureValues must have no value in common"
// +kubebuilder:object:generate=true
type TriggerSpec struct {
	// source is the object that holds the revision. If only its name changes, a different revision is due. Any other change takes a new Baseline and starts nothing.
	Source Source `json:"source"`
	// template is a Go template of the resource to submit. It sees .Source and .Revision.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=262144
	Template string `json:"template"`
	// statusPath is where the submitted resource shows its result: keys joined by dots, or kubectl JSONPath without braces.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=512
	StatusPath string `json:"statusPath"`
	// successValues are the values at statusPath that mean success. Case is ignored.
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=256
	SuccessValues []string `json:"successValues"`
	// failureValues are the values at statusPath that mean failure. Case is ignored.
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=256
	FailureValues []string `json:"failureValues"`
	// concurrencyPolicy says what a new run does about an unfinished one: Forbid waits for it, Replace deletes it, and Allow runs beside it.
	// +optional
	// +kubebuilder:default=Forbid
	// +kubebuilder:validation:Enum=Forbid;Allow;Replace
	ConcurrencyPolicy string `json:"concurrencyPolicy,omitempty"`
	// maxRetries is how often a failed attempt is repeated. -1 has no end.
	// +optional
	// +kubebuilder:default=3
	// +kubebuilder:validation:Minimum=-1
	MaxRetries *int32 `json:"maxRetries,omitempty"`
	// timeout is how long an attempt may take, such as 90m. One with no outcome by then is Failed, and is neither deleted nor retried.
	// +optional
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:Pattern=`^([0-9]{1,6}(\.[0-9]+)?(ms|s|m|h))+$`
	Timeout *metav1.Duration `json:"timeout,omitempty"`
	// suspend holds back new attempts. One that has begun is still followed.
	// +optional
	// +kubebuilder:default=false
	Suspend bool `json:"suspend,omitempty"`
	// serviceAccountName is an account in this namespace that must be allowed to get the source and to create the resource.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$`
	ServiceAccountName string `json:"serviceAccountName"`
}

// Source names an object in the trigger's namespace, or a cluster-scoped one.
//
// +kubebuilder:validation:XValidation:rule="!(self.apiVersion == 'v1' && self.kind == 'Secret')",message="a Secret cannot be a source"
type Source struct {
	// apiVersion is the source's group and version.
	// +kubebuilder:validation:MaxLength=317
	// +kubebuilder:validation:Pattern=`^([a-z0-9.-]+/)?[a-z0-9]+$`
	APIVersion string `json:"apiVersion"`
	// kind is the source's kind. The operator's --allowed-sources must list its resource.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Kind string `json:"kind"`
	// name is the source's name.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[^/%.][^/%]*$`
	Name string `json:"name"`
	// revisionPath is where the revision is, in the syntax of statusPath. Several values are sorted and joined by "+".
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=512
	RevisionPath string `json:"revisionPath"`
}

// TriggerStatus is the record of the newest run, and whether the trigger can act.
//
// +kubebuilder:object:generate=true
type TriggerStatus struct {
	Record `json:",inline"`
	// observedGeneration is the generation of the spec that this status is about.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// conditions holds Ready, which is true while the trigger is valid and its source has a revision, and Succeeded, which is true once the current revision has run well.
	// +optional
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
