package controller

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/operators/oacp-deployment/internal/plan"
	"fleetops.dev/pkg/served"
)

func (c *controller) write(ctx context.Context, write plan.Write) (err error) {
	switch write.Kind.Kind {
	case api.ImageSets.Kind:
		err = send(ctx, c.imageSets, write)
	case api.Installs.Kind:
		err = send(ctx, c.installs, write)
	case api.Deployments.Kind:
		err = send(ctx, c.deployments, write)
	default:
		err = send(ctx, c.ownConfigMaps, write)
		c.configMaps.Forget(served.KeyOf(write.Object))
	}
	if err != nil {
		return fmt.Errorf("cannot %s %s %q: %w", write.Verb, write.Kind.Kind, write.Object.GetName(), err)
	}
	c.metrics.writes.WithLabelValues(write.Kind.Kind, string(write.Verb)).Inc()
	return nil
}

func send[T metav1.Object](ctx context.Context, cache *served.Cache[T], write plan.Write) (err error) {
	switch write.Verb {
	case plan.Create:
		_, err = cache.Create(ctx, write.Object)
	case plan.Patch:
		_, err = cache.Patch(ctx, write.Object, write.Patch)
	case plan.Delete:
		err = cache.Delete(ctx, write.Object)
	}
	return err
}

// collect deletes the unused sets of a ClusterDeployment that is not in the cache.
// It runs under that key, so never beside the work for a successor of the same name.
func (c *controller) collect(ctx context.Context, deployment served.Key) error {
	for _, key := range append(c.imageSets.Keys(byOwner, deployment.String()), served.Key{Name: deployment.Name}) {
		set, err := c.imageSets.Get(key)
		if set == nil && err != nil {
			return err
		}
		if !plan.Collectable(set, deployment) {
			continue
		}
		if set, err = c.confirmOrphan(ctx, key, deployment); err != nil {
			return err
		}
		if set == nil {
			continue
		}
		if err := c.write(ctx, plan.Write{Verb: plan.Delete, Kind: api.ImageSets, Object: set}); err != nil {
			return err
		}
		c.runtime.Log.Info("Deleted the ClusterImageSet of a ClusterDeployment that is gone", "name", set.Name, "clusterDeployment", deployment.String())
	}
	return nil
}

// confirmOrphan returns the set as it is now, or nil if it must stay.
func (c *controller) confirmOrphan(ctx context.Context, key, deployment served.Key) (*api.ImageSet, error) {
	if users, err := c.installKeys(byImageSet, key.Name); err != nil || len(users) > 0 {
		return nil, err
	}
	// It may be in another shard, or too new for the cache. So may its install.
	if live, err := c.deployments.Live(ctx, deployment); err != nil || live != nil {
		return nil, about(api.Deployments, err)
	}
	if install, err := c.installs.Live(ctx, deployment); err != nil || install != nil && install.Spec.ImageSetRef.Name == key.Name {
		return nil, about(api.Installs, err)
	}
	set, err := c.imageSets.Live(ctx, key)
	if err != nil || !plan.Collectable(set, deployment) {
		return nil, about(api.ImageSets, err)
	}
	return set, nil
}
