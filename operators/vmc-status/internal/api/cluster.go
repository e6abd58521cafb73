package api

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	clusterv1beta1 "sigs.k8s.io/cluster-api/api/core/v1beta1"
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

// Condition returns the condition of that type, which is empty if there is none.
func (c *Cluster) Condition(conditionType string) metav1.Condition {
	if found := meta.FindStatusCondition(c.Status.Conditions, conditionType); found != nil {
		return *found
	}
	return metav1.Condition{}
}

// ControlPlaneVersion returns the oldest one that the Cluster reports.
func (c *Cluster) ControlPlaneVersion() string {
	if c.Status.ControlPlane == nil {
		return ""
	}
	return oldest(c.Status.ControlPlane.Versions)
}

// oldest relies on Cluster API's contract, by which the oldest comes first.
func oldest(versions []clusterv1.StatusVersion) string {
	if len(versions) == 0 {
		return ""
	}
	return versions[0].Version
}

var conditionsRead = []string{clusterv1.ClusterRemoteConnectionProbeCondition}

// Trim drops what is never read.
func (c *Cluster) Trim() {
	kept := clusterv1.Cluster{ObjectMeta: kube.Identity(c.ObjectMeta)}
	kept.Labels = c.Labels
	kept.Spec.ControlPlaneRef, kept.Spec.InfrastructureRef.Kind = c.Spec.ControlPlaneRef, c.Spec.InfrastructureRef.Kind
	kept.Spec.Topology.ClassRef = c.Spec.Topology.ClassRef
	kept.Status.Phase, kept.Status.ControlPlane = c.Status.Phase, c.Status.ControlPlane
	for _, condition := range c.Status.Conditions {
		if slices.Contains(conditionsRead, condition.Type) {
			kept.Status.Conditions = append(kept.Status.Conditions, condition)
		}
	}
	c.Cluster = kept
}

// KubeconfigKey is the key of the kubeconfig in a Cluster's Secret.
const KubeconfigKey = "value"

// KubeconfigSuffix ends the name of that Secret.
const KubeconfigSuffix = "-kubeconfig"

// KubeconfigOf returns the key of a Cluster's kubeconfig Secret.
func KubeconfigOf(cluster types.NamespacedName) types.NamespacedName {
	return types.NamespacedName{Namespace: cluster.Namespace, Name: cluster.Name + KubeconfigSuffix}
}
