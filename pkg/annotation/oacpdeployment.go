package annotation

// What oacp-deployment reads.
const (
	// ClusterPaused stops work on a cluster, whatever its value.
	ClusterPaused Key = "cluster.x-k8s.io/paused"
	// ReleaseImage on a control plane is the whole release image.
	ReleaseImage Key = "fleetops.dev/release-image"
	// ReleaseRepository on a control plane replaces the repository of the release image.
	ReleaseRepository Key = "cluster.x-k8s.io/release-image-repository-override"
	// MachineNetworks on a control plane lists the CIDRs of the nodes' networks, separated by commas.
	MachineNetworks Key = "fleetops.dev/machine-networks"
	// ControlPlaneOverrides on a control plane is a JSON object for InstallOverrides.
	ControlPlaneOverrides Key = "controlplane.cluster.x-k8s.io/install-config-override"
)

// What oacp-deployment writes on a ClusterImageSet, beside Owner.
const (
	// ComputedImage is the control plane's image that the ClusterImageSet is known to hold, by tag or by digest.
	ComputedImage Key = "fleetops.dev/computed-image"
	// Adopted marks a set that somebody else created, which is never deleted.
	Adopted Key = "fleetops.dev/adopted"
)

// What oacp-deployment writes on an AgentClusterInstall, beside ClusterName.
const (
	// InstallOverrides is a JSON object that assisted-service lays over the install-config.
	InstallOverrides Key = "agent-install.openshift.io/install-config-overrides"
	// ManagedOverrides lists the keys of InstallOverrides that the operator wrote.
	ManagedOverrides Key = "fleetops.dev/managed-overrides"
	// InheritedCapabilities lists the capabilities that another writer had enabled before the operator took over.
	InheritedCapabilities Key = "fleetops.dev/inherited-capabilities"
	// ManagedLabels lists the labels that the operator copied from the machine template.
	ManagedLabels Key = "fleetops.dev/managed-labels"

	// OfControlPlane is Cluster API's mark on the parts of a control plane.
	OfControlPlane Label = "cluster.x-k8s.io/control-plane"
	// ControlPlaneName says which control plane that is.
	ControlPlaneName Label = "cluster.x-k8s.io/control-plane-name"
	// InstallConsumer tells assisted-service which kind drives the install.
	InstallConsumer Label = "agentclusterinstalls.agent-install.openshift.io/consumer"
)
