package api

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clusterv1beta1 "sigs.k8s.io/cluster-api/api/core/v1beta1" //nolint:staticcheck // Older hubs serve only this version.
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/kube"
)

// Cluster is Cluster API's v1beta2 type. It decodes v1beta1 too.
type Cluster struct {
	clusterv1.Cluster
	Decoded
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *Cluster) UnmarshalJSON(data []byte) error {
	*c = Cluster{}
	c.DecodeError = decodeEitherVersion(data, &c.TypeMeta, &c.ObjectMeta, &c.Spec, convertCluster)
	return nil
}

// DeepCopyObject implements runtime.Object.
func (c *Cluster) DeepCopyObject() runtime.Object { return &Cluster{*c.DeepCopy(), c.Decoded} }

// Paused reports whether the Cluster is paused, by its spec or by its annotation.
func (c *Cluster) Paused() bool {
	return c.Spec.Paused != nil && *c.Spec.Paused || annotation.ClusterPaused.Has(c)
}

// Trim drops what is never read.
func (c *Cluster) Trim() {
	kept := clusterv1.Cluster{ObjectMeta: kube.Identity(c.ObjectMeta)}
	kept.Annotations = annotation.Only(c.Annotations, annotation.ClusterPaused)
	kept.Spec.Paused = c.Spec.Paused
	kept.Spec.ClusterNetwork = clusterv1.ClusterNetwork{Pods: c.Spec.ClusterNetwork.Pods, Services: c.Spec.ClusterNetwork.Services}
	c.Cluster = kept
}

// MachineDeployment is Cluster API's v1beta2 type. It decodes v1beta1 too.
type MachineDeployment struct {
	clusterv1.MachineDeployment
	Decoded
}

// UnmarshalJSON implements json.Unmarshaler.
func (m *MachineDeployment) UnmarshalJSON(data []byte) error {
	*m = MachineDeployment{}
	m.DecodeError = decodeEitherVersion(data, &m.TypeMeta, &m.ObjectMeta, &m.Spec, convertMachineDeployment)
	return nil
}

// DeepCopyObject implements runtime.Object.
func (m *MachineDeployment) DeepCopyObject() runtime.Object {
	return &MachineDeployment{*m.DeepCopy(), m.Decoded}
}

// Trim drops what is never read.
func (m *MachineDeployment) Trim() {
	kept := clusterv1.MachineDeployment{ObjectMeta: kube.Identity(m.ObjectMeta)}
	kept.Spec.ClusterName, kept.Spec.Replicas = m.Spec.ClusterName, m.Spec.Replicas
	if name := m.TemplateName(); name != "" {
		kept.Spec.Template.Spec.Bootstrap.ConfigRef = clusterv1.ContractVersionedObjectReference{Kind: ConfigTemplates.Kind, Name: name}
	}
	m.MachineDeployment = kept
}

// TemplateName is the name of its machines' OpenshiftAssistedConfigTemplate, or "".
func (m *MachineDeployment) TemplateName() string {
	if ref := m.Spec.Template.Spec.Bootstrap.ConfigRef; ref.Kind == ConfigTemplates.Kind {
		return ref.Name
	}
	return ""
}

// decodeEitherVersion reads a v1beta2 spec, or converts a v1beta1 spec to one.
func decodeEitherVersion[Old, Spec any](
	data []byte, typeMeta *metav1.TypeMeta, meta *metav1.ObjectMeta, spec *Spec, convert func(*Old, *Spec) error,
) *kube.DecodeError {
	failure := decodeSpec(data, typeMeta, meta, spec)
	if typeMeta.GroupVersionKind().Version != clusterv1beta1.GroupVersion.Version {
		return failure
	}
	var old Old
	failure = decodeSpec(data, typeMeta, meta, &old)
	*spec = *new(Spec)
	if convert(&old, spec) != nil {
		return cmp.Or(failure, &kube.DecodeError{Field: "spec"})
	}
	return failure
}

func convertCluster(in *clusterv1beta1.ClusterSpec, out *clusterv1.ClusterSpec) error {
	err := clusterv1beta1.Convert_v1beta1_ClusterSpec_To_v1beta2_ClusterSpec(in, out, nil)
	out.ControlPlaneRef = convertReference(in.ControlPlaneRef)
	return err
}

func convertMachineDeployment(in *clusterv1beta1.MachineDeploymentSpec, out *clusterv1.MachineDeploymentSpec) error {
	err := clusterv1beta1.Convert_v1beta1_MachineDeploymentSpec_To_v1beta2_MachineDeploymentSpec(in, out, nil)
	out.Template.Spec.Bootstrap.ConfigRef = convertReference(in.Template.Spec.Bootstrap.ConfigRef)
	return err
}

// convertReference does what the module's functions leave to Cluster API's conversion webhook.
func convertReference(ref *corev1.ObjectReference) clusterv1.ContractVersionedObjectReference {
	if ref == nil {
		return clusterv1.ContractVersionedObjectReference{}
	}
	return clusterv1.ContractVersionedObjectReference{APIGroup: ref.GroupVersionKind().Group, Kind: ref.Kind, Name: ref.Name}
}
