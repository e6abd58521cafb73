package controller

import (
	"context"
	"errors"
	"slices"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/operators/oacp-deployment/internal/plan"
	"fleetops.dev/pkg/served"
)

// errOvertaken means that a cache was behind. Its catching up wakes the loop again.
var errOvertaken = errors.New("the cached inputs are out of date")

// confirm returns a plan that is safe even if the caches, which gave result, are behind.
func (c *controller) confirm(ctx context.Context, in plan.Inputs, result plan.Plan) (plan.Plan, error) {
	switch {
	case guardsItself(in, result.Writes):
		return result, nil
	case startsAfresh(in, result.Writes):
		// Creating the set claims its name atomically, but it is wasted if there is an install already.
		install, err := c.installs.Live(ctx, api.Beside(in.Deployment, in.Deployment.InstallName()))
		if install != nil {
			return result, errOvertaken
		}
		return result, about(api.Installs, err)
	}

	// Installation may have started, the set may have changed hands, or the cluster may be going away.
	deployment, err := c.deployments.Live(ctx, served.KeyOf(in.Deployment))
	if err != nil {
		return result, about(api.Deployments, err)
	}
	if deployment == nil || deployment.ResourceVersion != in.Deployment.ResourceVersion {
		return result, errOvertaken
	}
	if in, err = plan.Observe(reader{caches: c.caches, ctx: ctx, live: true}, deployment); err != nil {
		return result, err
	}
	return plan.Decide(in, c.options), nil
}

// guardsItself recognises patches of the two objects that say whether installation
// has started. Each names a resourceVersion, so the API server refuses a stale one.
func guardsItself(in plan.Inputs, writes []plan.Write) bool {
	listsCachedManifests := in.Manifests != nil && !in.Install.Lists(in.Manifests.Name)
	return !slices.ContainsFunc(writes, func(write plan.Write) bool {
		guarded := write.Kind.Kind == api.Installs.Kind || write.Kind.Kind == api.Deployments.Kind
		return write.Verb != plan.Patch || !guarded || listsCachedManifests
	})
}

// startsAfresh recognises a new cluster, whose writes build on no cached output.
func startsAfresh(in plan.Inputs, writes []plan.Write) bool {
	owner := api.OwnerOf(in.Deployment, api.ControlPlanes).UID
	return in.Install == nil && in.Manifests == nil && len(in.Leftovers) == 0 &&
		writes[0].Verb == plan.Create && writes[0].Kind.Kind == api.ImageSets.Kind &&
		(owner == "" || owner == in.ControlPlane.UID)
}
