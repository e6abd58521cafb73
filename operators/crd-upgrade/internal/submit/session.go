package submit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/rules"
	"fleetops.dev/operators/crd-upgrade/internal/strategy"
	"fleetops.dev/pkg/kube"
	"fleetops.dev/pkg/report"
)

// session is the engine's Client for one reconcile of one owner.
type session struct {
	*Runner
	subject Subject
	name    api.OwnerName
	view    rules.View
	began   time.Time
	// manifest and target are set by Prepare.
	manifest     *strategy.Manifest
	target       *kind
	expectations []func(context.Context) bool
}

func (s *session) ReadOwner(ctx context.Context) (_ engine.Owner, err error) {
	s.view, err = s.subject.Observe(ctx, true)
	return s.view.Owner, err
}

func (s *session) Prepare(context.Context) (_ engine.Draft, err error) {
	if s.manifest, err = s.view.Strategy.Prepare(s.limits, s.Resolve); err != nil {
		return engine.Draft{}, err
	}
	s.target = s.kinds[s.manifest.Mapping.GroupVersionKind.GroupKind()]
	if s.target == nil {
		return engine.Draft{}, fmt.Errorf("kind %s has only just arrived, and is not watched yet", s.manifest.Draft.Kind)
	}
	return s.manifest.Draft, nil
}

func (s *session) Authorize(ctx context.Context) error {
	// What cannot be watched could be submitted, but never followed.
	err := s.target.cacheFor(s.manifest.Draft.Namespace).Err()
	if apierrors.IsForbidden(err) {
		return engine.Invalid("crd-upgrade may not watch %s; with watchNamespaces, list a cluster-scoped kind in the chart's clusterScoped: %w", s.target.GroupResource(), err)
	} else if err != nil {
		return err
	}
	return s.subject.Authorize(ctx, s.manifest)
}

func (s *session) Save(ctx context.Context, record *api.Record, fault report.Problem) error {
	if err := s.subject.Save(ctx, record, fault); err != nil {
		return err
	}
	s.view.Record = record
	return nil
}

func (s *session) Create(ctx context.Context, record api.Record) (engine.Resource, error) {
	object := s.manifest.Object(record)
	err := s.mgr.GetClient().Create(ctx, object)
	switch {
	case err == nil:
		s.expect(*record.Resource, func(cached *unstructured.Unstructured) bool { return cached != nil })
		return s.resource(object, summarize(object, s.target.GroupResource(), api.OutcomeRule{})), nil
	case apierrors.IsAlreadyExists(err):
		existing, readErr := s.ReadResource(ctx, *record.Resource)
		if existing == nil {
			return engine.Resource{}, errors.Join(err, readErr)
		}
		if existing.OwnerUID == record.OwnerUID {
			return *existing, nil
		}
		return engine.Resource{}, engine.RefusedError{Why: "another object has that name", Cause: err}
	case apierrors.IsInvalid(err), apierrors.IsBadRequest(err), apierrors.IsForbidden(err), apierrors.IsNotFound(err):
		return engine.Resource{}, engine.RefusedError{Why: fmt.Sprintf("%s, see the Event Refused", apierrors.ReasonForError(err)), Cause: err}
	default:
		return engine.Resource{}, err
	}
}

func (s *session) Release(ctx context.Context, resource engine.Resource) error {
	before, after := metadataOf(resource), metadataOf(resource)
	after.Finalizers = slices.DeleteFunc(slices.Clone(resource.Finalizers), func(name string) bool { return name == engine.Finalizer })
	if err := s.mgr.GetClient().Patch(ctx, after, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})); err != nil {
		return kube.IgnoreGone(err)
	}
	s.expect(resource.Ref, func(cached *unstructured.Unstructured) bool { return cached == nil || !summaryOf(cached).held() })
	return nil
}

func (s *session) Delete(ctx context.Context, resource engine.Resource) error {
	// In the foreground, the garbage collector keeps the resource until its pods are gone.
	propagation := metav1.DeletePropagationBackground
	if resource.Outcome == engine.Unfinished {
		propagation = metav1.DeletePropagationForeground
	}
	if err := s.mgr.GetClient().Delete(ctx, metadataOf(resource), client.Preconditions{UID: &resource.UID}, client.PropagationPolicy(propagation)); err != nil {
		return kube.IgnoreGone(err)
	}
	s.expect(resource.Ref, func(cached *unstructured.Unstructured) bool { return cached == nil || summaryOf(cached).Deleting })
	return nil
}

// expect notes how the cache will show a write to a resource.
func (s *session) expect(ref api.Ref, shown func(cached *unstructured.Unstructured) bool) {
	k := s.kinds[ref.GroupKind()]
	s.expectations = append(s.expectations, func(ctx context.Context) bool { return shown(k.cached(ctx, keyOf(ref))) })
}

func metadataOf(resource engine.Resource) *metav1.PartialObjectMetadata {
	object := kube.Metadata(schema.FromAPIVersionAndKind(resource.APIVersion, resource.Kind))
	object.ObjectMeta = metav1.ObjectMeta{
		Namespace: resource.Namespace, Name: resource.Name, UID: resource.UID, ResourceVersion: resource.ResourceVersion, Finalizers: resource.Finalizers,
	}
	return object
}

func keyOf(ref api.Ref) client.ObjectKey {
	return client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}
}
