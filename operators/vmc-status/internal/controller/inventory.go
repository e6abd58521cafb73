package controller

import (
	"k8s.io/apimachinery/pkg/labels"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/served"
)

const (
	byCluster      = "cluster"
	byClass        = "class"
	byControlPlane = "controlPlane"
)

var (
	vmcKind     = served.Kind{Group: api.VMCGroup, Kind: api.VMCKind, Versions: []string{api.VMCVersion}}
	clusterKind = served.Kind{Group: api.ClusterGroup, Kind: api.ClusterKind, Versions: []string{api.V1Beta2, api.V1Beta1}}
	classKind   = served.Kind{Group: api.ClusterGroup, Kind: api.ClusterClassKind, Versions: clusterKind.Versions}
)

// inventory is the caches that both loops read. Cluster API's are optional, so
// that imported clusters are kept whatever becomes of it.
type inventory struct {
	vmcs     *served.Cache[*api.VMC]
	clusters *served.Cache[*api.Cluster]
	classes  *served.Cache[*api.ClusterClass]
}

func watchInventory(runtime *operator.Runtime, discovered labels.Selector) inventory {
	var selectedBy []string
	requirements, _ := discovered.Requirements()
	for _, requirement := range requirements {
		selectedBy = append(selectedBy, requirement.Key())
	}
	return inventory{
		vmcs: served.NewCache(runtime.API, vmcKind, served.CacheOptions[*api.VMC]{
			Selection: runtime.Shard.Main(),
			Trim:      (*api.VMC).Trim,
			Indexes:   served.Indexes[*api.VMC]{byCluster: func(vmc *api.VMC) []string { return indexValues(clustersOf(vmc)) }},
		}),
		clusters: served.NewCache(runtime.API, clusterKind, served.CacheOptions[*api.Cluster]{
			Selection: runtime.Shard.Related(),
			Optional:  true,
			Trim:      func(cluster *api.Cluster) { cluster.Trim(selectedBy...) },
			Indexes: served.Indexes[*api.Cluster]{
				byClass:        func(cluster *api.Cluster) []string { return indexValues(ifNamed(cluster.Class())) },
				byControlPlane: func(cluster *api.Cluster) []string { return indexValues(ifNamed(cluster.ControlPlane())) },
			},
		}),
		classes: served.NewCache(runtime.API, classKind, served.CacheOptions[*api.ClusterClass]{
			Selection: runtime.Shard.Related(),
			Optional:  true,
			Trim:      func(class *api.ClusterClass) { api.KeepIdentity(&class.ObjectMeta) },
		}),
	}
}

// vmcsOf returns the VMCs that refer to a Cluster or were made for it.
func (i inventory) vmcsOf(cluster served.Key) []served.Key {
	return i.vmcs.Keys(byCluster, cluster.String())
}

// vmcsThrough returns the VMCs of the Clusters that name a class or a control plane.
func (i inventory) vmcsThrough(index string, named served.Key) (vmcs []served.Key) {
	for _, cluster := range i.clusters.Keys(index, named.String()) {
		vmcs = append(vmcs, i.vmcsOf(cluster)...)
	}
	return vmcs
}

// clustersOf returns the Cluster that a VMC refers to, and the one it was made for.
func clustersOf(vmc *api.VMC) []served.Key {
	clusters := ifNamed(vmc.Cluster())
	if owner := vmc.DiscoveredFrom(); owner != nil {
		clusters = append(clusters, served.Key{Namespace: vmc.Namespace, Name: owner.Name})
	}
	return clusters
}

func ifNamed(key served.Key, named bool) []served.Key {
	if !named {
		return nil
	}
	return []served.Key{key}
}

func indexValues(keys []served.Key) []string {
	values := make([]string, len(keys))
	for i, key := range keys {
		values[i] = key.String()
	}
	return values
}
