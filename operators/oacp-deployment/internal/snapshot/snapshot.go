// Package snapshot holds objects in memory, for the subcommands, which have no cache.
package snapshot

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/operators/oacp-deployment/internal/rules"
	"fleetops.dev/pkg/annotation"
)

// Snapshot is a rules.Reader that never fails.
type Snapshot struct {
	// ClusterDeployments are in the order in which they were added.
	ClusterDeployments []*api.ClusterDeployment

	controlPlanes      map[types.NamespacedName]*api.OpenshiftAssistedControlPlane
	clusters           map[types.NamespacedName]*api.Cluster
	installs           map[types.NamespacedName]*api.AgentClusterInstall
	imageSets          map[string]*api.ClusterImageSet
	configMaps         map[types.NamespacedName]*corev1.ConfigMap
	mirrors            map[types.NamespacedName]*api.Mirrors
	machineDeployments map[types.NamespacedName][]*api.MachineDeployment
	templates          map[types.NamespacedName]*api.OpenshiftAssistedConfigTemplate
	imageSetUsers      map[string][]types.NamespacedName
	legacyUsers        map[string][]types.NamespacedName
}

// New returns an empty snapshot.
func New() *Snapshot {
	return &Snapshot{
		controlPlanes:      map[types.NamespacedName]*api.OpenshiftAssistedControlPlane{},
		clusters:           map[types.NamespacedName]*api.Cluster{},
		installs:           map[types.NamespacedName]*api.AgentClusterInstall{},
		imageSets:          map[string]*api.ClusterImageSet{},
		configMaps:         map[types.NamespacedName]*corev1.ConfigMap{},
		mirrors:            map[types.NamespacedName]*api.Mirrors{},
		machineDeployments: map[types.NamespacedName][]*api.MachineDeployment{},
		templates:          map[types.NamespacedName]*api.OpenshiftAssistedConfigTemplate{},
		imageSetUsers:      map[string][]types.NamespacedName{},
		legacyUsers:        map[string][]types.NamespacedName{},
	}
}

// Add trims the object and keeps it. Each may be added once.
func (s *Snapshot) Add(object metav1.Object) {
	if custom, is := object.(api.Object); is {
		custom.Trim()
	}
	key := api.KeyOf(object)
	switch object := object.(type) {
	case *api.OpenshiftAssistedControlPlane:
		s.controlPlanes[key] = object
	case *api.Cluster:
		s.clusters[key] = object
	case *api.ClusterImageSet:
		s.imageSets[key.Name] = object
	case *corev1.ConfigMap:
		s.mirrors[key] = api.MirrorsOf(object)
		api.TrimManifests(object)
		s.configMaps[key] = object
	case *api.MachineDeployment:
		cluster := api.Beside(object, object.Spec.ClusterName)
		s.machineDeployments[cluster] = append(s.machineDeployments[cluster], object)
	case *api.OpenshiftAssistedConfigTemplate:
		s.templates[key] = object
	case *api.ClusterDeployment:
		s.ClusterDeployments = append(s.ClusterDeployments, object)
	case *api.AgentClusterInstall:
		s.installs[key] = object
		set := object.Spec.ImageSetRef.Name
		s.imageSetUsers[set] = append(s.imageSetUsers[set], key)
		if object.Lists(rules.LegacyManifests) {
			s.legacyUsers[key.Namespace] = append(s.legacyUsers[key.Namespace], key)
		}
	}
}

// ControlPlane implements rules.Reader.
func (s *Snapshot) ControlPlane(key types.NamespacedName) (*api.OpenshiftAssistedControlPlane, error) {
	return s.controlPlanes[key], nil
}

// Cluster implements rules.Reader.
func (s *Snapshot) Cluster(key types.NamespacedName) (*api.Cluster, error) {
	return s.clusters[key], nil
}

// MachineDeployments implements rules.Reader.
func (s *Snapshot) MachineDeployments(cluster types.NamespacedName) ([]*api.MachineDeployment, error) {
	return s.machineDeployments[cluster], nil
}

// ConfigTemplate implements rules.Reader.
func (s *Snapshot) ConfigTemplate(key types.NamespacedName) (*api.OpenshiftAssistedConfigTemplate, error) {
	return s.templates[key], nil
}

// AgentClusterInstall implements rules.Reader.
func (s *Snapshot) AgentClusterInstall(key types.NamespacedName) (*api.AgentClusterInstall, error) {
	return s.installs[key], nil
}

// ClusterImageSet implements rules.Reader.
func (s *Snapshot) ClusterImageSet(name string) (*api.ClusterImageSet, error) {
	return s.imageSets[name], nil
}

// Mirrors implements rules.Reader.
func (s *Snapshot) Mirrors(key types.NamespacedName) (*api.Mirrors, error) {
	return s.mirrors[key], nil
}

// Manifests implements rules.Reader.
func (s *Snapshot) Manifests(key types.NamespacedName) (*corev1.ConfigMap, error) {
	return s.configMaps[key], nil
}

// OwnManifests implements rules.Reader.
func (s *Snapshot) OwnManifests(key types.NamespacedName) (*corev1.ConfigMap, error) {
	if found := s.configMaps[key]; found != nil && annotation.ManagedBy.Get(found) == api.Operator {
		return found, nil
	}
	return nil, nil
}

// ImageSetUsers implements rules.Reader.
func (s *Snapshot) ImageSetUsers(name string) ([]types.NamespacedName, error) {
	return s.imageSetUsers[name], nil
}

// LegacyManifestUsers implements rules.Reader.
func (s *Snapshot) LegacyManifestUsers(namespace string) ([]types.NamespacedName, error) {
	return s.legacyUsers[namespace], nil
}
