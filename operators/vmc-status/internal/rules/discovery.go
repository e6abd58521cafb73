package rules

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/pkg/annotation"
)

// Discovery is what one release discovers.
type Discovery struct {
	Policy
	Selector labels.Selector
	// Release is the release's Lease name.
	Release string
}

// Need is what a Cluster needs of discovery.
type Need int

// A Cluster that should have a VMC NeedsVMC, unless another VMC has its name.
const (
	NeedsNothing Need = iota
	NeedsVMC
	NeedsName
)

// Need takes the Cluster and the VMC of the same key, either of which may be
// nil, and other VMCs that may refer to the Cluster.
func (d Discovery) Need(cluster *metav1.PartialObjectMetadata, namesake *api.VMC, others []*api.VMC) Need {
	if cluster == nil || cluster.DeletionTimestamp != nil || !d.selects(cluster) {
		return NeedsNothing
	}
	standsForCluster := func(vmc *api.VMC) bool {
		key, named := vmc.Cluster()
		owner := vmc.DiscoveredFrom()
		return named && key == types.NamespacedName{Namespace: cluster.Namespace, Name: cluster.Name} || owner != nil && owner.UID == cluster.UID
	}
	switch {
	case slices.ContainsFunc(others, standsForCluster):
		return NeedsNothing
	case namesake == nil:
		return NeedsVMC
	case standsForCluster(namesake):
		return NeedsNothing
	default:
		return NeedsName
	}
}

// NewVMC returns the VMC to create for a Cluster.
func (d Discovery) NewVMC(cluster *metav1.PartialObjectMetadata) *api.VMC {
	vmc := &api.VMC{
		ObjectMeta: metav1.ObjectMeta{
			Namespace:   cluster.Namespace,
			Name:        cluster.Name,
			Labels:      map[string]string{string(annotation.ManagedBy): api.Operator},
			Annotations: map[string]string{string(annotation.DiscoveredBy): d.Release},
		},
	}
	vmc.ObjectMeta = d.Follow(vmc, cluster)
	return vmc
}

// Follow returns the metadata that the VMC of a Cluster's name should have. A
// discovered one has that Cluster's labels, and gets back an owner reference that was lost.
func (d Discovery) Follow(vmc *api.VMC, cluster *metav1.PartialObjectMetadata) metav1.ObjectMeta {
	owner := vmc.DiscoveredFrom()
	if owner == nil || owner.UID != "" && owner.UID != cluster.UID || d.LeavesAlone(vmc) {
		return vmc.ObjectMeta
	}
	wanted := withLabelsOf(vmc.ObjectMeta, cluster.Labels)
	if owner.UID == "" {
		reference := metav1.OwnerReference{APIVersion: cluster.APIVersion, Kind: api.ClusterKind.Kind, Name: cluster.Name, UID: cluster.UID}
		wanted.OwnerReferences = append(slices.Clone(vmc.OwnerReferences), reference)
	}
	return wanted
}

// Outlived reports whether this release must delete the VMC, which may be nil.
// read gives the Cluster of a key, or nil if there is none.
func (d Discovery) Outlived(vmc *api.VMC, read func(types.NamespacedName) (*metav1.PartialObjectMetadata, error)) (bool, error) {
	if vmc == nil || vmc.DeletionTimestamp != nil || d.LeavesAlone(vmc) || annotation.DiscoveredBy.Get(vmc) != d.Release {
		return false, nil
	}
	owner := vmc.DiscoveredFrom()
	if owner == nil || owner.UID == "" {
		// A restore may bring a VMC back before its Cluster.
		return false, nil
	}
	cluster, err := read(types.NamespacedName{Namespace: vmc.Namespace, Name: owner.Name})
	if err != nil {
		return false, err
	}
	return cluster == nil || cluster.UID != owner.UID || !d.selects(cluster), nil
}

func (d Discovery) selects(cluster *metav1.PartialObjectMetadata) bool {
	return d.Selector.Matches(labels.Set(cluster.Labels))
}
