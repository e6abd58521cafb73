package annotation

// Keys of vmc-status.
const (
	// DiscoveredBy, on a VMC, holds the Lease name of the release that made it.
	DiscoveredBy Key = "fleetops.dev/discovered-by"
	// CopiedLabels, on a discovered VMC or a ClusterProfile, lists the keys of the
	// labels that follow its Cluster or its VMC, joined by ",".
	CopiedLabels Key = "fleetops.dev/copied-labels"

	// ContractV1Beta2, on a provider's CRD, lists the versions that keep
	// Cluster API's v1beta2 contract, joined by "_".
	ContractV1Beta2 Label = "cluster.x-k8s.io/v1beta2"
	// ContractV1Beta1 is the same for the v1beta1 contract.
	ContractV1Beta1 Label = "cluster.x-k8s.io/v1beta1"
)
