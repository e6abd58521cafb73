// Package snapshot holds objects in memory, for planning with no cluster.
package snapshot

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/operators/oacp-deployment/internal/plan"
	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/served"
)

// Object is any of the api package's kinds.
type Object interface {
	metav1.Object
	Trim()
}

// Snapshot is a plan.Reader that never fails.
type Snapshot struct {
	controlPlanes      map[served.Key]*api.ControlPlane
	clusters           map[served.Key]*api.Cluster
	installs           map[served.Key]*api.Install
	imageSets          map[string]*api.ImageSet
	configMaps         map[served.Key]*api.ConfigMap
	machineDeployments map[served.Key][]*api.MachineDeployment
	bootstrapConfigs   map[served.Key][]*api.BootstrapConfig
	imageSetUsers      map[string][]served.Key
	legacyUsers        map[string][]served.Key
}

// New returns an empty snapshot.
func New() *Snapshot {
	return &Snapshot{
		controlPlanes:      map[served.Key]*api.ControlPlane{},
		clusters:           map[served.Key]*api.Cluster{},
		installs:           map[served.Key]*api.Install{},
		imageSets:          map[string]*api.ImageSet{},
		configMaps:         map[served.Key]*api.ConfigMap{},
		machineDeployments: map[served.Key][]*api.MachineDeployment{},
		bootstrapConfigs:   map[served.Key][]*api.BootstrapConfig{},
		imageSetUsers:      map[string][]served.Key{},
		legacyUsers:        map[string][]served.Key{},
	}
}

// Add trims the object and keeps it. Each may be added once.
func (s *Snapshot) Add(object Object) {
	object.Trim()
	switch key := served.KeyOf(object); object := object.(type) {
	case *api.ControlPlane:
		s.controlPlanes[key] = object
	case *api.Cluster:
		s.clusters[key] = object
	case *api.ImageSet:
		s.imageSets[key.Name] = object
	case *api.ConfigMap:
		s.configMaps[key] = object
	case *api.MachineDeployment:
		cluster := api.Beside(object, object.Spec.ClusterName)
		s.machineDeployments[cluster] = append(s.machineDeployments[cluster], object)
	case *api.BootstrapConfig:
		cluster := api.Beside(object, object.ClusterName)
		s.bootstrapConfigs[cluster] = append(s.bootstrapConfigs[cluster], object)
	case *api.Install:
		s.installs[key] = object
		set := object.Spec.ImageSetRef.Name
		s.imageSetUsers[set] = append(s.imageSetUsers[set], key)
		if object.Lists(plan.LegacyManifests) {
			s.legacyUsers[key.Namespace] = append(s.legacyUsers[key.Namespace], key)
		}
	}
}

// ControlPlane implements plan.Reader.
func (s *Snapshot) ControlPlane(key served.Key) (*api.ControlPlane, error) {
	return s.controlPlanes[key], nil
}

// Cluster implements plan.Reader.
func (s *Snapshot) Cluster(key served.Key) (*api.Cluster, error) { return s.clusters[key], nil }

// MachineDeployments implements plan.Reader.
func (s *Snapshot) MachineDeployments(cluster served.Key) ([]*api.MachineDeployment, error) {
	return s.machineDeployments[cluster], nil
}

// BootstrapConfigs implements plan.Reader.
func (s *Snapshot) BootstrapConfigs(cluster served.Key) ([]*api.BootstrapConfig, error) {
	return s.bootstrapConfigs[cluster], nil
}

// Install implements plan.Reader.
func (s *Snapshot) Install(key served.Key) (*api.Install, error) { return s.installs[key], nil }

// ImageSet implements plan.Reader.
func (s *Snapshot) ImageSet(name string) (*api.ImageSet, error) { return s.imageSets[name], nil }

// ConfigMap implements plan.Reader.
func (s *Snapshot) ConfigMap(key served.Key) (*api.ConfigMap, error) { return s.configMaps[key], nil }

// OwnConfigMap implements plan.Reader.
func (s *Snapshot) OwnConfigMap(key served.Key) (*api.ConfigMap, error) {
	if found := s.configMaps[key]; found != nil && annotation.ManagedBy.Get(found) == api.Operator {
		return found, nil
	}
	return nil, nil
}

// ImageSetUsers implements plan.Reader.
func (s *Snapshot) ImageSetUsers(name string) ([]served.Key, error) {
	return s.imageSetUsers[name], nil
}

// LegacyManifestUsers implements plan.Reader.
func (s *Snapshot) LegacyManifestUsers(namespace string) ([]served.Key, error) {
	return s.legacyUsers[namespace], nil
}
