package controller

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/pkg/served"
)

// reader is a plan.Reader for one reconcile.
type reader struct {
	*caches
	ctx context.Context
	// live has single objects read from the API server. Lists always come from the caches.
	live bool
}

func (r reader) ControlPlane(key served.Key) (*api.ControlPlane, error) {
	return one(r, api.ControlPlanes, r.controlPlanes, key)
}

func (r reader) Cluster(key served.Key) (*api.Cluster, error) {
	return one(r, api.Clusters, r.clusters, key)
}

func (r reader) Install(key served.Key) (*api.Install, error) {
	return one(r, api.Installs, r.installs, key)
}

func (r reader) ImageSet(name string) (*api.ImageSet, error) {
	return one(r, api.ImageSets, r.imageSets, served.Key{Name: name})
}

func (r reader) MachineDeployments(cluster served.Key) ([]*api.MachineDeployment, error) {
	found, err := r.machineDeployments.ByIndex(byCluster, cluster.String())
	return found, about(api.MachineDeployments, err)
}

func (r reader) BootstrapConfigs(cluster served.Key) ([]*api.BootstrapConfig, error) {
	found, err := r.bootstrapConfigs.ByIndex(byCluster, cluster.String())
	return found, about(api.BootstrapConfigs, err)
}

func (r reader) ConfigMap(key served.Key) (*api.ConfigMap, error) {
	if r.live {
		r.configMaps.Forget(key)
	}
	if own, err := r.OwnConfigMap(key); own != nil || err != nil {
		return own, err
	}
	found, err := r.configMaps.Get(r.ctx, key)
	return found, about(api.ConfigMaps, err)
}

func (r reader) OwnConfigMap(key served.Key) (*api.ConfigMap, error) {
	own, err := r.ownConfigMaps.Get(key)
	if own != nil && r.live {
		own, err = r.ownConfigMaps.Live(r.ctx, key)
	}
	return own, about(api.ConfigMaps, err)
}

func (r reader) ImageSetUsers(name string) ([]served.Key, error) {
	return r.installKeys(byImageSet, name)
}

func (r reader) LegacyManifestUsers(namespace string) ([]served.Key, error) {
	return r.installKeys(byLegacyUse, namespace)
}

// installKeys does not fail for an install that is malformed, which is another cluster's problem.
func (c *caches) installKeys(index, value string) ([]served.Key, error) {
	if err := c.installs.Err(); err != nil {
		return nil, err
	}
	keys := c.installs.Keys(index, value)
	return keys, c.installs.Err()
}

func one[T metav1.Object](r reader, kind served.Kind, cache *served.Cache[T], key served.Key) (object T, err error) {
	if r.live {
		object, err = cache.Live(r.ctx, key)
	} else {
		object, err = cache.Get(key)
	}
	return object, about(kind, err)
}

func about(kind served.Kind, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", kind.Kind, err)
}
