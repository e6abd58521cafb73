// Package controller carries out the rules' plans on a cluster.
package controller

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/operators/oacp-deployment/internal/contention"
	"fleetops.dev/operators/oacp-deployment/internal/registry"
	"fleetops.dev/operators/oacp-deployment/internal/rules"
	"fleetops.dev/pkg/background"
	"fleetops.dev/pkg/crds"
	"fleetops.dev/pkg/operator"
)

// syncRetry is the wait for a watch that was started on demand.
const syncRetry = 250 * time.Millisecond

// Reconciler keeps the install resources of each ClusterDeployment.
type Reconciler struct {
	options   rules.Options
	shard     operator.Shard
	dryRun    bool
	client    client.Client
	apiReader client.Reader
	versions  versions
	events    *operator.Events
	metrics   *metrics
	prober    *background.Prober[lookup]
	resolver  *registry.Resolver

	namedConfigMaps func() (*namedConfigMaps, error)
	contention      contention.Tracker
	// states holds a *state for each ClusterDeployment.
	states sync.Map
	// seenInUse holds the UID, by name, of each restored ClusterImageSet whose ClusterDeployment has been seen.
	seenInUse sync.Map
}

// Reconcile implements reconcile.Reconciler.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	wait, err := r.reconcile(ctx, request.NamespacedName)
	if err != nil {
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: wait}, nil
}

func (r *Reconciler) reconcile(ctx context.Context, key client.ObjectKey) (time.Duration, error) {
	if !r.shard.HasNamespace(key.Namespace) {
		return 0, nil
	}
	deployment, err := r.cached(ctx).ClusterDeployment(key)
	switch {
	case err != nil:
		return 0, err
	case deployment == nil:
		r.forget(key)
		return r.deleteOrphans(ctx, key)
	case deployment.ControlPlaneName() == "":
		r.forget(key)
		return 0, nil
	}
	s := r.stateOf(key)
	if wait := r.awaitCache(ctx, s); wait > 0 {
		return wait, nil
	}

	plan, wait, err := r.sync(ctx, deployment, s)
	switch {
	case errors.Is(err, errCacheBehind):
		return 0, nil
	case errors.Is(err, operator.ErrSyncing):
		return syncRetry, nil
	case errors.Is(err, crds.ErrNotServed):
		plan, err = rules.Plan{Outcome: rules.Waiting, Why: err.Error()}, nil
	case apierrors.IsConflict(err), apierrors.IsAlreadyExists(err):
		s.lostRace = true
		return 0, err
	case apierrors.IsInvalid(err), apierrors.IsForbidden(err), apierrors.IsBadRequest(err):
		plan.Outcome, plan.Problems = rules.Failed, append(plan.Problems, rules.Failed.Problem(err.Error()))
	case err != nil:
		// The earlier problems are not known to be mended, so their Events are left as they are.
		r.metrics.setOutcome(key, s, rules.Failed)
		return 0, err
	}

	dispute, review := r.contention.Review(key, time.Now())
	if dispute != "" {
		plan.Problems = append(plan.Problems, rules.Conflict.Problem(dispute))
	}
	r.events.Standing(deployment, plan.Problems...)
	if changed := r.metrics.setOutcome(key, s, plan.Outcome); changed && plan.Why != "" {
		log.FromContext(ctx).Info("Writing nothing", "outcome", plan.Outcome, "why", plan.Why)
		if plan.Outcome == rules.Waiting && plan.Resolve == "" {
			r.events.Normal(deployment, string(plan.Outcome), plan.Why)
		}
	}
	return cmp.Or(wait, s.lookup.retryAfter(), review), err
}

// sync plans and writes. It returns how long the writes are held back, if they are.
func (r *Reconciler) sync(ctx context.Context, deployment *api.ClusterDeployment, s *state) (plan rules.Plan, wait time.Duration, err error) {
	cached := r.cached(ctx)
	in, err := rules.Observe(cached, deployment)
	r.forgetConfigMaps(slices.DeleteFunc(s.namedConfigMaps, func(key client.ObjectKey) bool { return slices.Contains(*cached.named, key) }))
	s.namedConfigMaps = *cached.named
	if err != nil {
		return plan, 0, err
	}
	r.noteImageSetsInUse(in)
	plan = r.decide(in, s)
	if dispute := r.contention.Blocking(api.KeyOf(deployment), plan.Writes, time.Now()); dispute != nil {
		plan.Outcome = rules.Conflict
		return plan, dispute.Wait, r.describeDispute(ctx, deployment, dispute)
	}
	if plan, err = r.confirm(ctx, in, plan, s); err != nil {
		return plan, 0, err
	}
	s.lostRace = false
	return plan, 0, r.carryOut(ctx, deployment, plan, s)
}
