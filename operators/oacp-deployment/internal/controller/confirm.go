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
func (r *Reconciler) confirm(ctx context.Context, in rules.Inputs, plan rules.Plan, s *state) (rules.Plan, error) {
	live := r.live(ctx)
	switch {
	case len(plan.Writes) == 0:
		return plan, nil
	case s.lostRace:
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
	return r.decide(in, s), nil
}

// isGuardedByLocks recognises a lone patch of the AgentClusterInstall. It names a resourceVersion, so the API server
// refuses it if installation has started since. A stale owner is not guarded, and would get the object garbage collected.
func isGuardedByLocks(in rules.Inputs, writes []rules.Write) bool {
	listsCachedManifests := in.Manifests != nil && !in.AgentClusterInstall.Lists(in.Manifests.Name)
	setsOwners := slices.ContainsFunc(writes[0].Fields(), func(field rules.Field) bool { return field.String() == "metadata.ownerReferences" })
	return len(writes) == 1 && writes[0].Verb == rules.Patch && writes[0].Kind.Kind == api.AgentClusterInstalls.Kind && !listsCachedManifests && !setsOwners
}

// isNewCluster recognises writes that build on no cached output.
func isNewCluster(in rules.Inputs, writes []rules.Write) bool {
	owner := api.OwnerOf(in.ClusterDeployment, api.ControlPlanes).UID
	return in.AgentClusterInstall == nil && in.Manifests == nil && len(in.Leftovers) == 0 &&
		writes[0].Verb == rules.Create && writes[0].Kind.Kind == api.ClusterImageSets.Kind &&
		(owner == "" || owner == in.ControlPlane.UID)
}
