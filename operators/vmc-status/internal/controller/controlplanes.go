package controller

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/operators/vmc-status/internal/rules"
	"fleetops.dev/pkg/crds"
	"fleetops.dev/pkg/operator"
)

const (
	// lookupGrace is how long the start waits to learn which control plane kinds there are.
	lookupGrace = 2 * time.Second
	lookupRetry = 2 * time.Second
)

type controlPlaneCache = optional[api.ControlPlane, *api.ControlPlane]

// controlPlanes watches each control plane kind for as long as some Cluster
// names it. It follows the Clusters and not the reconciles, so a standby is warm.
type controlPlanes struct {
	mgr      *operator.Manager
	clusters *operator.OptionalCache
	// watch has the controller follow a new cache, and changed has it reconcile everything.
	watch   func(*controlPlaneCache) error
	changed func()

	// kinds holds a *namedKind by its GroupVersionKind.
	kinds sync.Map
}

type namedKind struct {
	// clusters counts those that name the kind. Only the informer's handler uses it.
	clusters int
	stop     context.CancelFunc
	// lookup is nil until the first one has ended.
	lookup atomic.Pointer[kindLookup]
}

// kindLookup is empty if the kind is not served.
type kindLookup struct {
	cache *controlPlaneCache
	err   error
}

// Warmup begins to follow the Clusters. It gives the look-ups a moment, so that readiness can wait for their caches.
func (c *controlPlanes) Warmup(ctx context.Context) error {
	registration, err := c.clusters.Informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc: func(cluster any) { c.count(ctx, cluster, +1) },
		UpdateFunc: func(before, after any) {
			c.count(ctx, after, +1)
			c.count(ctx, before, -1)
		},
		DeleteFunc: func(cluster any) { c.count(ctx, cluster, -1) },
	})
	if err != nil {
		return err
	}
	_ = wait.PollUntilContextTimeout(ctx, 10*time.Millisecond, lookupGrace, true, func(context.Context) (bool, error) {
		if err := c.clusters.Err(); err != nil || !registration.HasSynced() {
			return err != nil && !errors.Is(err, operator.ErrSyncing), nil
		}
		for _, named := range c.kinds.Range {
			if named.(*namedKind).lookup.Load() == nil {
				return false, nil
			}
		}
		return true, nil
	})
	return nil
}

// Start implements manager.Runnable. Everything was started by Warmup.
func (*controlPlanes) Start(context.Context) error { return nil }

func (c *controlPlanes) read(ctx context.Context, kind schema.GroupVersionKind, key client.ObjectKey) rules.Read[*api.ControlPlane] {
	var lookup *kindLookup
	if named, found := c.kinds.Load(kind); found {
		lookup = named.(*namedKind).lookup.Load()
	}
	switch {
	case lookup == nil:
		return rules.Read[*api.ControlPlane]{Outcome: rules.Awaited}
	case lookup.err != nil:
		return unread[*api.ControlPlane](lookup.err)
	}
	return lookup.cache.read(ctx, key)
}

func (c *controlPlanes) count(ctx context.Context, cluster any, delta int) {
	if tombstone, is := cluster.(toolscache.DeletedFinalStateUnknown); is {
		cluster = tombstone.Obj
	}
	kind := cluster.(*api.Cluster).ControlPlaneKind()
	if kind.Empty() {
		return
	}
	stored, known := c.kinds.LoadOrStore(kind, new(namedKind))
	named := stored.(*namedKind)
	if !known {
		ctx, named.stop = context.WithCancel(ctx)
		go c.follow(ctx, kind, named)
	}
	named.clusters += delta
	if named.clusters == 0 {
		c.kinds.Delete(kind)
		named.stop()
	}
}

// follow tries until the kind is watched or known not to be served. If it is served later, the Manager is rebuilt.
func (c *controlPlanes) follow(ctx context.Context, kind schema.GroupVersionKind, named *namedKind) {
	_ = wait.PollUntilContextCancel(ctx, lookupRetry, true, func(context.Context) (bool, error) {
		objects, err := c.open(ctx, kind)
		if err != nil && ctx.Err() == nil {
			c.mgr.GetLogger().Error(err, "Cannot watch a control plane kind; retrying", "kind", kind.GroupKind().String())
		}
		named.lookup.Store(&kindLookup{objects, err})
		c.changed()
		return err == nil, nil
	})
}

func (c *controlPlanes) open(ctx context.Context, kind schema.GroupVersionKind) (*controlPlaneCache, error) {
	resource, err := c.mgr.Catalog.Kind(ctx, kind.GroupKind())
	if errors.Is(err, crds.ErrNotServed) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	kind.Version = rules.ControlPlaneAPIVersion(kind.Version, resource.Contracts, resource.Versions)
	objects, err := watchOptional[api.ControlPlane](c.mgr, kind, nil, nil, c.changed)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, objects.Stop)
	return objects, c.watch(objects)
}
