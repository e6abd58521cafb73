package api

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetops.dev/pkg/kube"
)

// UpgradeRolloutKind is served unless the chart has left out its CRD.
var UpgradeRolloutKind = UpgradeTriggerKind.GroupVersion().WithKind("UpgradeRollout")

func init() { kube.Register[UpgradeRollout](Scheme, UpgradeRolloutKind) }

// UpgradeRollout takes a fleet to a revision, stage by stage, and stops when things go wrong.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:metadata:annotations="helm.sh/resource-policy=keep"
// +kubebuilder:printcolumn:name=Revision,type=string,JSONPath=`.status.revision`
// +kubebuilder:printcolumn:name=Phase,type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name=Stage,type=string,JSONPath=`.status.stage`
// +kubebuilder:printcolumn:name=Done,type=string,JSONPath=`.status.progress`
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=`.status.reason`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name=Message,type=string,JSONPath=`.status.message`,priority=1
type UpgradeRollout struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	// spec says what to change, in which order, and when to stop.
	Spec RolloutSpec `json:"spec"`
	// status says how far the revision has come.
	// +optional
	// +kubebuilder:default={observedGeneration: 0}
	Status RolloutStatus `json:"status,omitzero"`

	DecodeError *kube.DecodeError `json:"-"`
}

// UnmarshalJSON implements json.Unmarshaler, so that one bad rollout fails alone.
func (r *UpgradeRollout) UnmarshalJSON(data []byte) error {
	type fields UpgradeRollout
	*r = UpgradeRollout{}
	r.DecodeError = kube.Decode(data, (*fields)(r))
	return nil
}

// RolloutSpec says what to change, in which order, and when to stop.
//
// +kubebuilder:object:generate=true
type RolloutSpec struct {
	// serviceAccountName is an account in this namespace that must be allowed to patch the targets and to create what is submitted.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$`
	ServiceAccountName string `json:"serviceAccountName"`
	// targets selects the fleet.
	Targets RolloutTargets `json:"targets"`
	// revision is what the fleet is taken to. It goes with patch or submit. Changing it begins again at the first stage.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	Revision string `json:"revision,omitempty"`
	// patch is a Go template of a merge patch for each target. It sees .Target and .Revision.
	// +optional
	// +kubebuilder:validation:MaxLength=262144
	Patch string `json:"patch,omitempty"`
	// submit creates one resource for each target, in place of a patch.
	// +optional
	Submit *RolloutSubmit `json:"submit,omitempty"`
	// doneWhen is a CEL expression over target and revision that says when a patch has taken effect.
	// +optional
	// +kubebuilder:validation:MaxLength=4096
	DoneWhen string `json:"doneWhen,omitempty"`
	// failedWhen is a CEL expression that fails the run of a patched target.
	// +optional
	// +kubebuilder:validation:MaxLength=4096
	FailedWhen string `json:"failedWhen,omitempty"`
	// healthyWhen is a CEL expression that must hold before a target starts, and before its run succeeds.
	// +optional
	// +kubebuilder:validation:MaxLength=4096
	HealthyWhen string `json:"healthyWhen,omitempty"`
	// stages run in order. A target is in the first that selects it. With none there is one stage for all.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=20
	Stages []RolloutStage `json:"stages,omitempty"`
	// approved holds, by the name of a stage, the revision that it may start.
	// +optional
	Approved map[string]string `json:"approved,omitempty"`
	// maxFailures is how many targets may fail before the rollout halts.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MaxFailures int32 `json:"maxFailures,omitempty"`
	// timeout fails a run that has no outcome by then. It is 1h by default.
	// +optional
	// +kubebuilder:validation:MaxLength=32
	Timeout string `json:"timeout,omitempty"`
	// windows say when runs may start: inside an Allow window, if there is any, and outside every Deny window.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=20
	Windows []RolloutWindow `json:"windows,omitempty"`
	// suspend stops new starts. Runs under way are still followed.
	// +optional
	Suspend bool `json:"suspend,omitempty"`
}

// RolloutTargets selects the objects of one kind.
//
// +kubebuilder:object:generate=true
type RolloutTargets struct {
	// apiVersion is the targets' group and version.
	// +kubebuilder:validation:MaxLength=317
	// +kubebuilder:validation:Pattern=`^([a-z0-9.-]+/)?[a-z0-9]+$`
	APIVersion string `json:"apiVersion"`
	// kind is the targets' kind. Unless it is InstanceGroup or UpgradeTrigger, the operator's --allowed-targets must list its resource.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Kind string `json:"kind"`
	// selector selects targets by label. Without it, all are selected.
	// +optional
	Selector *metav1.LabelSelector `json:"selector,omitempty"`
	// namespaceSelector selects the targets' namespaces by label. Without it, they are in the rollout's own.
	// +optional
	NamespaceSelector *metav1.LabelSelector `json:"namespaceSelector,omitempty"`
}

// RolloutSubmit describes the resource that is submitted for each target.
//
// +kubebuilder:object:generate=true
type RolloutSubmit struct {
	// template is a Go template of the resource. It sees .Target and .Revision.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=262144
	Template string `json:"template"`
	// statusPath is where the resource shows its result: keys joined by dots, or kubectl JSONPath without braces.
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
	// maxRetries is how often a failed attempt is repeated. -1 repeats it until the timeout.
	// +optional
	// +kubebuilder:default=3
	// +kubebuilder:validation:Minimum=-1
	MaxRetries *int32 `json:"maxRetries,omitempty"`
}

// RolloutStage is a part of the fleet that ends before the next part starts.
//
// +kubebuilder:object:generate=true
type RolloutStage struct {
	// name identifies the stage in approved and in the status.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Name string `json:"name"`
	// selector selects the stage's targets by label. Without it, the stage takes the rest.
	// +optional
	Selector *metav1.LabelSelector `json:"selector,omitempty"`
	// maxParallel is how many runs may be unfinished: a number, or a percentage of the stage. It is 1 by default.
	// +optional
	MaxParallel *intstr.IntOrString `json:"maxParallel,omitempty"`
	// soak is how long to wait after the stage has ended, such as 2h.
	// +optional
	// +kubebuilder:validation:MaxLength=32
	Soak string `json:"soak,omitempty"`
	// approval makes the stage wait until approved holds the revision under its name.
	// +optional
	Approval bool `json:"approval,omitempty"`
}

// RolloutWindow is a recurring period.
//
// +kubebuilder:object:generate=true
type RolloutWindow struct {
	// kind says whether runs may start in the window.
	// +kubebuilder:validation:Enum=Allow;Deny
	Kind string `json:"kind"`
	// schedule says when the window opens, as the five fields of cron.
	// +kubebuilder:validation:MaxLength=256
	Schedule string `json:"schedule"`
	// duration is how long the window stays open, such as 6h.
	// +kubebuilder:validation:MaxLength=32
	Duration string `json:"duration"`
	// timeZone is an IANA name, and UTC by default. A target's annotation fleetops.dev/time-zone replaces it.
	// +optional
	// +kubebuilder:validation:MaxLength=64
	TimeZone string `json:"timeZone,omitempty"`
}
