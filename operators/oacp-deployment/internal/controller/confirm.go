package controller

import (
	"context"
	"errors"
	"slices"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/operators/oacp-deployment/internal/rules"
)

// errCacheBehind needs no retry: the watch event that is still to come enqueues the ClusterDeployment.
var errCacheBehind = errors.New("the cached ClusterDeployment is out of date")

// confirm returns a plan that is safe even if the cache, from which plan was made, is behind.
func (r *Reconciler) confirm(ctx context.Context, in rules.Inputs, plan rules.Plan, knownStale bool) (rules.Plan, error) {
	live := r.live(ctx)
	switch {
	case len(plan.Writes) == 0:
		return plan, nil
	case knownStale:
	case isGuardedByLocks(in, plan.Writes):
		return plan, nil
	case isNewCluster(in, plan.Writes):
		// Creating the ClusterImageSet claims its name atomically, but it is wasted if the AgentClusterInstall exists.
		install, err := live.AgentClusterInstall(api.Beside(in.ClusterDeployment, in.ClusterDeployment.InstallName()))
		if install == nil {
			return plan, err
		}
	}

	// Installation may have started, the ClusterImageSet may have changed hands, or the cluster may be going away.
	deployment, err := live.ClusterDeployment(api.KeyOf(in.ClusterDeployment))
	if err != nil {
		return plan, err
	}
	if deployment == nil || deployment.ResourceVersion != in.ClusterDeployment.ResourceVersion {
		return plan, errCacheBehind
	}
	if in, err = rules.Observe(live, deployment); err != nil {
		return plan, err
	}
	return rules.Decide(in, r.options), nil
}

// isGuardedByLocks recognises patches of the two objects that say whether installation
// has started. Each names a resourceVersion, so the API server refuses a stale one.
func isGuardedByLocks(in rules.Inputs, writes []rules.Write) bool {
	listsCachedManifests := in.Manifests != nil && !in.AgentClusterInstall.Lists(in.Manifests.Name)
	return !slices.ContainsFunc(writes, func(write rules.Write) bool {
		guarded := write.Kind.Kind == api.AgentClusterInstalls.Kind || write.Kind.Kind == api.ClusterDeployments.Kind
		return write.Verb != rules.Patch || !guarded || listsCachedManifests
	})
}

// isNewCluster recognises writes that build on no cached output.
func isNewCluster(in rules.Inputs, writes []rules.Write) bool {
	owner := api.OwnerOf(in.ClusterDeployment, api.ControlPlanes).UID
	return in.AgentClusterInstall == nil && in.Manifests == nil && len(in.Leftovers) == 0 &&
		writes[0].Verb == rules.Create && writes[0].Kind.Kind == api.ClusterImageSets.Kind &&
		(owner == "" || owner == in.ControlPlane.UID)
}
