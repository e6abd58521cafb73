package controller

import (
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/operators/vmc-status/internal/rules"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/served"
)

// controlPlanes watches each control plane kind for as long as some Cluster
// names it. It follows the Clusters and not the reconciles, so a standby is warm.
type controlPlanes struct {
	runtime *operator.Runtime
	// started is called with each new cache, before anything can read it.
	started func(*served.Cache[*api.ControlPlane])

	mu     sync.RWMutex
	users  map[schema.GroupVersionKind]int
	caches map[schema.GroupVersionKind]*served.Cache[*api.ControlPlane]
}

func watchControlPlanes(runtime *operator.Runtime, clusters *served.Cache[*api.Cluster], started func(*served.Cache[*api.ControlPlane])) *controlPlanes {
	c := &controlPlanes{
		runtime: runtime, started: started,
		users:  map[schema.GroupVersionKind]int{},
		caches: map[schema.GroupVersionKind]*served.Cache[*api.ControlPlane]{},
	}
	clusters.Subscribe(func(change served.Change[*api.Cluster]) {
		if before, after := controlPlaneKind(change.Old), controlPlaneKind(change.New); before != after {
			c.count(after, +1)
			c.count(before, -1)
		}
	})
	return c
}

func (c *controlPlanes) get(cluster *api.Cluster) (*api.ControlPlane, error) {
	c.mu.RLock()
	cache := c.caches[controlPlaneKind(cluster)]
	c.mu.RUnlock()
	if cache == nil {
		// The Cluster has only just changed, and the wake-up for that is still to come.
		return nil, served.ErrSyncing
	}
	key, _ := cluster.ControlPlane()
	return cache.Get(key)
}

func (c *controlPlanes) count(kind schema.GroupVersionKind, delta int) {
	if kind.Empty() {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.users[kind] += delta
	switch cache, users := c.caches[kind], c.users[kind]; {
	case cache == nil && users > 0:
		c.caches[kind] = c.watch(kind)
	case cache != nil && users <= 0:
		cache.Stop()
		delete(c.caches, kind)
	}
	if c.users[kind] == 0 {
		delete(c.users, kind)
	}
}

func (c *controlPlanes) watch(kind schema.GroupVersionKind) *served.Cache[*api.ControlPlane] {
	choose := func(resource served.Resource) string {
		return rules.ControlPlaneAPIVersion(kind.Version, resource.Labels, resource.Versions)
	}
	cache := served.NewCache(c.runtime.API, served.Kind{Group: kind.Group, Kind: kind.Kind, Choose: choose}, served.CacheOptions[*api.ControlPlane]{
		Selection: c.runtime.Shard.Related(),
		Optional:  true,
		Trim:      func(controlPlane *api.ControlPlane) { api.KeepIdentity(&controlPlane.ObjectMeta) },
	})
	c.started(cache)
	return cache
}

// controlPlaneKind is empty for no Cluster or no control plane, and has a version only if the reference does.
func controlPlaneKind(cluster *api.Cluster) (kind schema.GroupVersionKind) {
	if cluster == nil {
		return kind
	}
	if _, named := cluster.ControlPlane(); !named {
		return kind
	}
	ref := cluster.Spec.ControlPlaneRef
	return schema.GroupVersionKind{Group: ref.Group(), Version: ref.Version(), Kind: ref.Kind}
}
