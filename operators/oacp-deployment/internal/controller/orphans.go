package controller

import (
	"context"
	"errors"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/operators/oacp-deployment/internal/rules"
	"fleetops.dev/pkg/crds"
)

// restoreGrace is how long a restored ClusterImageSet waits for its cluster. Backup tools restore cluster-scoped objects first.
const restoreGrace = time.Hour

// deleteOrphans deletes the unused ClusterImageSets of a ClusterDeployment that is not in the cache, and says when to look again.
// It runs under that key, so never beside the work for a successor of the same name.
func (r *Reconciler) deleteOrphans(ctx context.Context, deployment client.ObjectKey) (again time.Duration, err error) {
	orphans, err := r.cachedOrphans(ctx, deployment)
	if errors.Is(err, crds.ErrNotServed) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	for _, cached := range orphans {
		orphan, err := r.confirmOrphan(ctx, cached.Name, deployment)
		if err != nil {
			return 0, err
		}
		if orphan == nil {
			continue
		}
		seen, _ := r.seenInUse.Load(orphan.Name)
		if wait := time.Until(orphan.CreationTimestamp.Add(restoreGrace)); wait > 0 && !orphan.WrittenHere && seen != orphan.UID {
			again = wait
			continue
		}
		if _, err := r.write(ctx, rules.Write{Verb: rules.Delete, Kind: api.ClusterImageSets, Object: orphan}); err != nil {
			return 0, err
		}
		r.seenInUse.Delete(orphan.Name)
		if !r.dryRun {
			log.FromContext(ctx).Info("Deleted the ClusterImageSet of a ClusterDeployment that is gone", "clusterImageSet", orphan.Name)
		}
	}
	return again, nil
}

// noteImageSetsInUse ends the grace of a restored ClusterImageSet whose cluster has come back.
func (r *Reconciler) noteImageSetsInUse(in rules.Inputs) {
	for _, candidate := range in.Candidates {
		if imageSet := candidate.ImageSet; rules.Collectable(imageSet, api.KeyOf(in.ClusterDeployment)) && !imageSet.WrittenHere {
			r.seenInUse.Store(imageSet.Name, imageSet.UID)
		}
	}
}

func (r *Reconciler) cachedOrphans(ctx context.Context, deployment client.ObjectKey) (orphans []*api.ClusterImageSet, err error) {
	cached := r.cached(ctx)
	marked, err := list[api.ClusterImageSet](cached, api.ClusterImageSets, byOwner, client.ObjectKey{Name: deployment.String()})
	if err != nil {
		return nil, err
	}
	sameName, err := cached.ClusterImageSet(deployment.Name)
	if err != nil {
		return nil, err
	}
	for _, imageSet := range append(marked, sameName) {
		if !rules.Collectable(imageSet, deployment) {
			continue
		}
		users, err := cached.ImageSetUsers(imageSet.Name)
		if err != nil {
			return nil, err
		}
		if len(users) == 0 {
			orphans = append(orphans, imageSet)
		}
	}
	return orphans, nil
}

// confirmOrphan returns the ClusterImageSet as it is now, or nil if it must stay.
func (r *Reconciler) confirmOrphan(ctx context.Context, name string, deployment client.ObjectKey) (*api.ClusterImageSet, error) {
	live := r.live(ctx)
	// The ClusterDeployment may be in another shard, or too new for the cache. So may its AgentClusterInstall.
	if found, err := live.ClusterDeployment(deployment); err != nil || found != nil {
		return nil, err
	}
	if install, err := live.AgentClusterInstall(deployment); err != nil || install != nil && install.Spec.ImageSetRef.Name == name {
		return nil, err
	}
	imageSet, err := live.ClusterImageSet(name)
	if err != nil || !rules.Collectable(imageSet, deployment) {
		return nil, err
	}
	return imageSet, nil
}
