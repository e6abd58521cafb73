package api

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/go-json-experiment/json"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/kube"
)

// VerrazzanoFinalizer marks a VMC that Verrazzano's cluster operator looks after.
const VerrazzanoFinalizer = "managedcluster.verrazzano.io"

// The condition types that vmc-status owns.
const (
	Reachable = "Reachable"
	Available = "Available"
	Upgrading = "Upgrading"
	Resolved  = "Resolved"
)

// ConditionTypes are those, in the order in which they are written.
var ConditionTypes = []string{Reachable, Available, Upgrading, Resolved}

// VMC is a VerrazzanoManagedCluster.
type VMC struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Decoded

	Status Status `json:"status,omitzero"`
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *VMC) UnmarshalJSON(data []byte) error {
	type fields VMC
	v.DecodeError = kube.Decode(data, (*fields)(v))
	return nil
}

// DeepCopyObject implements runtime.Object.
func (v *VMC) DeepCopyObject() runtime.Object {
	out := *v
	v.DeepCopyInto(&out.ObjectMeta)
	out.Status.Conditions, out.Status.Nodes = slices.Clone(v.Status.Conditions), clone(v.Status.Nodes)
	out.Status.Imported, out.Status.Heartbeat, out.Status.ClusterRef = clone(v.Status.Imported), clone(v.Status.Heartbeat), clone(v.Status.ClusterRef)
	return &out
}

func clone[T any](value *T) *T {
	if value == nil {
		return nil
	}
	return new(*value)
}

// Status is the part of a VMC's status that is read or written.
type Status struct {
	State      string `json:"state,omitempty"`
	Imported   *bool  `json:"imported,omitempty"`
	Provider   string `json:"provider,omitempty"`
	Kubernetes struct {
		Version             string `json:"version,omitempty"`
		DesiredVersion      string `json:"desiredVersion,omitempty"`
		OldestWorkerVersion string `json:"oldestWorkerVersion,omitempty"`
	} `json:"kubernetes,omitzero"`
	DistributionVersion string       `json:"distributionVersion,omitempty"`
	Nodes               *Nodes       `json:"nodes,omitempty"`
	Conditions          []Condition  `json:"conditions,omitempty"`
	Heartbeat           *metav1.Time `json:"lastAgentConnectTime,omitempty"`
	ClusterRef          *ClusterRef  `json:"clusterRef,omitempty"`
}

// Nodes counts a cluster's control plane and worker Machines together.
type Nodes struct {
	Ready   int32 `json:"ready"`
	Desired int32 `json:"desired"`
}

// WithoutDetails returns the status less the fields that Verrazzano's CRD prunes.
func (s *Status) WithoutDetails() *Status {
	plain := *s
	plain.Kubernetes.DesiredVersion, plain.Kubernetes.OldestWorkerVersion, plain.DistributionVersion, plain.Nodes = "", "", "", nil
	return &plain
}

// ClusterRef names a VMC's Cluster.
type ClusterRef struct {
	APIVersion string `json:"apiVersion,omitempty"`
	Kind       string `json:"kind,omitempty"`
	Name       string `json:"name,omitempty"`
	Namespace  string `json:"namespace,omitempty"`
}

// Condition is one entry of a VMC's conditions.
type Condition struct {
	Type               string                 `json:"type"`
	Status             metav1.ConditionStatus `json:"status"`
	Message            string                 `json:"message,omitempty"`
	LastTransitionTime string                 `json:"lastTransitionTime,omitempty"`

	// verbatim is another writer's entry. A merge patch replaces the whole
	// list, so such entries are sent back exactly as they came.
	verbatim []byte
}

type conditionFields Condition

// IsOurs reports whether vmc-status owns the condition.
func (c Condition) IsOurs() bool { return slices.Contains(ConditionTypes, c.Type) }

// UnmarshalJSON implements json.Unmarshaler.
func (c *Condition) UnmarshalJSON(raw []byte) error {
	err := json.Unmarshal(raw, (*conditionFields)(c))
	if !c.IsOurs() {
		c.verbatim = bytes.Clone(raw)
	}
	return err
}

// MarshalJSON implements json.Marshaler.
func (c Condition) MarshalJSON() ([]byte, error) {
	if c.verbatim != nil {
		return c.verbatim, nil
	}
	return json.Marshal(conditionFields(c))
}

// Condition returns the first condition of that type, or the zero Condition.
func (s *Status) Condition(conditionType string) Condition {
	for _, condition := range s.Conditions {
		if condition.Type == conditionType {
			return condition
		}
	}
	return Condition{}
}

// HasVerrazzanoFinalizer reports whether Verrazzano's cluster operator has claimed the VMC.
func (v *VMC) HasVerrazzanoFinalizer() bool {
	return slices.Contains(v.Finalizers, VerrazzanoFinalizer)
}

// DiscoveredFrom returns the Cluster that any release of vmc-status made this
// VMC for, or nil if somebody else made it. The UID is empty if the owner
// reference was lost, as it is in a restore from a backup.
func (v *VMC) DiscoveredFrom() *metav1.OwnerReference {
	if annotation.ManagedBy.Get(v) != Operator {
		return nil
	}
	for i, owner := range v.OwnerReferences {
		if groupOf(owner.APIVersion) == ClusterKind.Group && owner.Kind == ClusterKind.Kind {
			return &v.OwnerReferences[i]
		}
	}
	if annotation.DiscoveredBy.Has(v) {
		return &metav1.OwnerReference{APIVersion: clusterv1.GroupVersion.String(), Kind: ClusterKind.Kind, Name: v.Name}
	}
	return nil
}

// Ref returns the VMC's clusterRef, or nil for an imported cluster. Creating an
// object drops its status, so a discovered VMC falls back on its owner.
func (v *VMC) Ref() *ClusterRef {
	if v.Status.ClusterRef != nil {
		return v.Status.ClusterRef
	}
	if owner := v.DiscoveredFrom(); owner != nil {
		return &ClusterRef{APIVersion: owner.APIVersion, Kind: owner.Kind, Name: owner.Name, Namespace: v.Namespace}
	}
	return nil
}

// Cluster returns the key of the Cluster that Ref names, if it is valid.
func (v *VMC) Cluster() (key types.NamespacedName, named bool) {
	ref := v.Ref()
	if ref == nil || ref.Fault() != "" {
		return key, false
	}
	return types.NamespacedName{Namespace: cmp.Or(ref.Namespace, v.Namespace), Name: ref.Name}, true
}

// Fault says what is wrong with the reference, or "" if nothing is.
func (r *ClusterRef) Fault() string {
	switch group := groupOf(r.APIVersion); {
	case r.Name == "":
		return "status.clusterRef.name is empty; set it to the name of a Cluster"
	case group != "" && group != ClusterKind.Group:
		return "status.clusterRef.apiVersion must be in the group " + ClusterKind.Group
	case r.Kind != "" && r.Kind != ClusterKind.Kind:
		return "status.clusterRef.kind must be " + ClusterKind.Kind
	}
	return ""
}

// Trim drops what is never read.
func (v *VMC) Trim() {
	v.TypeMeta, v.ManagedFields = metav1.TypeMeta{}, nil
	v.Annotations = annotation.Only(v.Annotations, annotation.DiscoveredBy, annotation.CopiedLabels)
}
