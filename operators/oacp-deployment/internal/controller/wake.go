package controller

import (
	"strings"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/operators/oacp-deployment/internal/plan"
	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/served"
)

// connect has each change wake the ClusterDeployments that it bears on. A key
// with no ClusterDeployment costs two lookups, and is how its sets get deleted.
func (c *caches) connect(loop *operator.Loop) {
	operator.Drive(loop, c.deployments)
	operator.Follow(loop, c.controlPlanes, func(cp *api.ControlPlane) []served.Key { return c.ofControlPlanes(served.KeyOf(cp)) })
	operator.Follow(loop, c.clusters, func(cluster *api.Cluster) []served.Key { return c.ofCluster(served.KeyOf(cluster)) })
	operator.Follow(loop, c.machineDeployments, func(m *api.MachineDeployment) []served.Key { return c.ofCluster(api.Beside(m, m.Spec.ClusterName)) })
	operator.Follow(loop, c.bootstrapConfigs, func(b *api.BootstrapConfig) []served.Key { return c.ofCluster(api.Beside(b, b.ClusterName)) })
	operator.Follow(loop, c.installs, func(install *api.Install) []served.Key {
		set, _ := c.imageSets.Get(served.Key{Name: install.Spec.ImageSetRef.Name}) // The set's cache wakes everything once it can answer.
		return append(c.ofInstalls(served.KeyOf(install)), ownerOf(set)...)
	})
	operator.Follow(loop, c.imageSets, func(set *api.ImageSet) []served.Key {
		return append(c.ofInstalls(c.installs.Keys(byImageSet, set.Name)...), ownerOf(set)...)
	})
	operator.Follow(loop, c.ownConfigMaps, ownersOf)
	operator.FollowNamed(loop, c.configMaps, c.ofConfigMap)

	// These changes reach further, so they are told apart from the frequent ones.
	c.imageSets.Subscribe(func(change served.Change[*api.ImageSet]) {
		if change.Old != nil && (change.New == nil || annotation.Owner.Get(change.Old) != annotation.Owner.Get(change.New)) {
			loop.Wake(c.claimantsOf(change.Key.Name)...)
		}
	})
	c.installs.Subscribe(func(change served.Change[*api.Install]) {
		if change.Old != nil && (change.New == nil || change.Old.Spec.ImageSetRef != change.New.Spec.ImageSetRef) {
			loop.Wake(c.claimantsOf(change.Old.Spec.ImageSetRef.Name)...)
		}
		if !change.Initial && change.Old.Lists(plan.LegacyManifests) != change.New.Lists(plan.LegacyManifests) {
			loop.Wake(c.ofLegacyManifests(change.Key.Namespace)...)
		}
	})
	c.controlPlanes.Subscribe(func(change served.Change[*api.ControlPlane]) {
		if change.Old == nil {
			return
		}
		if registry := api.Beside(change.Old, change.Old.RegistryName()); change.New == nil || change.New.RegistryName() != registry.Name {
			c.configMaps.Forget(registry)
		}
	})
}

func (c *caches) ofControlPlanes(controlPlanes ...served.Key) (deployments []served.Key) {
	for _, controlPlane := range controlPlanes {
		deployments = append(deployments, referrers(c.deployments, byControlPlane, controlPlane)...)
	}
	return deployments
}

func (c *caches) ofCluster(cluster served.Key) []served.Key {
	return c.ofControlPlanes(referrers(c.controlPlanes, byCluster, cluster)...)
}

func (c *caches) ofInstalls(installs ...served.Key) (deployments []served.Key) {
	for _, install := range installs {
		deployments = append(deployments, referrers(c.deployments, byInstall, install)...)
	}
	return deployments
}

func (c *caches) ofConfigMap(key served.Key) []served.Key {
	deployments := c.ofControlPlanes(c.controlPlanes.Keys(byRegistry, key.String())...)
	if name, isManifests := strings.CutSuffix(key.Name, plan.ManifestsSuffix); isManifests {
		deployments = append(deployments, served.Key{Namespace: key.Namespace, Name: name})
	}
	if key.Name == plan.LegacyManifests {
		deployments = append(deployments, c.ofLegacyManifests(key.Namespace)...)
	}
	return deployments
}

func (c *caches) ofLegacyManifests(namespace string) []served.Key {
	own, _ := c.ownConfigMaps.Get(served.Key{Namespace: namespace, Name: plan.LegacyManifests}) // As for sets.
	return append(c.ofInstalls(c.installs.Keys(byLegacyUse, namespace)...), ownersOf(own)...)
}

// claimantsOf returns the ClusterDeployments that could take or adopt a set of that name.
func (c *caches) claimantsOf(imageSet string) []served.Key {
	deployments := c.deployments.Keys(byName, imageSet)
	if deployment, qualified := plan.Unqualify(imageSet); qualified {
		deployments = append(deployments, deployment)
	}
	return deployments
}

func ownerOf(set *api.ImageSet) []served.Key {
	if set != nil {
		if owner, valid := annotation.ImageSetOwner(set); valid {
			return []served.Key{owner}
		}
	}
	return nil
}

func ownersOf(configMap *api.ConfigMap) (deployments []served.Key) {
	if configMap != nil {
		for _, owner := range configMap.OwnerReferences {
			deployments = append(deployments, api.Beside(configMap, owner.Name))
		}
	}
	return deployments
}
