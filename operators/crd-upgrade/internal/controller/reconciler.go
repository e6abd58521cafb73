// Package controller reconciles InstanceGroups and UpgradeTriggers. It reads and
// writes the owners and reports on them, and leaves their resources to package submit.
package controller

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/controller/rollouts"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/rules"
	"fleetops.dev/operators/crd-upgrade/internal/submit"
	"fleetops.dev/pkg/kube"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/report"
)

// subject is a submit.Subject that can also show a fault.
type subject interface {
	submit.Subject
	// updateConditions writes what the owner shows beside its record, if that has changed.
	updateConditions(ctx context.Context, record *api.Record, fault report.Problem) error
}

// Reconciler runs the upgrades of one kind of owner.
type Reconciler struct {
	mgr     *operator.Manager
	runner  *submit.Runner
	metrics *metrics
	// rollouts say when an owner that has joined one may begin a run.
	rollouts *rollouts.Reconciler

	kind       schema.GroupVersionKind
	served     bool
	newObject  func() client.Object
	newList    func() client.ObjectList
	newSubject func(*owner) subject

	expectations submit.Expectations
}

// Reconcile implements reconcile.Reconciler.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	key := request.NamespacedName
	if wait := r.expectations.Wait(ctx, key); wait > 0 {
		return reconcile.Result{RequeueAfter: wait}, nil
	}
	o := &owner{Reconciler: r, key: key, name: api.OwnerName{Kind: r.kind.Kind, Namespace: key.Namespace, Name: key.Name}}
	result, err := o.reconcile(ctx, r.newSubject(o))
	if !r.mgr.DryRun {
		r.expectations.Set(key, append(result.Expectations, o.expectations()...)...)
	}
	if decodeError, is := errors.AsType[*kube.DecodeError](err); is {
		// Half a record could pass for none, so nothing is written until it is mended.
		o.report(nil, report.Problem{Reason: engine.ReasonInvalid, Message: rules.Unreadable(decodeError)})
		return reconcile.Result{}, nil
	}
	if errors.Is(err, operator.ErrSyncing) {
		return reconcile.Result{}, nil
	}
	return reconcile.Result{RequeueAfter: result.Again}, err
}

// owner is one InstanceGroup or UpgradeTrigger, for the length of one reconcile.
type owner struct {
	*Reconciler
	key  client.ObjectKey
	name api.OwnerName
	// object is as it was last read or written. It is nil if the owner is gone, or is another shard's.
	object client.Object
	// written is the resourceVersion of our last write.
	written string
}

func (o *owner) reconcile(ctx context.Context, s subject) (submit.Result, error) {
	view, err := s.Observe(ctx, false)
	if err != nil {
		return submit.Result{}, err
	}
	result, err := o.runner.Run(ctx, o.name, s, view)
	refusal, refused := errors.AsType[engine.RefusedError](err)
	if err != nil && !refused {
		return result, err
	}
	if !result.View.Managed {
		o.metrics.forget(o.name)
		o.mgr.Events.Forget(o.kind.Kind, o.key)
		return result, nil
	}

	var fault report.Problem
	problem := result.Problem
	if problem.Reason == engine.ReasonInvalid || problem.Reason == engine.ReasonRefused {
		fault = problem
	}
	if problem.Reason == engine.ReasonRefused {
		problem.Message = refusal.Error()
	}
	o.report(result.View.Record, problem, result.View.Warning)
	return result, errors.Join(err, s.updateConditions(ctx, result.View.Record, fault))
}

// read sets o.object. Only a live read can tell an owner in another shard from one that is gone.
func (o *owner) read(ctx context.Context, live bool) (elsewhere bool, err error) {
	o.object = nil
	switch {
	case !o.served && live:
		resource, _ := meta.UnsafeGuessKindToResource(o.kind)
		return false, o.runner.RequireNoCRD(ctx, resource.GroupResource().String())
	case !o.served:
		return false, nil
	}
	reader, object := client.Reader(o.mgr.GetClient()), o.newObject()
	if live {
		reader = o.mgr.GetAPIReader()
	}
	if err := reader.Get(ctx, o.key, object); err != nil {
		return false, kube.IgnoreGone(err)
	}
	if selector := o.mgr.Shard.Labels; selector != nil && !selector.Matches(labels.Set(object.GetLabels())) {
		return true, nil
	}
	o.object = object
	_, err = trimOwner(object)
	return false, err
}

// wrote takes the owner as a write has returned it.
func (o *owner) wrote(object client.Object) {
	o.object, o.written = object, object.GetResourceVersion()
}

// requireKept ends a reconcile whose record an admission webhook has dropped. Going on would submit an attempt that no record names.
func (o *owner) requireKept(sent, stored *api.Record) error {
	if o.mgr.DryRun || sent == nil || stored != nil && stored.Phase == sent.Phase && stored.Run == sent.Run && stored.Attempt == sent.Attempt {
		return nil
	}
	return errors.New("the API server accepted the record but did not store it; look for an admission webhook that drops it")
}

func (o *owner) expectations() []func(context.Context) bool {
	if o.written == "" {
		return nil
	}
	r, key, written := o.Reconciler, o.key, o.written
	return []func(context.Context) bool{func(ctx context.Context) bool {
		cached := r.newObject()
		err := r.mgr.GetClient().Get(ctx, key, cached, client.UnsafeDisableDeepCopy)
		return err != nil || !kube.IsOlder(cached.GetResourceVersion(), written)
	}}
}
