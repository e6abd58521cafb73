// Package controller keeps each control plane's verdict current. Probes run
// beside the reconcile workers, and wake them when they end.
package controller

import (
	"context"
	"sync"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/operators/hcp-healthcheck/internal/rules"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/served"
)

// Control planes are indexed by their namespace, under what they depend on there.
const (
	needsService = "service"
	needsVPC     = "vpc"
)

type controller struct {
	policy rules.Policy
	suffix api.Suffix
	shard  operator.Shard
	events *operator.Events

	planes   *served.Cache[*api.ControlPlane]
	verdicts *served.Cache[*api.VerdictMap]
	services *served.Cache[*api.Service]
	rootCAs  *served.Cache[*api.RootCA]
	// vpcEndpoints is nil if no verdict depends on one.
	vpcEndpoints *served.Cache[*api.VpcEndpoint]
	// watchUnlabelled has every ConfigMap with a verdict's name wake its control plane from now on.
	watchUnlabelled func()

	probes  *launcher
	tracks  tracks
	metrics *metrics
}

// Setup starts the caches and registers the loop.
func (o *Options) Setup(ctx context.Context, runtime *operator.Runtime) error {
	loop := runtime.NewLoop(api.Operator)
	c := &controller{policy: o.policy, suffix: o.suffix, shard: runtime.Shard, events: runtime.Events, metrics: newMetrics()}
	c.probes = newLauncher(ctx, o.prober, c.metrics, loop)
	c.watch(runtime.API, loop)
	return loop.Run(c.reconcile)
}

func (c *controller) watch(server *served.API, loop *operator.Loop) {
	namespaces := c.shard.Namespaces
	c.planes = served.NewCache(server, api.ControlPlanes, served.CacheOptions[*api.ControlPlane]{
		Selection: c.shard.Main(),
		Trim:      (*api.ControlPlane).Trim,
		Indexes: served.Indexes[*api.ControlPlane]{
			needsService: namespaceIf(func(plane *api.ControlPlane) bool { return rules.WhyService(plane) != "" }),
			needsVPC:     namespaceIf(c.policy.NeedsVPC),
		},
	})
	operator.Drive(loop, c.planes)

	c.verdicts = served.NewCache(server, api.ConfigMaps, served.CacheOptions[*api.VerdictMap]{
		Selection: served.Selection{Namespaces: namespaces, Labels: api.Labelled}, Trim: (*api.VerdictMap).Trim,
	})
	operator.Follow(loop, c.verdicts, func(verdict *api.VerdictMap) []served.Key { return c.suffix.PlanesOf(served.KeyOf(verdict)) })
	c.watchUnlabelled = sync.OnceFunc(func() {
		names := served.NewNamed(server, api.ConfigMaps, served.NamedOptions[*served.Meta]{Namespaces: namespaces, Optional: true})
		operator.FollowNamed(loop, names, c.suffix.PlanesOf)
	})

	c.services = served.NewCache(server, api.Services, served.CacheOptions[*api.Service]{
		Selection: served.Selection{Namespaces: namespaces, Name: api.ServiceName}, Trim: (*api.Service).Trim,
	})
	operator.Follow(loop, c.services, func(service *api.Service) []served.Key { return c.planes.Keys(needsService, service.Namespace) })

	// A new authority wakes nobody: the next probe is the first to need it.
	c.rootCAs = served.NewCache(server, api.ConfigMaps, served.CacheOptions[*api.RootCA]{
		Selection: served.Selection{Namespaces: namespaces, Name: api.RootCAName}, Trim: (*api.RootCA).Trim,
	})

	if c.policy.VpcEndpointName != "" && !c.policy.SkipChecks {
		c.vpcEndpoints = served.NewCache(server, api.VpcEndpoints, served.CacheOptions[*api.VpcEndpoint]{
			Selection: served.Selection{Namespaces: namespaces, Name: c.policy.VpcEndpointName}, Trim: (*api.VpcEndpoint).Trim,
		})
		operator.Follow(loop, c.vpcEndpoints, func(endpoint *api.VpcEndpoint) []served.Key { return c.planes.Keys(needsVPC, endpoint.Namespace) })
	}
}

func namespaceIf(applies func(*api.ControlPlane) bool) func(*api.ControlPlane) []string {
	return func(plane *api.ControlPlane) []string {
		if applies(plane) {
			return []string{plane.Namespace}
		}
		return nil
	}
}
