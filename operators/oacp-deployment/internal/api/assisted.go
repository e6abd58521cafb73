package api

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/kube"
)

// The platforms that the operator chooses between.
const (
	PlatformBareMetal = "BareMetal"
	PlatformNone      = "None"
)

// AgentClusterInstall has the fields that the operator uses of assisted-service's kind.
type AgentClusterInstall struct {
	metav1.TypeMeta
	metav1.ObjectMeta `json:"metadata"`
	Spec              InstallSpec   `json:"spec"`
	Status            InstallStatus `json:"status,omitzero"`

	Decoded
}

// UnmarshalJSON implements json.Unmarshaler.
func (i *AgentClusterInstall) UnmarshalJSON(data []byte) error {
	type plain AgentClusterInstall
	*i = AgentClusterInstall{}
	i.DecodeError = kube.Decode(data, (*plain)(i))
	return nil
}

// DeepCopyObject implements runtime.Object.
func (i *AgentClusterInstall) DeepCopyObject() runtime.Object {
	out := *i
	i.DeepCopyInto(&out.ObjectMeta)
	spec, networking := &out.Spec, &out.Spec.Networking
	spec.APIVIPs, spec.IngressVIPs = slices.Clone(spec.APIVIPs), slices.Clone(spec.IngressVIPs)
	spec.Proxy, spec.DiskEncryption = clonePointer(spec.Proxy), clonePointer(spec.DiskEncryption)
	spec.ManifestsConfigMapRefs = slices.Clone(spec.ManifestsConfigMapRefs)
	networking.ClusterNetwork, networking.ServiceNetwork = slices.Clone(networking.ClusterNetwork), slices.Clone(networking.ServiceNetwork)
	networking.MachineNetwork, networking.UserManagedNetworking = slices.Clone(networking.MachineNetwork), clonePointer(networking.UserManagedNetworking)
	spec.LoadBalancer = clonePointer(spec.LoadBalancer)
	out.Status.Conditions = slices.Clone(i.Status.Conditions)
	return &out
}

// InstallSpec has the fields that the operator sets. Structs that also hold
// other people's fields are never omitted, or a patch would remove those too.
type InstallSpec struct {
	ClusterDeploymentRef   Ref                   `json:"clusterDeploymentRef"`
	ImageSetRef            Ref                   `json:"imageSetRef"`
	PlatformType           string                `json:"platformType"`
	ProvisionRequirements  ProvisionRequirements `json:"provisionRequirements"`
	Networking             Networking            `json:"networking"`
	APIVIPs                []string              `json:"apiVIPs,omitempty"`
	IngressVIPs            []string              `json:"ingressVIPs,omitempty"`
	SSHPublicKey           string                `json:"sshPublicKey,omitempty"`
	MastersSchedulable     bool                  `json:"mastersSchedulable,omitempty"`
	Proxy                  *Proxy                `json:"proxy,omitempty"`
	DiskEncryption         *DiskEncryption       `json:"diskEncryption,omitempty"`
	ManifestsConfigMapRefs []Ref                 `json:"manifestsConfigMapRefs,omitempty"`
	// LoadBalancer is only read.
	LoadBalancer *LoadBalancer `json:"loadBalancer,omitempty"`
}

// LoadBalancer says who serves the VIPs.
type LoadBalancer struct {
	Type string `json:"type"`
}

// ProvisionRequirements are the hosts that installation waits for.
type ProvisionRequirements struct {
	ControlPlaneAgents int `json:"controlPlaneAgents"`
	WorkerAgents       int `json:"workerAgents"`
}

// Networking is the new cluster's address plan.
type Networking struct {
	ClusterNetwork        []ClusterNetwork `json:"clusterNetwork,omitempty"`
	ServiceNetwork        []string         `json:"serviceNetwork,omitempty"`
	MachineNetwork        []MachineNetwork `json:"machineNetwork,omitempty"`
	UserManagedNetworking *bool            `json:"userManagedNetworking,omitempty"`
}

// ClusterNetwork is a range of pod addresses, and the share that each node gets.
type ClusterNetwork struct {
	CIDR       string `json:"cidr"`
	HostPrefix int    `json:"hostPrefix"`
}

// MachineNetwork is a range of the nodes' own addresses.
type MachineNetwork struct {
	CIDR string `json:"cidr"`
}

// Proxy is the new cluster's egress proxy.
type Proxy struct {
	HTTPProxy  string `json:"httpProxy,omitempty"`
	HTTPSProxy string `json:"httpsProxy,omitempty"`
	NoProxy    string `json:"noProxy,omitempty"`
}

// DiskEncryption says which nodes' disks are encrypted, and how.
type DiskEncryption struct {
	EnableOn    string `json:"enableOn,omitempty"`
	Mode        string `json:"mode,omitempty"`
	TangServers string `json:"tangServers,omitempty"`
}

// Lists reports whether it takes manifests from that ConfigMap. The receiver may be nil.
func (i *AgentClusterInstall) Lists(configMap string) bool {
	return i != nil && slices.Contains(i.Spec.ManifestsConfigMapRefs, Ref{configMap})
}

// Trim drops what is never read.
func (i *AgentClusterInstall) Trim() {
	kept := kube.Identity(i.ObjectMeta)
	kept.Labels, kept.OwnerReferences = i.Labels, i.OwnerReferences
	kept.Annotations = annotation.Only(i.Annotations,
		annotation.InstallOverrides, annotation.ManagedLabels, annotation.ManagedOverrides, annotation.InheritedCapabilities)
	i.TypeMeta, i.ObjectMeta = metav1.TypeMeta{}, kept
	i.Status.trim()
}

// TrimToImageSet is Trim for one that matters only because it uses a ClusterImageSet.
func (i *AgentClusterInstall) TrimToImageSet() {
	*i = AgentClusterInstall{ObjectMeta: kube.Identity(i.ObjectMeta), Spec: InstallSpec{ImageSetRef: i.Spec.ImageSetRef}}
}
