package rollouts

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/rollout"
	"fleetops.dev/pkg/kube"
)

// refresh brings the fleet up to date. Unless the spec has changed, it looks only at the targets that have.
func (s *state) refresh(ctx context.Context) error {
	current := s.rollout()
	if s.generation != current.Generation {
		if err := s.compile(current); err != nil {
			return err
		}
	}
	subscription, err := s.watches.subscribe(s.plan.Key, s.mapping, s.onlyNamespace())
	if err != nil {
		return err
	}
	if err := subscription.Err(); apierrors.IsForbidden(err) {
		return engine.Invalid("crd-upgrade may not watch %s; with watchNamespaces, list a cluster-scoped kind in the chart's clusterScoped: %w", s.mapping.Resource.GroupResource(), err)
	} else if err != nil {
		return err
	}
	moved, err := s.refreshNamespaces(ctx)
	if err != nil {
		return err
	}

	revision := current.Spec.Revision
	if s.plan.Form == rollout.Paces {
		revision = current.Status.Revision
	}
	rebuild := s.generation != current.Generation || s.revision != revision
	// Until the fleet is whole again, an error must lead to a rebuild.
	s.generation, s.revision = 0, revision

	changed := subscription.takeChanged()
	switch {
	case s.fleet == nil:
		s.fleet = rollout.NewFleet(s.plan)
	case rebuild:
		s.fleet = s.fleet.Replan(s.plan, func(target *rollout.Target) *rollout.Target { return s.observe(target.JSON) })
	}
	if rebuild {
		moved = sets.New(s.onlyNamespace())
	}
	for namespace := range moved {
		objects, err := subscription.list(ctx, namespace)
		if err != nil {
			return err
		}
		for _, object := range objects {
			if known := s.fleet.Get(client.ObjectKeyFromObject(&object)); known != nil && !rebuild {
				s.fleet.Set(s.observe(known.JSON))
			}
			s.take(&object)
		}
	}
	for key := range changed {
		if object := subscription.get(ctx, key); object != nil {
			s.take(object)
		} else {
			s.fleet.Remove(key)
		}
	}
	s.generation = current.Generation
	return nil
}

// take ignores a cached object that one of our own writes or reads has overtaken.
func (s *state) take(cached *unstructured.Unstructured) {
	known := s.fleet.Get(client.ObjectKeyFromObject(cached))
	switch version := cached.GetResourceVersion(); {
	case known != nil && known.Version == version:
		known.JSON = textOf(cached) // Sharing the cache's text frees the copy that a write returned.
	case known == nil || !kube.IsOlder(version, known.Version):
		s.fleet.Set(s.observe(textOf(cached)))
	}
}

func (s *state) observe(text string) *rollout.Target {
	target := s.plan.Observe(text, s.namespaces.Has, s.revision)
	if _, hasPlace := s.rollout().Status.Places[target.Name()]; !hasPlace && !s.namespaces.Has(target.Key.Namespace) {
		// A record that was copied into a namespace that has not been reviewed is neither reported nor written.
		target.Record = nil
	}
	return target
}

func (s *state) compile(current *api.UpgradeRollout) error {
	plan, err := rollout.Compile(current, s.options.WaveDelay)
	if err != nil {
		return engine.Invalid("%w", err)
	}
	mapping, err := s.resolveTargets(current)
	if err != nil {
		return err
	}
	if plan.Namespaces != nil && !isNamespaced(mapping) {
		return engine.Invalid("spec.targets.namespaceSelector cannot be set, because %s is cluster-scoped", plan.Kind.Kind)
	}
	if s.plan != nil && (s.plan.Kind != plan.Kind || (s.plan.Namespaces == nil) != (plan.Namespaces == nil)) {
		s.fleet = nil // It would keep objects that the new subscription says nothing about.
	}
	s.plan, s.mapping, s.namespaces = plan, mapping, nil
	return nil
}

// resolveTargets fails with an engine.InvalidError unless the rollout's kind is served and allowed.
func (r *Reconciler) resolveTargets(current *api.UpgradeRollout) (*meta.RESTMapping, error) {
	kind := rollout.TargetKind(current)
	mapping, err := r.runner.Resolve(kind)
	if err != nil {
		return nil, err
	}
	if mapping == nil {
		return nil, engine.Invalid("spec.targets: the cluster does not serve kind %s in %s; install its CRD or correct the rollout", kind.Kind, kind.GroupVersion())
	}
	return mapping, r.options.Targets.Allow(kind, mapping.Resource.GroupResource())
}

func isNamespaced(mapping *meta.RESTMapping) bool {
	return mapping.Scope.Name() == meta.RESTScopeNameNamespace
}

// onlyNamespace is empty if targets may be anywhere.
func (s *state) onlyNamespace() string {
	if s.plan.Namespaces == nil && isNamespaced(s.mapping) {
		return s.plan.Key.Namespace
	}
	return ""
}

// refreshNamespaces returns the namespaces that have come or gone.
// It reviews each whether or not it has targets, so that a refusal says nothing about them.
func (s *state) refreshNamespaces(ctx context.Context) (moved sets.Set[string], err error) {
	version := s.watches.namespacesVersion.Load()
	if s.namespaces != nil && (s.plan.Namespaces == nil || s.namespacesVersion == version) {
		return nil, nil
	}
	selected := sets.New(s.onlyNamespace())
	if s.plan.Namespaces != nil {
		if selected, err = s.watches.selectNamespaces(ctx, s.plan.Namespaces); err != nil {
			return nil, err
		}
	}

	added := selected.Difference(s.namespaces)
	for _, namespace := range sets.List(added) {
		if namespace != "" && !s.mgr.Shard.HasNamespace(namespace) {
			return nil, engine.Invalid("spec.targets.namespaceSelector selects namespace %s, which this release does not watch", namespace)
		}
	}
	if err := s.reviewNamespaces(ctx, added); err != nil {
		return nil, err
	}
	moved = selected.SymmetricDifference(s.namespaces)
	s.namespaces, s.namespacesVersion = selected, version
	return moved, nil
}

func (s *state) reviewNamespaces(ctx context.Context, namespaces sets.Set[string]) error {
	if len(namespaces) > 1 {
		// A right in all namespaces spares asking about each.
		if err := s.require(ctx, s.rollout(), "patch", s.mapping.Resource, client.ObjectKey{}); !errors.As(err, new(engine.InvalidError)) {
			return err
		}
	}
	for _, namespace := range sets.List(namespaces) {
		if err := s.require(ctx, s.rollout(), "patch", s.mapping.Resource, client.ObjectKey{Namespace: namespace}); err != nil {
			return err
		}
	}
	return nil
}
