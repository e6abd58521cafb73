package controller

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/owner"
	"fleetops.dev/operators/crd-upgrade/internal/strategy"
	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/served"
)

func (c *controller) setUpTriggers() error {
	cache := served.NewCache(c.API, owner.Triggers, served.CacheOptions[*api.UpgradeTrigger]{
		Selection: c.Shard.Main(),
		Trim:      func(t *api.UpgradeTrigger) { t.Annotations = annotation.Only(t.Annotations, annotation.RunRequest) },
		Indexes: served.Indexes[*api.UpgradeTrigger]{
			byUID:    func(t *api.UpgradeTrigger) []string { return []string{string(t.UID)} },
			bySource: sourceIndexValues,
		},
	})
	loop := c.NewLoop("upgradetrigger")
	operator.Drive(loop, cache)
	c.follow(loop, owner.Triggers, func(resource *submitted) []served.Key { return cache.Keys(byUID, string(resource.ownerUID)) })
	sources := newSources(c.Runtime, c.options.Limits, loop, cache)
	return loop.Run(func(ctx context.Context, key served.Key) (time.Duration, error) {
		return c.reconcile(ctx, owner.Triggers, key, &triggerSubject{controller: c, cache: cache, sources: sources, key: key})
	})
}

type triggerSubject struct {
	*controller
	cache   *served.Cache[*api.UpgradeTrigger]
	sources *sources
	key     served.Key
	trigger *api.UpgradeTrigger
	warning engine.Problem
}

func (s *triggerSubject) observe(ctx context.Context, live bool) (view owner.View, err error) {
	if s.trigger, view.Elsewhere, err = readOwner(ctx, s.cache, s.Shard.Main(), s.key, live); s.trigger == nil || view.Elsewhere || err != nil {
		return view, err
	}
	if view = owner.ViewTrigger(s.trigger); view.Invalid != "" {
		return view, nil
	}
	sourced, err := s.withSource(ctx, view)
	if invalid := new(engine.InvalidError); errors.As(err, invalid) {
		view.Invalid = invalid.Error()
		return view, nil
	}
	s.warning = sourced.Warning
	return sourced, err
}

// withSource adds the revision. What is remembered of the source serves only to
// see that nothing is new. Anything else takes an access review and a live read.
func (s *triggerSubject) withSource(ctx context.Context, view owner.View) (owner.View, error) {
	source, err := s.sources.of(ctx, s.trigger)
	if err != nil {
		return view, err
	}
	read := func() (owner.View, error) {
		object, err := source.named.Get(ctx, source.key)
		if apierrors.IsForbidden(err) {
			return view, engine.Invalid("crd-upgrade may not read %s; with watchNamespaces, list a cluster-scoped kind in the chart's clusterScoped: %w", source.resource, err)
		} else if err != nil {
			return view, err
		}
		return view.WithSource(s.trigger, object)
	}
	if owner.Settled(s.trigger) {
		if sourced, err := read(); err == nil && sourced.Vetted {
			return sourced, nil
		}
	}
	if err := s.review(ctx, "get", source.resource, source.key); err != nil {
		return view, err
	}
	source.named.Forget(source.key)
	return read()
}

func (s *triggerSubject) authorize(ctx context.Context, manifest *strategy.Manifest) error {
	return s.review(ctx, "create", manifest.Resource, served.Key{Namespace: manifest.Draft.Namespace})
}

// review asks whether the trigger's account may do that. The operator's own rights never stand in.
func (s *triggerSubject) review(ctx context.Context, verb string, resource served.Resource, key served.Key) error {
	const reviewTimeout = 30 * time.Second
	ctx, cancel := context.WithTimeout(ctx, reviewTimeout)
	defer cancel()
	namespace, account := s.trigger.Namespace, s.trigger.Spec.ServiceAccountName
	review, err := s.Clientset.AuthorizationV1().SubjectAccessReviews().Create(ctx, &authorizationv1.SubjectAccessReview{
		Spec: authorizationv1.SubjectAccessReviewSpec{
			User:   "system:serviceaccount:" + namespace + ":" + account,
			Groups: []string{"system:serviceaccounts", "system:serviceaccounts:" + namespace, "system:authenticated"},
			ResourceAttributes: &authorizationv1.ResourceAttributes{
				Verb: verb, Group: resource.Group, Version: resource.Version, Resource: resource.Plural, Namespace: key.Namespace, Name: key.Name,
			},
		},
	}, metav1.CreateOptions{})
	if err != nil {
		return fmt.Errorf("asking whether ServiceAccount %s may %s %s: %w", account, verb, resource, err)
	}
	if review.Status.Allowed {
		return nil
	}
	what := resource.String()
	if key.Name != "" {
		what += "/" + key.Name
	}
	if key.Namespace != "" {
		what += " in namespace " + key.Namespace
	}
	return engine.Invalid("spec.serviceAccountName: ServiceAccount %s may not %s %s; bind it to a role that allows this", account, verb, what)
}

func (s *triggerSubject) save(ctx context.Context, record *api.Record, fault engine.Problem) error {
	difference, err := served.MergePatch(s.trigger.Status, owner.TriggerStatus(s.trigger, record, cmp.Or(fault, s.warning)))
	if difference == nil {
		return err
	}
	s.trigger, err = s.cache.PatchStatus(ctx, s.trigger, struct {
		Status json.RawMessage `json:"status"`
	}{difference})
	return err
}

func (s *triggerSubject) settle(ctx context.Context, fault engine.Problem) error {
	return s.save(ctx, s.trigger.Status.For(s.trigger.UID), fault)
}

func (s *triggerSubject) reference() corev1.ObjectReference { return s.cache.Reference(s.trigger) }
