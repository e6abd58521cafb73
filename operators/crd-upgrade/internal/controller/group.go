package controller

import (
	"context"
	"encoding/json"
	"time"

	corev1 "k8s.io/api/core/v1"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/owner"
	"fleetops.dev/operators/crd-upgrade/internal/strategy"
	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/served"
)

func (c *controller) setUpGroups() error {
	cache := served.NewCache(c.API, owner.Groups, served.CacheOptions[*owner.Group]{
		Selection: c.Shard.Main(),
		Trim:      (*owner.Group).Trim,
		Indexes: served.Indexes[*owner.Group]{
			byUID:          func(g *owner.Group) []string { return []string{string(g.UID)} },
			byScalingGroup: func(g *owner.Group) []string { return present(g.ScalingGroup) },
		},
	})
	loop := c.NewLoop("instancegroup")
	operator.Drive(loop, cache)
	c.follow(loop, owner.Groups, func(resource *submitted) []served.Key {
		return append(cache.Keys(byUID, string(resource.ownerUID)), cache.Keys(byScalingGroup, resource.scalingGroup)...)
	})
	return loop.Run(func(ctx context.Context, key served.Key) (time.Duration, error) {
		return c.reconcile(ctx, owner.Groups, key, &groupSubject{cache: cache, shard: c.Shard.Main(), key: key})
	})
}

type groupSubject struct {
	cache *served.Cache[*owner.Group]
	shard served.Selection
	key   served.Key
	group *owner.Group
}

func (s *groupSubject) observe(ctx context.Context, live bool) (view owner.View, err error) {
	if s.group, view.Elsewhere, err = readOwner(ctx, s.cache, s.shard, s.key, live); s.group == nil || view.Elsewhere || err != nil {
		return view, err
	}
	return s.group.View(), nil
}

func (s *groupSubject) save(ctx context.Context, record *api.Record, _ engine.Problem) (err error) {
	var text *string
	if record != nil {
		encoded, err := json.Marshal(record)
		if err != nil {
			return err
		}
		text = new(string(encoded))
	}
	var patch struct {
		Metadata struct {
			Annotations map[annotation.Key]*string `json:"annotations"`
		} `json:"metadata"`
	}
	patch.Metadata.Annotations = map[annotation.Key]*string{annotation.UpgradeState: text}
	s.group, err = s.cache.Patch(ctx, s.group, patch)
	return err
}

// settle has nothing to write: a group's status is instance-manager's.
func (*groupSubject) settle(context.Context, engine.Problem) error { return nil }

// authorize has nothing to ask: a group names no account, so the flags alone limit it.
func (*groupSubject) authorize(context.Context, *strategy.Manifest) error { return nil }

func (s *groupSubject) reference() corev1.ObjectReference { return s.cache.Reference(s.group) }
