package controller

import (
	"context"
	"errors"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/operators/vmc-status/internal/probe"
	"fleetops.dev/operators/vmc-status/internal/rules"
	"fleetops.dev/pkg/kube"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/report"
)

// longestWait keeps a heartbeat from the far future from overflowing a timer.
const longestWait = 24 * time.Hour

var managedByVerrazzano = report.Problem{
	Reason: "ManagedByVerrazzano",
	Message: "The status is left to Verrazzano's cluster operator, because metadata.finalizers has " + api.VerrazzanoFinalizer +
		". Once that operator is removed, run vmc-status with --take-over.",
}

// StatusReconciler keeps the status of each VMC, and its ClusterProfile, which comes of the same decision.
type StatusReconciler struct {
	*caches
	policy        rules.Policy
	events        *operator.Events
	everything    *operator.Enqueuer
	controlPlanes *controlPlanes
	// prober is nil without --probe-version.
	prober *probe.Prober
	// profiles is nil without --cluster-profiles, or until their CRD is served.
	profiles *profiles
	echoes   echoes
}

// SetupWithManager adds the controller.
func (r *StatusReconciler) SetupWithManager(mgr *operator.Manager) error {
	watches := mgr.NewController("status").
		For(&api.VMC{}, builder.WithPredicates(r.echoes.predicate())).
		Watches(&apiextensionsv1.CustomResourceDefinition{}, handler.Funcs{
			UpdateFunc: func(context.Context, event.UpdateEvent, requestQueue) { r.everything.Enqueue() },
		}, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		WatchesRawSource(r.everything)
	for _, changes := range r.profiles.sources() {
		watches = watches.WatchesRawSource(changes)
	}
	if r.clusters == nil {
		return watches.Complete(operator.Requeuing(r))
	}
	watches = watches.WatchesRawSource(r.clusters.changes(r.vmcsOfCluster))
	if r.classes != nil {
		watches = watches.WatchesRawSource(r.classes.changes(r.vmcsThrough(byClass)))
	}
	if r.prober != nil {
		watches = watches.WatchesRawSource(source.Func(r.startProber))
	}
	built, err := watches.Build(operator.Requeuing(r))
	if err != nil {
		return err
	}
	r.controlPlanes = &controlPlanes{
		mgr: mgr, clusters: r.clusters.OptionalCache, changed: r.everything.Enqueue,
		watch: func(kind *controlPlaneCache) error { return built.Watch(kind.changes(r.vmcsThrough(byControlPlane))) },
	}
	return mgr.Add(r.controlPlanes)
}

// Reconcile implements reconcile.Reconciler.
func (r *StatusReconciler) Reconcile(ctx context.Context, request reconcile.Request) (result reconcile.Result, err error) {
	key := request.NamespacedName
	outdated := r.echoes.forget(key)
	vmc, err := getShared[api.VMC](ctx, r.client, key)
	switch {
	case err != nil:
		return result, err
	case vmc == nil:
		r.events.Forget(api.VMCKind.Kind, key)
		return result, r.profiles.remove(ctx, key)
	case vmc.ResourceVersion == outdated:
		return result, nil
	case vmc.DecodeError != nil:
		// A write based on half of the conditions would lose the rest.
		problems, err := r.profiles.sync(ctx, vmc, rules.Unreadable(vmc))
		r.events.Standing(vmc, append(problems, report.Problem{Reason: "Unreadable", Message: "The status is not kept, because " + vmc.DecodeError.Error()})...)
		return result, err
	}

	in, probeStandsFor := r.observe(ctx, vmc)
	decision := r.policy.Decide(vmc, in)
	if decision.Listing && vmc.Status.Condition(api.Resolved).Type == "" {
		// A VMC's first status is written once and whole. Later ones keep what is still being listed.
		return result, nil
	}
	result.RequeueAfter = min(decision.FreshFor, longestWait)
	if decision.NeedsProbe && r.prober != nil {
		r.prober.ProbeIfDue(client.ObjectKeyFromObject(in.Cluster.Value), in.Cluster.Value.UID)
		result.RequeueAfter = sooner(result.RequeueAfter, probeStandsFor)
	}

	// A conflict means that the decision is out of date. Any other failure must not hold the profile back.
	written := r.write(ctx, vmc, &decision.Status)
	if apierrors.IsConflict(written) {
		return result, written
	}
	problems, err := r.profiles.sync(ctx, vmc, decision)
	if r.policy.LeavesAlone(vmc) {
		problems = append(problems, managedByVerrazzano)
	}
	r.events.Standing(vmc, problems...)
	return result, errors.Join(written, err)
}

func (r *StatusReconciler) write(ctx context.Context, vmc *api.VMC, status *api.Status) error {
	crd, err := r.crd(ctx)
	if err != nil {
		return err
	}
	if api.CRDRevision(crd) == 0 && !r.policy.LeavesAlone(vmc) {
		// What is pruned would otherwise be due again at each reconcile.
		status = status.WithoutDetails()
	}
	patch, err := vmc.StatusPatch(status)
	if patch == nil {
		return err
	}
	// Only the metadata of the answer is asked for, which is far cheaper to decode.
	written := metadataOf(api.VMCKind, vmc.ObjectMeta)
	if err := r.client.Status().Patch(ctx, written, client.RawPatch(types.MergePatchType, patch)); err != nil {
		return kube.IgnoreGone(err)
	}
	r.echoes.expect(client.ObjectKeyFromObject(vmc), vmc.ResourceVersion, written.ResourceVersion, status)
	return nil
}

// sooner takes 0 for never.
func sooner(a, b time.Duration) time.Duration {
	if a == 0 || b == 0 {
		return a + b
	}
	return min(a, b)
}
