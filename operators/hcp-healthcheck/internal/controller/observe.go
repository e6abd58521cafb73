package controller

import (
	"context"
	"errors"
	"time"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/operators/hcp-healthcheck/internal/rules"
	"fleetops.dev/pkg/served"
)

// readVerdict returns the ConfigMap with the name of plane's verdict, or nil.
// One that route-monitor-operator or a person made lacks our label, so it is not cached.
func (c *controller) readVerdict(ctx context.Context, plane served.Key, t *track) (*api.VerdictMap, error) {
	key := c.suffix.VerdictOf(plane)
	cached, err := c.verdicts.Get(key)
	justLooked := t.told == nil && t.holding(time.Now())
	if cached != nil || err != nil || justLooked {
		return cached, err
	}
	return c.verdicts.Live(ctx, key)
}

// observe gathers what is in plane's namespace, from the caches.
func (c *controller) observe(plane *api.ControlPlane) (in rules.Inputs, rootCA string, err error) {
	named := func(name string) served.Key { return served.Key{Namespace: plane.Namespace, Name: name} }
	in.Plane = plane
	if in.Service, err = c.services.Get(named(api.ServiceName)); err != nil {
		return in, "", err
	}
	if c.policy.NeedsVPC(plane) {
		in.VPC.Endpoint, err = c.vpcEndpoints.Get(named(c.policy.VpcEndpointName))
		if in.VPC.Served = !errors.Is(err, served.ErrNotServed); in.VPC.Served && err != nil {
			return in, "", err
		}
	}
	authority, err := c.rootCAs.Get(named(api.RootCAName))
	return in, authority.PEM(), err
}
