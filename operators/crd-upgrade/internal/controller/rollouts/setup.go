// Package rollouts reconciles UpgradeRollouts. One controller schedules each
// rollout, and another runs the engine for the targets of those that submit.
package rollouts

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/pflag"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/object"
	"fleetops.dev/operators/crd-upgrade/internal/rollout"
	"fleetops.dev/operators/crd-upgrade/internal/strategy"
	"fleetops.dev/operators/crd-upgrade/internal/submit"
	"fleetops.dev/pkg/kube"
	"fleetops.dev/pkg/operator"
)

// Options are the flags that concern only rollouts.
type Options struct {
	Targets   rollout.AllowedTargets
	WaveDelay time.Duration
}

// AddFlags adds them.
func (o *Options) AddFlags(flags *pflag.FlagSet) {
	flags.StringSliceVar((*[]string)(&o.Targets), "allowed-targets", nil, "kinds that an UpgradeRollout may take to a revision, as PLURAL.GROUP")
	flags.DurationVar(&o.WaveDelay, "wave-delay", 2*time.Minute, "how long a wave of InstanceGroups or UpgradeTriggers gathers before its first run")
}

// Validate checks them.
func (o *Options) Validate() error {
	if o.WaveDelay < 0 || o.WaveDelay > 24*time.Hour {
		return fmt.Errorf("--wave-delay must be from 0s to 24h, not %s", o.WaveDelay)
	}
	return o.Targets.Validate()
}

// Setup adds the controllers. The one for runs is added even without the CRD, to drop our finalizer from resources.
func (o *Options) Setup(mgr *operator.Manager, runner *submit.Runner, limits strategy.Limits) (*Reconciler, error) {
	r := &Reconciler{mgr: mgr, runner: runner, options: *o, limits: limits}
	r.watches.Reconciler = r
	served, err := mgr.Serves(api.UpgradeRolloutKind)
	if err != nil {
		return nil, err
	}
	runs := mgr.NewController("rolloutrun")
	runner.Watch(runs, r.runsOfResource, r.runsUnderWay)
	if served {
		trim := kube.Transform(func(cached *api.UpgradeRollout) { object.Trim(cached) })
		r.cache, err = mgr.NewCache(map[client.Object]cache.ByObject{&api.UpgradeRollout{}: {Label: mgr.Shard.Labels, Transform: trim}})
		if err != nil {
			return nil, err
		}
		r.watches.changed = mgr.NewEnqueuer(r.allRollouts)
		rollouts := mgr.NewController("upgraderollout").WatchesRawSource(r.source(&handler.EnqueueRequestForObject{})).WatchesRawSource(r.watches.changed)
		runner.Watch(rollouts, r.rolloutsWaitingFor, r.allRollouts)
		if r.watches.rollouts, err = rollouts.Build(operator.Requeuing(r)); err != nil {
			return nil, err
		}
		runs.WatchesRawSource(r.source(handler.EnqueueRequestsFromMapFunc(r.runsOfRollout), specChanged))
		mgr.RegisterMetrics(collector{r})
	}
	r.watches.runs, err = runs.Build(operator.Requeuing(&runReconciler{Reconciler: r}))
	return r, err
}

func (r *Reconciler) source(enqueue handler.EventHandler, predicates ...predicate.Predicate) source.Source {
	return source.Kind[client.Object](r.cache, &api.UpgradeRollout{}, enqueue, predicates...)
}

var specChanged = predicate.GenerationChangedPredicate{}

func (r *Reconciler) allRollouts(ctx context.Context) []reconcile.Request {
	return operator.Requests(ctx, r.cache, new(kube.List[api.UpgradeRollout]))
}

// rolloutsWaitingFor returns the rollouts in which a resource's owner has a place. If that owner is gone, only the resource can free it.
func (r *Reconciler) rolloutsWaitingFor(_ context.Context, resource submit.Summary) (requests []reconcile.Request) {
	if run, isRun := rollout.RunOf(resource.Owner); isRun {
		if _, known := r.states.Load(run.Rollout); known {
			return []reconcile.Request{{NamespacedName: run.Rollout}}
		}
		return nil
	}
	for key, s := range r.states.Range {
		if _, hasPlace := s.(*state).rollout().Status.Places[resource.Owner.Namespace+"/"+resource.Owner.Name]; hasPlace {
			requests = append(requests, reconcile.Request{NamespacedName: key.(client.ObjectKey)})
		}
	}
	return requests
}
