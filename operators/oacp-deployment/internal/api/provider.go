package api

import (
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/kube"
)

// OpenshiftAssistedControlPlane has the fields that the operator reads of the provider's kind.
type OpenshiftAssistedControlPlane struct {
	metav1.TypeMeta
	metav1.ObjectMeta `json:"metadata"`
	Spec              ControlPlaneSpec `json:"spec"`

	// ServedAs is the apiVersion that it was read in. A client clears the one in TypeMeta.
	ServedAs string `json:"-"`
	Decoded
}

// ControlPlaneSpec is the same in every version, as far as it is read.
type ControlPlaneSpec struct {
	Replicas            int    `json:"replicas"`
	DistributionVersion string `json:"distributionVersion"`
	MachineTemplate     struct {
		Metadata struct {
			Labels map[string]string `json:"labels"`
		} `json:"metadata"`
	} `json:"machineTemplate"`
	Config    ControlPlaneConfig `json:"config"`
	Bootstrap BootstrapSpec      `json:"openshiftAssistedConfigSpec"`
}

// ControlPlaneConfig is how the cluster is to be installed.
type ControlPlaneConfig struct {
	ClusterName            string          `json:"clusterName"`
	PullSecretRef          Ref             `json:"pullSecretRef"`
	APIVIPs                []string        `json:"apiVIPs"`
	IngressVIPs            []string        `json:"ingressVIPs"`
	SSHAuthorizedKey       string          `json:"sshAuthorizedKey"`
	MastersSchedulable     bool            `json:"mastersSchedulable"`
	Proxy                  *Proxy          `json:"proxy"`
	DiskEncryption         *DiskEncryption `json:"diskEncryption"`
	ManifestsConfigMapRefs []Ref           `json:"manifestsConfigMapRefs"`
	ImageRegistryRef       *Ref            `json:"imageRegistryRef"`
	Capabilities           struct {
		Baseline   string   `json:"baselineCapability"`
		Additional []string `json:"additionalEnabledCapabilities"`
	} `json:"capabilities"`
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *OpenshiftAssistedControlPlane) UnmarshalJSON(data []byte) error {
	*c = OpenshiftAssistedControlPlane{}
	c.DecodeError = decodeSpec(data, &c.TypeMeta, &c.ObjectMeta, &c.Spec)
	c.ServedAs = c.APIVersion
	return nil
}

// DeepCopyObject implements runtime.Object.
func (c *OpenshiftAssistedControlPlane) DeepCopyObject() runtime.Object {
	out := *c
	c.DeepCopyInto(&out.ObjectMeta)
	out.Spec.MachineTemplate.Metadata.Labels = maps.Clone(c.Spec.MachineTemplate.Metadata.Labels)
	config := &out.Spec.Config
	config.APIVIPs, config.IngressVIPs = slices.Clone(config.APIVIPs), slices.Clone(config.IngressVIPs)
	config.Proxy, config.DiskEncryption = clonePointer(config.Proxy), clonePointer(config.DiskEncryption)
	config.ManifestsConfigMapRefs, config.ImageRegistryRef = slices.Clone(config.ManifestsConfigMapRefs), clonePointer(config.ImageRegistryRef)
	config.Capabilities.Additional = slices.Clone(config.Capabilities.Additional)
	return &out
}

// ClusterName is the name of the Cluster that owns it, or "".
func (c *OpenshiftAssistedControlPlane) ClusterName() string { return OwnerOf(c, Clusters).Name }

// RegistryName is the name of the ConfigMap that describes its mirrors, or "".
func (c *OpenshiftAssistedControlPlane) RegistryName() string {
	if ref := c.Spec.Config.ImageRegistryRef; ref != nil {
		return ref.Name
	}
	return ""
}

// Trim drops what is never read.
func (c *OpenshiftAssistedControlPlane) Trim() {
	kept := kube.Identity(c.ObjectMeta)
	kept.OwnerReferences = ownersOf(c, Clusters)
	kept.Annotations = annotation.Only(c.Annotations,
		annotation.ClusterPaused, annotation.ReleaseImage, annotation.ReleaseRepository, annotation.ControlPlaneOverrides, annotation.MachineNetworks)
	c.TypeMeta, c.ObjectMeta = metav1.TypeMeta{}, kept
}

// OpenshiftAssistedConfigTemplate has the fields that the operator reads of the provider's kind.
type OpenshiftAssistedConfigTemplate struct {
	metav1.TypeMeta
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Template struct {
			Spec BootstrapSpec `json:"spec"`
		} `json:"template"`
	} `json:"spec"`

	Decoded
}

// BootstrapSpec describes one machine.
type BootstrapSpec struct {
	CPUArchitecture string `json:"cpuArchitecture"`
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *OpenshiftAssistedConfigTemplate) UnmarshalJSON(data []byte) error {
	*c = OpenshiftAssistedConfigTemplate{}
	c.DecodeError = decodeSpec(data, &c.TypeMeta, &c.ObjectMeta, &c.Spec)
	return nil
}

// DeepCopyObject implements runtime.Object.
func (c *OpenshiftAssistedConfigTemplate) DeepCopyObject() runtime.Object {
	out := *c
	c.DeepCopyInto(&out.ObjectMeta)
	return &out
}

// Trim drops what is never read.
func (c *OpenshiftAssistedConfigTemplate) Trim() {
	c.TypeMeta, c.ObjectMeta = metav1.TypeMeta{}, kube.Identity(c.ObjectMeta)
}
