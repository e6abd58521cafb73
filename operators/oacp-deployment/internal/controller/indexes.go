package controller

import (
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/operators/oacp-deployment/internal/rules"
)

const (
	byName         = "name"
	byControlPlane = "controlPlane"
	byInstall      = "install"
	byCluster      = "cluster"
	byRegistry     = "registry"
	byTemplate     = "template"
	byImageSet     = "imageSet"
	byManifests    = "manifests"
	byOwner        = "owner"
)

var (
	clusterDeploymentIndexes = map[string]client.IndexerFunc{
		byName:         index((*api.ClusterDeployment).GetName),
		byControlPlane: indexUnlessSameName((*api.ClusterDeployment).ControlPlaneName),
		byInstall:      indexUnlessSameName((*api.ClusterDeployment).InstallName),
	}
	controlPlaneIndexes = map[string]client.IndexerFunc{
		byCluster:  indexUnlessSameName((*api.OpenshiftAssistedControlPlane).ClusterName),
		byRegistry: index((*api.OpenshiftAssistedControlPlane).RegistryName),
	}
	machineDeploymentIndexes = map[string]client.IndexerFunc{
		byCluster:  index(func(pool *api.MachineDeployment) string { return pool.Spec.ClusterName }),
		byTemplate: index((*api.MachineDeployment).TemplateName),
	}
	installIndexes = map[string]client.IndexerFunc{
		byImageSet: index(func(install *api.AgentClusterInstall) string { return install.Spec.ImageSetRef.Name }),
		byManifests: index(func(install *api.AgentClusterInstall) string {
			if install.Lists(rules.LegacyManifests) {
				return rules.LegacyManifests
			}
			return ""
		}),
	}
	imageSetIndexes = map[string]client.IndexerFunc{
		byOwner: index(func(imageSet *api.ClusterImageSet) string {
			if owner, valid := imageSet.Owner(); valid && owner.Name != imageSet.Name {
				return owner.String()
			}
			return ""
		}),
	}
)

// index leaves out the objects for which value is empty.
func index[T client.Object](value func(T) string) client.IndexerFunc {
	return func(object client.Object) []string {
		if indexed := value(object.(T)); indexed != "" {
			return []string{indexed}
		}
		return nil
	}
}

// indexUnlessSameName saves the memory of the usual case, in which an object
// refers to one of its own name. Look-ups go through referrers, which adds that case.
func indexUnlessSameName[T client.Object](name func(T) string) client.IndexerFunc {
	return index(func(object T) string {
		if referred := name(object); referred != object.GetName() {
			return referred
		}
		return ""
	})
}
