package api

import (
	"cmp"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	clusterv1beta1 "sigs.k8s.io/cluster-api/api/core/v1beta1" //nolint:staticcheck // Older clusters serve nothing else.
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"fleetops.dev/pkg/kube"
)

var v1beta1 = clusterv1beta1.GroupVersion.String()

// Cluster is Cluster API's v1beta2 type. One that is served as v1beta1 is converted as it is decoded.
type Cluster struct {
	clusterv1.Cluster

	// ControlPlaneAPIVersion is the version in spec.controlPlaneRef, which only v1beta1 has.
	ControlPlaneAPIVersion string `json:"-"`
	Decoded
}

// Decoded is embedded in every cached type.
type Decoded struct {
	DecodeError *kube.DecodeError `json:"-"`
}

// Unreadable returns the first field that did not fit the type, or nil.
func (d Decoded) Unreadable() *kube.DecodeError { return d.DecodeError }

// UnmarshalJSON implements json.Unmarshaler.
func (c *Cluster) UnmarshalJSON(data []byte) error {
	c.DecodeError = kube.Decode(data, &c.Cluster)
	if c.APIVersion != v1beta1 {
		return nil
	}
	var old clusterv1beta1.Cluster
	c.DecodeError = kube.Decode(data, &old)
	c.Cluster = clusterv1.Cluster{ObjectMeta: old.ObjectMeta}
	if err := clusterv1beta1.Convert_v1beta1_Cluster_To_v1beta2_Cluster(&old, &c.Cluster, nil); err != nil {
		c.DecodeError = new(kube.DecodeError)
	}

	// The module leaves these fields to Cluster API's conversion webhook.
	c.Spec.ControlPlaneRef, c.ControlPlaneAPIVersion = convertRef(old.Spec.ControlPlaneRef)
	c.Spec.InfrastructureRef, _ = convertRef(old.Spec.InfrastructureRef)
	if old.Status.ControlPlaneReady {
		c.Status.Initialization.ControlPlaneInitialized = new(true)
	}
	c.adoptV1Beta1Conditions()
	return nil
}

func convertRef(old *corev1.ObjectReference) (ref clusterv1.ContractVersionedObjectReference, version string) {
	if old == nil {
		return ref, ""
	}
	_, version, _ = strings.Cut(old.APIVersion, "/")
	return clusterv1.ContractVersionedObjectReference{APIGroup: groupOf(old.APIVersion), Kind: old.Kind, Name: old.Name}, version
}

var bareVersion = regexp.MustCompile(`^v\d+((alpha|beta)\d+)?$`)

// groupOf also takes a group that was written without a version.
func groupOf(apiVersion string) string {
	group, _, hasVersion := strings.Cut(apiVersion, "/")
	if !hasVersion && bareVersion.MatchString(group) {
		return ""
	}
	return group
}

// DeepCopyObject implements runtime.Object.
func (c *Cluster) DeepCopyObject() runtime.Object {
	out := *c
	c.DeepCopyInto(&out.Cluster)
	return &out
}

// ControlPlane returns the key of the Cluster's control plane, if it names one.
// No control plane is in the core group, so a reference cannot lead to Secrets.
func (c *Cluster) ControlPlane() (key types.NamespacedName, named bool) {
	ref := c.Spec.ControlPlaneRef
	return types.NamespacedName{Namespace: c.Namespace, Name: ref.Name}, ref.Name != "" && ref.Kind != "" && ref.APIGroup != ""
}

// ControlPlaneKind is empty if the Cluster names no control plane, and has a version only if the reference does.
func (c *Cluster) ControlPlaneKind() (kind schema.GroupVersionKind) {
	if _, named := c.ControlPlane(); named {
		kind = c.Spec.ControlPlaneRef.GroupKind().WithVersion(c.ControlPlaneAPIVersion)
	}
	return kind
}

// Class returns the key of the Cluster's ClusterClass, if it names one and still lacks a reference of its own.
func (c *Cluster) Class() (key types.NamespacedName, needed bool) {
	ref := c.Spec.Topology.ClassRef
	key = types.NamespacedName{Namespace: cmp.Or(ref.Namespace, c.Namespace), Name: ref.Name}
	return key, ref.Name != "" && (c.Spec.ControlPlaneRef.Kind == "" || c.Spec.InfrastructureRef.Kind == "")
}

// Trim drops what is never read.
func (c *Cluster) Trim() {
	kept := clusterv1.Cluster{ObjectMeta: kube.Identity(c.ObjectMeta)}
	kept.Labels = c.Labels
	if c.IsPaused() {
		kept.Spec.Paused = new(true)
	}
	kept.Spec.ControlPlaneRef, kept.Spec.InfrastructureRef.Kind = c.Spec.ControlPlaneRef, c.Spec.InfrastructureRef.Kind
	kept.Spec.Topology.ClassRef, kept.Spec.Topology.Version = c.Spec.Topology.ClassRef, c.Spec.Topology.Version
	kept.Status.Phase, kept.Status.Initialization = c.Status.Phase, c.Status.Initialization
	kept.Status.ControlPlane, kept.Status.Workers = c.Status.ControlPlane, c.Status.Workers
	kept.Status.Conditions = trimConditions(c.Status.Conditions)
	c.Cluster = kept
}
