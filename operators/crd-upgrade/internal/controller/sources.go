package controller

import (
	"context"
	"errors"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/object"
	"fleetops.dev/operators/crd-upgrade/internal/owner"
	"fleetops.dev/operators/crd-upgrade/internal/strategy"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/served"
)

const bySource = "source"

// sources watches a kind from the moment that a trigger names it, in the version that it names.
type sources struct {
	runtime  *operator.Runtime
	limits   strategy.Limits
	loop     *operator.Loop
	triggers *served.Cache[*api.UpgradeTrigger]

	mu      sync.Mutex
	watched map[schema.GroupVersionKind]*served.Named[*object.Object]
}

// source is where one trigger's source is read.
type source struct {
	named    *served.Named[*object.Object]
	resource served.Resource
	key      served.Key
}

func newSources(runtime *operator.Runtime, limits strategy.Limits, loop *operator.Loop, triggers *served.Cache[*api.UpgradeTrigger]) *sources {
	s := &sources{runtime: runtime, limits: limits, loop: loop, triggers: triggers, watched: map[schema.GroupVersionKind]*served.Named[*object.Object]{}}
	triggers.Subscribe(func(change served.Change[*api.UpgradeTrigger]) {
		if change.Old != nil && (change.New == nil || change.New.Spec.Source != change.Old.Spec.Source) {
			s.forget(change.Old)
		}
	})
	runtime.API.OnCRDChange(func(group string) {
		if slices.ContainsFunc(limits.Sources, func(name string) bool { return schema.ParseGroupResource(name).Group == group }) {
			loop.WakeAll()
		}
	})
	return s
}

func (s *sources) of(ctx context.Context, trigger *api.UpgradeTrigger) (source, error) {
	kind := owner.SourceKind(trigger)
	resource, err := s.runtime.API.Lookup(ctx, inVersion(kind))
	if errors.Is(err, served.ErrNotServed) {
		return source{}, engine.Invalid("spec.source: the cluster does not serve kind %s in %s", kind.Kind, trigger.Spec.Source.APIVersion)
	} else if err != nil {
		return source{}, err
	}
	if err := s.limits.AllowSource(resource); err != nil {
		return source{}, err
	}
	found := source{named: s.watch(kind), resource: resource, key: served.Key{Name: trigger.Spec.Source.Name}}
	if resource.Namespaced {
		found.key.Namespace = trigger.Namespace
	}
	return found, found.named.WaitSettled(ctx)
}

func (s *sources) watch(kind schema.GroupVersionKind) *served.Named[*object.Object] {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.watched[kind] == nil {
		s.watched[kind] = served.NewNamed(s.runtime.API, inVersion(kind), served.NamedOptions[*object.Object]{
			Namespaces: s.runtime.Shard.Namespaces, Optional: true, Trim: (*object.Object).Trim,
		})
		operator.FollowNamed(s.loop, s.watched[kind], func(key served.Key) []served.Key {
			return s.triggers.Keys(bySource, sourceIndexValue(kind, key))
		})
	}
	return s.watched[kind]
}

func (s *sources) forget(trigger *api.UpgradeTrigger) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if named := s.watched[owner.SourceKind(trigger)]; named != nil {
		for _, key := range sourceKeys(trigger) {
			named.Forget(key)
		}
	}
}

// sourceKeys returns where the source is if its kind is namespaced, and if it is not.
func sourceKeys(trigger *api.UpgradeTrigger) [2]served.Key {
	name := trigger.Spec.Source.Name
	return [2]served.Key{{Namespace: trigger.Namespace, Name: name}, {Name: name}}
}

func sourceIndexValues(trigger *api.UpgradeTrigger) (values []string) {
	for _, key := range sourceKeys(trigger) {
		values = append(values, sourceIndexValue(owner.SourceKind(trigger), key))
	}
	return values
}

func sourceIndexValue(kind schema.GroupVersionKind, key served.Key) string {
	return kind.GroupKind().String() + "/" + key.String()
}
