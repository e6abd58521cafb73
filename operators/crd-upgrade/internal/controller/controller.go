// Package controller connects the engine to a cluster.
package controller

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/pflag"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/owner"
	"fleetops.dev/operators/crd-upgrade/internal/strategy"
	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/served"
)

// Options are the operator's own flags.
type Options struct {
	strategy.Limits
	engine.Config
}

// AddFlags adds them.
func (o *Options) AddFlags(flags *pflag.FlagSet) {
	o.Limits.AddFlags(flags)
	flags.DurationVar(&o.RetryDelay, "retry-delay", 10*time.Second, "wait before the first retry; it doubles up to 5m")
	flags.IntVar(&o.HistoryLimit, "history-limit", 3, "finished resources to keep for each owner")
}

// Validate checks them.
func (o *Options) Validate() error {
	if o.RetryDelay < time.Millisecond || o.RetryDelay > engine.MaxRetryDelay {
		return fmt.Errorf("--retry-delay must be from 1ms to 5m, not %s", o.RetryDelay)
	}
	if o.HistoryLimit < 0 {
		return fmt.Errorf("--history-limit must be 0 or more, not %d", o.HistoryLimit)
	}
	return o.Limits.Validate()
}

// subject is one owner, for the length of one reconcile.
type subject interface {
	// observe reads the owner from the cache, or live. One that is gone gives the zero View.
	observe(ctx context.Context, live bool) (owner.View, error)
	// save writes the record onto the owner as it was last observed or saved.
	save(ctx context.Context, record *api.Record, fault engine.Problem) error
	// settle writes what the owner shows beside its record, if that has changed.
	settle(ctx context.Context, fault engine.Problem) error
	// authorize fails with an engine.InvalidError unless the owner may create the manifest.
	authorize(ctx context.Context, manifest *strategy.Manifest) error
	reference() corev1.ObjectReference
}

type controller struct {
	*operator.Runtime
	options Options
	kinds   kinds
	metrics *metrics
}

// Setup starts the caches, and a loop for each kind of owner.
func Setup(runtime *operator.Runtime, options Options) error {
	c := &controller{Runtime: runtime, options: options, kinds: watchKinds(runtime, options.Limits), metrics: newMetrics()}
	return errors.Join(c.metrics.register(), c.setUpGroups(), c.setUpTriggers())
}

func (c *controller) reconcile(ctx context.Context, kind served.Kind, key served.Key, subject subject) (time.Duration, error) {
	if !c.Shard.Main().HasNamespace(key.Namespace) {
		return 0, nil
	}
	p := &pass{controller: c, subject: subject, name: annotation.UpgradeOwner{Kind: kind.Kind, Namespace: key.Namespace, Name: key.Name}}
	var err error
	p.view, err = subject.observe(ctx, false)
	if misfit, is := errors.AsType[*served.DecodeError](err); is {
		// Half a record could pass for none, so nothing is written until it is mended.
		p.report(engine.Problem{Reason: engine.ReasonInvalid, Message: owner.Unreadable(misfit)}, engine.RefusedError{})
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	observation := &engine.Observation{Now: time.Now(), Owner: p.view.Owner}
	if observation.Resources, err = c.kinds.cachedFor(ctx, p.name, p.view.UID); err != nil {
		return 0, err
	}

	result, err := engine.Drive(ctx, p, observation, c.options.Config)
	var refusal engine.RefusedError
	if err != nil && !errors.As(err, &refusal) {
		return 0, err
	}
	if !p.view.Managed {
		c.metrics.forget(p.name)
		c.Events.Forget(p.view.UID)
		return 0, nil
	}
	p.report(result.Problem, refusal)
	var fault engine.Problem
	if result.Problem.Reason == engine.ReasonInvalid || result.Problem.Reason == engine.ReasonRefused {
		fault = result.Problem
	}
	return result.Again, errors.Join(err, subject.settle(ctx, fault))
}

// follow wakes the owners of one kind when their resources change.
func (c *controller) follow(loop *operator.Loop, kind served.Kind, others func(*submitted) []served.Key) {
	for _, watched := range c.kinds.byName {
		operator.FollowChanges(loop, watched.cache, func(resource *submitted) []served.Key {
			keys := others(resource)
			if named := resource.owner; named.Kind == kind.Kind {
				keys = append(keys, served.Key{Namespace: named.Namespace, Name: named.Name})
			}
			return keys
		}, watched.matters)
	}
}

// readOwner returns nil for an owner that is gone, or that the cache does not have.
func readOwner[T metav1.Object](ctx context.Context, cache *served.Cache[T], shard served.Selection, key served.Key, live bool) (found T, elsewhere bool, err error) {
	if !live {
		found, err = cache.Get(key)
		return found, false, orGone(err)
	}
	found, err = cache.Live(ctx, key)
	return found, !served.IsNil(found) && !shard.Matches(found), orGone(err)
}

// orGone treats an object whose CRD is absent as absent itself.
func orGone(err error) error {
	if errors.Is(err, served.ErrNotServed) {
		return nil
	}
	return err
}
