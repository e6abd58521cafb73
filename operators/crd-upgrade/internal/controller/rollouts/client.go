package rollouts

import (
	"context"
	"encoding/json"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/crd-upgrade/internal/access"
	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/rollout"
	"fleetops.dev/pkg/kube"
)

// parallelRequests is how many requests one rollout has open at once.
const parallelRequests = 8

// Read implements rollout.Client.
func (s *state) Read(ctx context.Context, key types.NamespacedName) (*rollout.Target, error) {
	// A place may name a target of another kind, or one that is outside the watched namespaces.
	if isNamespaced(s.mapping) != (key.Namespace != "") || key.Namespace != "" && !s.mgr.Shard.HasNamespace(key.Namespace) {
		return nil, nil
	}
	live := newObject(s.plan.Kind)
	if err := s.mgr.GetAPIReader().Get(ctx, key, live); err != nil {
		return nil, kube.IgnoreGone(err)
	}
	return s.observe(rollout.Encode(live)), nil
}

// HasResource implements rollout.Client.
func (s *state) HasResource(ctx context.Context, key types.NamespacedName) (bool, error) {
	if s.plan.Form == rollout.Paces {
		return s.runner.HasUnfinished(ctx, api.OwnerName{Kind: s.plan.Kind.Kind, Namespace: key.Namespace, Name: key.Name})
	}
	return s.runner.HasUnfinished(ctx, rollout.Run{Rollout: s.plan.Key, Target: key}.OwnerName())
}

// Prepare implements rollout.Client.
func (s *state) Prepare(ctx context.Context, target *rollout.Target) (rollout.Change, error) {
	if err := s.require(ctx, s.rollout(), "patch", s.mapping.Resource, target.Key); err != nil {
		return rollout.Change{}, err
	}
	if s.plan.Form == rollout.Submits {
		manifest, err := s.plan.Manifest(target, s.limits, s.runner.Resolve)
		if err == nil {
			err = s.require(ctx, s.rollout(), "create", manifest.Mapping.Resource, client.ObjectKey{Namespace: manifest.Draft.Namespace})
		}
		if err != nil {
			return rollout.Change{}, err
		}
	}
	return s.plan.ChangeFor(target)
}

func (r *Reconciler) require(ctx context.Context, of *api.UpgradeRollout, verb string, resource schema.GroupVersionResource, key client.ObjectKey) error {
	return access.Account{Namespace: of.Namespace, Name: of.Spec.ServiceAccountName}.Require(ctx, r.mgr.GetClient(), verb, resource, key)
}

// Write implements rollout.Client.
func (s *state) Write(ctx context.Context, target *rollout.Target, record rollout.Record, patch map[string]any) (*rollout.Target, error) {
	written, err := s.writeRecord(ctx, s.plan.Kind, rollout.Run{Rollout: s.plan.Key, Target: target.Key}, target.Version, record, patch)
	refused := apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || apierrors.IsForbidden(err)
	switch {
	case refused && patch != nil:
		return nil, rollout.RefusedError{Cause: err}
	case apierrors.IsNotFound(err) && kube.IgnoreGone(err) == nil:
		// The next reconcile reads it, and frees its place.
		return nil, apierrors.NewConflict(s.mapping.Resource.GroupResource(), target.Key.Name, err)
	case err != nil:
		if refused {
			s.mgr.Events.Warning(s.rollout(), engine.ReasonRefused, fmt.Sprintf("The record of %s cannot be written: %v", target.Name(), err))
		}
		return nil, fmt.Errorf("patching %s %s: %w", s.plan.Kind.Kind, target.Name(), err)
	case s.mgr.DryRun:
		return target, nil
	}
	if record.Phase == api.Failed && record.Withdrawn != target.Version {
		s.mgr.Events.Warning(s.rollout(), "TargetFailed", fmt.Sprintf("Revision %s failed on %s: %s", record.Revision, target.Name(), record.Reason))
	}
	return s.observe(rollout.Encode(written)), nil
}

// writeRecord sends the record and the patch in one request, so that neither can land without the other.
func (r *Reconciler) writeRecord(ctx context.Context, kind schema.GroupVersionKind, run rollout.Run, version string, record rollout.Record, patch map[string]any) (*unstructured.Unstructured, error) {
	body := unstructured.Unstructured{Object: map[string]any{}}
	if patch != nil {
		body.Object = runtime.DeepCopyJSON(patch)
	}
	body.SetResourceVersion(version)
	if err := unstructured.SetNestedField(body.Object, record.String(), "metadata", "annotations", string(rollout.RecordKey(run.Rollout))); err != nil {
		return nil, err
	}
	data, err := json.Marshal(body.Object)
	if err != nil {
		return nil, err
	}
	written := newObject(kind)
	written.SetNamespace(run.Target.Namespace)
	written.SetName(run.Target.Name)
	// A misspelt field would otherwise be dropped without a word.
	return written, r.mgr.GetClient().Patch(ctx, written, client.RawPatch(types.MergePatchType, data), client.FieldValidation("Strict"))
}

// Each implements rollout.Client.
func (*state) Each(count int, do func(i int)) {
	// The context is one that never ends, so that every call is made and gives its own error.
	workqueue.ParallelizeUntil(context.Background(), parallelRequests, count, do)
}
