package api

import (
	"path"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
)

// Phase is how far a run has come.
// +kubebuilder:validation:Enum=Baseline;Pending;Running;Retrying;Succeeded;Failed;Cancelled
type Phase string

// The phases. The last three end a run.
const (
	Baseline  Phase = "Baseline"
	Pending   Phase = "Pending"
	Running   Phase = "Running"
	Retrying  Phase = "Retrying"
	Succeeded Phase = "Succeeded"
	Failed    Phase = "Failed"
	Cancelled Phase = "Cancelled"
)

// Open reports whether a run has begun and not ended.
func (p Phase) Open() bool { return p == Pending || p == Running || p == Retrying }

// Ended reports whether a run is over.
func (p Phase) Ended() bool { return p == Succeeded || p == Failed || p == Cancelled }

// Record is all that is remembered about an owner.
//
// +kubebuilder:object:generate=true
type Record struct {
	// ownerUID is the UID of the object that this record was written for. A copy on another object counts for nothing.
	// +optional
	OwnerUID types.UID `json:"ownerUID,omitempty"`
	// revision is the one that was last run or taken as the Baseline.
	// +optional
	Revision string `json:"revision,omitempty"`
	// run counts this owner's runs from 1. It is 0 before the first.
	// +optional
	Run int32 `json:"run"`
	// attempt counts this run's attempts from 1. It is 0 in a Baseline.
	// +optional
	Attempt int32 `json:"attempt"`
	// phase is how far the run has come.
	// +optional
	Phase Phase `json:"phase,omitempty"`
	// reason says why the run is in this phase and, after a semicolon, what is in the way.
	// +optional
	Reason string `json:"reason,omitempty"`
	// resource is the newest attempt. It has a uid once it is known to exist.
	// +optional
	Resource *Ref `json:"resource,omitempty"`
	// earlier are this owner's resources that were unfinished when the run or attempt began.
	// +optional
	// +listType=atomic
	Earlier []Ref `json:"earlier,omitempty"`
	// source is a hash of spec.source without its name.
	// +optional
	Source string `json:"source,omitempty"`
	// request is the last run-request token that was used up.
	// +optional
	Request string `json:"request,omitempty"`
	// requested says that a token asked for this run.
	// +optional
	Requested bool `json:"requested,omitempty"`
	// queued says that a newer run is due, in an owner that has joined a rollout. It is Held while something else is in the way too.
	// +optional
	Queued Queued `json:"queued,omitempty"`
	// startedAt is when the run or the Baseline was first recorded.
	// +optional
	StartedAt *metav1.MicroTime `json:"startedAt,omitempty"`
	// submittedAt is when the newest attempt was recorded as Running.
	// +optional
	SubmittedAt *metav1.MicroTime `json:"submittedAt,omitempty"`
	// retryAt is when the next attempt is due.
	// +optional
	RetryAt *metav1.MicroTime `json:"retryAt,omitempty"`
	// endedAt is when the run ended.
	// +optional
	EndedAt *metav1.MicroTime `json:"endedAt,omitempty"`
	// wokenAt is when the record was last written only to wake instance-manager. Only an InstanceGroup has it.
	// +optional
	WokenAt *metav1.MicroTime `json:"wokenAt,omitempty"`
}

// For returns the record if it is whole and was written for that owner, and else nil.
func (r Record) For(owner types.UID) *Record {
	whole := r.Revision != "" && r.Run >= 0 && r.Attempt >= 0 && (r.Phase == Baseline || r.Phase.Open() || r.Phase.Ended()) &&
		(r.Phase != Running || r.Resource != nil) &&
		!slices.ContainsFunc(r.Named(), func(ref Ref) bool { return ref.Kind == "" || ref.Name == "" })
	if !whole || r.OwnerUID != owner {
		return nil
	}
	return &r
}

// Named returns every resource that the record names.
func (r Record) Named() []Ref {
	if r.Resource == nil {
		return r.Earlier
	}
	return append([]Ref{*r.Resource}, r.Earlier...)
}

// Ref names a submitted resource.
type Ref struct {
	// apiVersion is the resource's group and version.
	APIVersion string `json:"apiVersion"`
	// kind is the resource's kind.
	Kind string `json:"kind"`
	// namespace is absent for a cluster-scoped kind.
	// +optional
	Namespace string `json:"namespace,omitempty"`
	// name is the resource's name.
	Name string `json:"name"`
	// uid tells the resource from a later one of its name.
	// +optional
	UID types.UID `json:"uid,omitempty"`
}

// GroupKind is the kind without its version.
func (r Ref) GroupKind() schema.GroupKind {
	return schema.FromAPIVersionAndKind(r.APIVersion, r.Kind).GroupKind()
}

// SameName reports whether both name one place, whatever the version and UID.
func (r Ref) SameName(other Ref) bool {
	return r.Name == other.Name && r.Namespace == other.Namespace && r.GroupKind() == other.GroupKind()
}

func (r Ref) String() string { return r.Kind + " " + path.Join(r.Namespace, r.Name) }
