package api

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/pkg/annotation"
)

// Cluster is Cluster API's Cluster.
type Cluster struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Paused         bool `json:"paused"`
		ClusterNetwork struct {
			Pods     NetworkRanges `json:"pods"`
			Services NetworkRanges `json:"services"`
		} `json:"clusterNetwork"`
	} `json:"spec"`
}

// NetworkRanges are the address ranges of one network.
type NetworkRanges struct {
	CIDRBlocks []string `json:"cidrBlocks"`
}

// Trim drops what is never read.
func (c *Cluster) Trim() {
	trim(&c.ObjectMeta, metav1.ObjectMeta{Annotations: annotation.Only(c.Annotations, annotation.ClusterPaused)})
}

// MachineDeployment is a pool of workers.
type MachineDeployment struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		ClusterName string `json:"clusterName"`
		Replicas    *int32 `json:"replicas"`
	} `json:"spec"`
}

// Trim drops what is never read.
func (m *MachineDeployment) Trim() { trim(&m.ObjectMeta, metav1.ObjectMeta{}) }

// BootstrapConfig is an OpenshiftAssistedConfig.
type BootstrapConfig struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		CPUArchitecture string `json:"cpuArchitecture"`
	} `json:"spec"`
	// ClusterName is the label's value. There is a config for each machine, and a map for each is too much.
	ClusterName string `json:"-"`
}

// Trim drops what is never read, and fills in ClusterName.
func (b *BootstrapConfig) Trim() {
	b.ClusterName = annotation.ClusterName.Get(b)
	trim(&b.ObjectMeta, metav1.ObjectMeta{})
}

// ControlPlane is an OpenshiftAssistedControlPlane.
type ControlPlane struct {
	APIVersion        string `json:"apiVersion"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Replicas            int    `json:"replicas"`
		DistributionVersion string `json:"distributionVersion"`
		MachineTemplate     struct {
			Metadata struct {
				Labels map[string]string `json:"labels"`
			} `json:"metadata"`
		} `json:"machineTemplate"`
		Config ControlPlaneConfig `json:"config"`
	} `json:"spec"`
}

// ControlPlaneConfig is how the cluster is to be installed.
type ControlPlaneConfig struct {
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

// ClusterName is the name of the Cluster that owns it, or "".
func (c *ControlPlane) ClusterName() string { return OwnerOf(c, Clusters).Name }

// RegistryName is the name of the ConfigMap that describes its mirrors, or "".
func (c *ControlPlane) RegistryName() string {
	if ref := c.Spec.Config.ImageRegistryRef; ref != nil {
		return ref.Name
	}
	return ""
}

// Trim drops what is never read.
func (c *ControlPlane) Trim() {
	trim(&c.ObjectMeta, metav1.ObjectMeta{
		OwnerReferences: ownersOf(c, Clusters),
		Annotations: annotation.Only(c.Annotations,
			annotation.ClusterPaused, annotation.ReleaseImage, annotation.ReleaseRepository, annotation.ControlPlaneOverrides),
	})
}
