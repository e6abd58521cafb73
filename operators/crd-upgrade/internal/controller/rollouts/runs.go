package rollouts

import (
	"context"
	"errors"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/rollout"
	"fleetops.dev/operators/crd-upgrade/internal/rules"
	"fleetops.dev/operators/crd-upgrade/internal/strategy"
	"fleetops.dev/operators/crd-upgrade/internal/submit"
	"fleetops.dev/pkg/kube"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/report"
)

// runReconciler runs the engine for one target of a rollout that submits.
// A request has the rollout's namespace, and the name ROLLOUT/NAMESPACE/TARGET.
type runReconciler struct {
	*Reconciler
	expectations submit.Expectations
}

func (r *Reconciler) requestsFor(runs ...rollout.Run) (requests []reconcile.Request) {
	for _, run := range runs {
		if owner := run.OwnerName(); r.mgr.Shard.HasNamespace(run.Rollout.Namespace) {
			name := strings.Join([]string{run.Rollout.Name, owner.Namespace, owner.Name}, "/")
			requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKey{Namespace: run.Rollout.Namespace, Name: name}})
		}
	}
	return requests
}

func (r *Reconciler) runsOfResource(_ context.Context, resource submit.Summary) []reconcile.Request {
	run, isRun := rollout.RunOf(resource.Owner)
	if !isRun {
		return nil
	}
	return r.requestsFor(run)
}

func (r *Reconciler) runsOfTarget(_ context.Context, target client.Object) (requests []reconcile.Request) {
	keys, _, _ := unstructured.NestedStringSlice(target.(*unstructured.Unstructured).Object, submittingField)
	for _, key := range keys {
		name, _ := rollout.ParseRecordKey(key)
		requests = append(requests, r.requestsFor(rollout.Run{Rollout: name, Target: client.ObjectKeyFromObject(target)})...)
	}
	return requests
}

func (r *Reconciler) runsOfRollout(_ context.Context, object client.Object) []reconcile.Request {
	return r.requestsFor(rollout.Submissions(object.(*api.UpgradeRollout))...)
}

func (r *Reconciler) runsUnderWay(ctx context.Context) (requests []reconcile.Request) {
	var all kube.List[api.UpgradeRollout]
	if r.cache != nil && r.cache.List(ctx, &all, client.UnsafeDisableDeepCopy) == nil {
		for i := range all.Items {
			requests = append(requests, r.runsOfRollout(ctx, &all.Items[i])...)
		}
	}
	return requests
}

// Reconcile implements reconcile.Reconciler.
func (r *runReconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	if wait := r.expectations.Wait(ctx, request.NamespacedName); wait > 0 {
		return reconcile.Result{RequeueAfter: wait}, nil
	}
	names := strings.SplitN(request.Name, "/", 3)
	s := &submission{Reconciler: r.Reconciler, run: rollout.Run{
		Rollout: client.ObjectKey{Namespace: request.Namespace, Name: names[0]}, Target: client.ObjectKey{Namespace: names[1], Name: names[2]},
	}}
	view, err := s.Observe(ctx, false)
	if err != nil {
		return reconcile.Result{}, err
	}
	result, err := r.runner.Run(ctx, s.run.OwnerName(), s, view)
	if !r.mgr.DryRun {
		r.expectations.Set(request.NamespacedName, result.Expectations...)
	}
	if refusal, is := errors.AsType[engine.RefusedError](err); is {
		r.mgr.Events.Warning(s.rollout, engine.ReasonRefused, refusal.Error())
	}
	if errors.Is(err, operator.ErrSyncing) {
		return reconcile.Result{}, nil
	}
	return reconcile.Result{RequeueAfter: result.Again}, err
}

// submission is the submit.Subject of one run, for the length of one reconcile.
type submission struct {
	*Reconciler
	run     rollout.Run
	rollout *api.UpgradeRollout
	mapping *meta.RESTMapping
	// target is as it was last read or written.
	target *unstructured.Unstructured
}

func (s *submission) Observe(ctx context.Context, live bool) (view rules.View, err error) {
	s.target = nil
	if s.cache == nil {
		if live {
			err = s.runner.RequireNoCRD(ctx, "upgraderollouts."+api.UpgradeRolloutKind.Group)
		}
		return view, err
	}
	reader := client.Reader(s.cache)
	if live {
		reader = s.mgr.GetAPIReader()
	}
	if s.rollout, err = kube.Get[api.UpgradeRollout](ctx, reader, s.run.Rollout); s.rollout == nil {
		return view, err
	}
	if selector := s.mgr.Shard.Labels; selector != nil && !selector.Matches(labels.Set(s.rollout.Labels)) {
		view.Elsewhere = true
		return view, nil
	}
	if s.mapping, err = s.resolveTargets(s.rollout); errors.As(err, new(engine.InvalidError)) {
		return view, nil
	} else if err != nil {
		return view, err
	}
	if !isNamespaced(s.mapping) {
		s.run.Target.Namespace = ""
	}
	if s.target, err = s.readTarget(ctx, live); s.target == nil {
		return view, err
	}
	return s.run.View(s.rollout.Spec, s.target), nil
}

func (s *submission) readTarget(ctx context.Context, live bool) (*unstructured.Unstructured, error) {
	if watched := s.watches.synced(s.mapping.GroupVersionKind); watched != nil && !live {
		if cached := watched.get(ctx, s.run.Target); cached != nil {
			return rollout.Decode(textOf(cached)), nil
		}
		return nil, nil
	}
	target := newObject(s.mapping.GroupVersionKind)
	if err := s.mgr.GetAPIReader().Get(ctx, s.run.Target, target); err != nil {
		return nil, kube.IgnoreGone(err)
	}
	return rollout.Decode(rollout.Encode(target)), nil
}

func (s *submission) Save(ctx context.Context, run *api.Record, _ report.Problem) error {
	record, err := rollout.RecordOf(s.target, s.run.Rollout)
	if err != nil {
		return err
	}
	record.Submission.Run = run
	written, err := s.writeRecord(ctx, s.mapping.GroupVersionKind, s.run, s.target.GetResourceVersion(), *record, nil)
	if err == nil && !s.mgr.DryRun {
		s.target = written
	}
	return err
}

// Authorize is asked before each attempt, so a right that is taken away also stops retries.
func (s *submission) Authorize(ctx context.Context, manifest *strategy.Manifest) error {
	if err := s.run.CheckNamespace(manifest); err != nil {
		return err
	}
	if err := s.requirePlace(ctx); err != nil {
		return err
	}
	return s.require(ctx, s.rollout, "create", manifest.Mapping.Resource, client.ObjectKey{Namespace: manifest.Draft.Namespace})
}

// requirePlace keeps a record that was copied from another target from starting anything.
func (s *submission) requirePlace(ctx context.Context) error {
	if slices.Contains(rollout.Submissions(s.rollout), s.run) {
		return nil
	}
	live, err := kube.Get[api.UpgradeRollout](ctx, s.mgr.GetAPIReader(), s.run.Rollout)
	if err == nil && (live == nil || !slices.Contains(rollout.Submissions(live), s.run)) {
		return engine.Invalid("the rollout has not given this target a place")
	}
	return err
}
