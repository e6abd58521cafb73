package controller

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/operators/oacp-deployment/internal/plan"
	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/served"
)

const (
	byName         = "name"
	byControlPlane = "controlPlane"
	byInstall      = "install"
	byCluster      = "cluster"
	byRegistry     = "registry"
	byImageSet     = "imageSet"
	byLegacyUse    = "legacyUse"
	byOwner        = "owner"
)

type caches struct {
	deployments        *served.Cache[*api.Deployment]
	controlPlanes      *served.Cache[*api.ControlPlane]
	clusters           *served.Cache[*api.Cluster]
	machineDeployments *served.Cache[*api.MachineDeployment]
	bootstrapConfigs   *served.Cache[*api.BootstrapConfig]
	installs           *served.Cache[*api.Install]
	imageSets          *served.Cache[*api.ImageSet]
	ownConfigMaps      *served.Cache[*api.ConfigMap]
	configMaps         *served.Named[*api.ConfigMap]
}

func newCaches(server *served.API, shard operator.Shard) *caches {
	related := shard.Related()
	return &caches{
		deployments: newCache(server, api.Deployments, shard.Main(), served.Indexes[*api.Deployment]{
			byName:         func(d *api.Deployment) []string { return []string{d.Name} },
			byControlPlane: func(d *api.Deployment) []string { return unlessNamesake(d, d.ControlPlaneName()) },
			byInstall:      func(d *api.Deployment) []string { return unlessNamesake(d, d.InstallName()) },
		}),
		controlPlanes: newCache(server, api.ControlPlanes, related, served.Indexes[*api.ControlPlane]{
			byCluster:  func(c *api.ControlPlane) []string { return unlessNamesake(c, c.ClusterName()) },
			byRegistry: func(c *api.ControlPlane) []string { return under(c, c.RegistryName()) },
		}),
		clusters: newCache[*api.Cluster](server, api.Clusters, related, nil),
		machineDeployments: newCache(server, api.MachineDeployments, related, served.Indexes[*api.MachineDeployment]{
			byCluster: func(m *api.MachineDeployment) []string { return under(m, m.Spec.ClusterName) },
		}),
		bootstrapConfigs: newCache(server, api.BootstrapConfigs, related, served.Indexes[*api.BootstrapConfig]{
			byCluster: func(b *api.BootstrapConfig) []string { return under(b, b.ClusterName) },
		}),
		// Sets are cluster-scoped, so every shard must know all of their users.
		installs: served.NewCache(server, api.Installs, served.CacheOptions[*api.Install]{
			Trim: func(install *api.Install) {
				if related.HasNamespace(install.Namespace) {
					install.Trim()
				} else {
					install.TrimToImageSet()
				}
			},
			Indexes: served.Indexes[*api.Install]{
				byImageSet: func(i *api.Install) []string { return []string{i.Spec.ImageSetRef.Name} },
				byLegacyUse: func(i *api.Install) []string {
					if i.Lists(plan.LegacyManifests) {
						return []string{i.Namespace}
					}
					return nil
				},
			},
		}),
		imageSets: newCache(server, api.ImageSets, served.Selection{}, served.Indexes[*api.ImageSet]{
			byOwner: func(s *api.ImageSet) []string {
				if owner, valid := annotation.ImageSetOwner(s); valid && owner.Name != s.Name {
					return []string{owner.String()}
				}
				return nil
			},
		}),
		ownConfigMaps: newCache[*api.ConfigMap](server, api.ConfigMaps, served.Selection{
			Namespaces: shard.Namespaces, Labels: labels.SelectorFromSet(labels.Set{string(annotation.ManagedBy): api.Operator}),
		}, nil),
		configMaps: served.NewNamed(server, api.ConfigMaps, served.NamedOptions[*api.ConfigMap]{Namespaces: shard.Namespaces, Trim: (*api.ConfigMap).Trim}),
	}
}

type trimmable interface {
	metav1.Object
	Trim()
}

func newCache[T trimmable](server *served.API, kind served.Kind, selection served.Selection, indexes served.Indexes[T]) *served.Cache[T] {
	return served.NewCache(server, kind, served.CacheOptions[T]{Selection: selection, Trim: T.Trim, Indexes: indexes})
}

// under files an object under the neighbour that it names, if any.
func under(object metav1.Object, name string) []string {
	if name == "" {
		return nil
	}
	return []string{api.Beside(object, name).String()}
}

// unlessNamesake is under, except for the usual case in which both have one
// name. That needs no entry, because referrers always includes the namesake.
func unlessNamesake(object metav1.Object, name string) []string {
	if name == object.GetName() {
		return nil
	}
	return under(object, name)
}

// referrers returns the keys of the objects that may name target, by an index built with unlessNamesake.
func referrers[T metav1.Object](cache *served.Cache[T], index string, target served.Key) []served.Key {
	return append(cache.Keys(index, target.String()), target)
}
