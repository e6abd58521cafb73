package controller

import (
	"cmp"
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/crd-upgrade/internal/access"
	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/rules"
	"fleetops.dev/operators/crd-upgrade/internal/strategy"
	"fleetops.dev/operators/crd-upgrade/internal/submit"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/report"
)

func setUpTriggers(ctx context.Context, r *Reconciler, limits strategy.Limits) error {
	watched := &sources{triggers: r, limits: limits, caches: map[sourceCache]*operator.OptionalCache{}}
	r.newSubject = func(o *owner) subject { return &triggerSubject{owner: o, sources: watched} }
	watches, err := r.newController(ctx, func(trigger client.Object) []string {
		return submit.IndexValues(api.OwnerName{}, trigger.GetUID(), "")
	})
	if err != nil {
		return err
	}
	if r.served {
		if err := r.mgr.GetFieldIndexer().IndexField(ctx, r.newObject(), bySource, sourceIndexValues); err != nil {
			return err
		}
		watches.Watches(r.newObject(), watched.forgetUnused())
	}
	watched.controller, err = watches.Build(operator.Requeuing(r))
	return err
}

type triggerSubject struct {
	*owner
	sources *sources
	// view is what Observe returned last.
	view rules.View
}

func (s *triggerSubject) trigger() *api.UpgradeTrigger { return s.object.(*api.UpgradeTrigger) }

func (s *triggerSubject) Observe(ctx context.Context, live bool) (view rules.View, err error) {
	view.Elsewhere, err = s.read(ctx, live)
	if s.object == nil || err != nil {
		return view, err
	}
	if decodeError := s.trigger().DecodeError; decodeError != nil {
		return view, decodeError
	}
	s.view = s.gated(ctx, rules.ViewTrigger(s.trigger()))
	if s.view.Invalid != "" {
		return s.view, nil
	}
	view, err = s.withSource(ctx, s.view)
	if invalid, is := errors.AsType[engine.InvalidError](err); is {
		s.view.Invalid = invalid.Error()
		return s.view, nil
	}
	s.view = view
	return view, err
}

// withSource adds the revision. What is remembered of the source serves only to
// see that nothing is new. Anything else takes an access review and a live read.
func (s *triggerSubject) withSource(ctx context.Context, view rules.View) (rules.View, error) {
	trigger := s.trigger()
	source, err := s.sources.of(trigger)
	if err != nil {
		return view, err
	}
	if rules.SpecValidated(trigger) {
		revision, err := source.revision(ctx, trigger.Spec.Source.RevisionPath)
		if known := view.WithRevision(trigger, revision); err == nil && known.Validated {
			return known, nil
		}
	}
	if err := s.require(ctx, "get", source.resource, source.key); err != nil {
		return view, err
	}
	object, err := source.read(ctx)
	if err != nil {
		return view, err
	}
	return view.WithSource(trigger, object), nil
}

func (s *triggerSubject) Authorize(ctx context.Context, manifest *strategy.Manifest) error {
	return s.require(ctx, "create", manifest.Mapping.Resource, client.ObjectKey{Namespace: manifest.Draft.Namespace})
}

func (s *triggerSubject) require(ctx context.Context, verb string, resource schema.GroupVersionResource, key client.ObjectKey) error {
	account := access.Account{Namespace: s.key.Namespace, Name: s.trigger().Spec.ServiceAccountName}
	return account.Require(ctx, s.mgr.GetClient(), verb, resource, key)
}

func (s *triggerSubject) Save(ctx context.Context, record *api.Record, fault report.Problem) error {
	before, owner := s.trigger(), s.view.Owner
	owner.Record = record
	written := before.DeepCopy()
	written.Status = *new(rules.TriggerStatus(before, owner, cmp.Or(fault, s.view.Warning))).DeepCopy()
	if equality.Semantic.DeepEqual(before.Status, written.Status) {
		return nil
	}
	if err := s.mgr.GetClient().Status().Patch(ctx, written, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})); err != nil {
		return err
	}
	s.wrote(written)
	if err := s.requireKept(record, written.Status.For(written.UID)); err != nil {
		return err
	}
	s.announce(before.Status.For(before.UID), record)
	return nil
}

func (s *triggerSubject) updateConditions(ctx context.Context, record *api.Record, fault report.Problem) error {
	return s.Save(ctx, record, fault)
}
