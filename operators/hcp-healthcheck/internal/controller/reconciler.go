// Package controller keeps each control plane's verdict current. Probes run
// beside the reconcile workers, and enqueue their control plane when they end.
//
// HyperShift reconciles a control plane after each write of a ConfigMap in its
// namespace. So only a change is written, and a verdict waits briefly for the
// probe that opens its streak.
//
// A stored failure and live change only with a new probe, so that two releases
// whose shards overlap do not undo each other's writes. A failure's time is not
// stored, and failures after the streak are counted in memory.
//
// A hung target holds no worker, but its handshake takes about 16 KiB until it
// times out. Identical trust bundles are kept in memory once.
package controller

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/operators/hcp-healthcheck/internal/probe"
	"fleetops.dev/operators/hcp-healthcheck/internal/rules"
	"fleetops.dev/pkg/background"
	"fleetops.dev/pkg/kube"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/report"
)

// firstProbeGrace is how long a verdict waits for the probe that opens a streak, to save a write.
const firstProbeGrace = 2 * time.Second

// Reconciler publishes the verdict of a HostedControlPlane.
type Reconciler struct {
	policy rules.Policy
	suffix api.Suffix
	dryRun bool
	// leaseless is set without leader election.
	leaseless bool

	client             client.Client
	apiReader, rootCAs client.Reader
	vpcKinds           vpcKinds
	// watchAllConfigMaps has every ConfigMap with a verdict's name enqueue its control plane from now on.
	watchAllConfigMaps func() (*allConfigMaps, error)

	livez   *probe.Prober
	prober  *background.Prober[rules.Outcome]
	events  *operator.Events
	metrics *metrics
	// states holds a *state for each control plane's key.
	states sync.Map
}

// Reconcile implements reconcile.Reconciler.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (result reconcile.Result, err error) {
	key := request.NamespacedName
	plane, err := kube.Get[api.HostedControlPlane](ctx, r.client, key)
	switch {
	case err != nil:
		return result, err
	case plane == nil:
		r.forget(key)
		r.metrics.forget(key)
		r.events.Forget(api.HostedControlPlaneKind.Kind, key)
		return result, nil
	case plane.DecodeError != nil:
		r.giveUp(plane, report.Problem{Reason: unreadable, Message: plane.DecodeError.Error()})
		return result, nil
	}

	s := r.stateOf(plane)
	stored, err := r.readVerdict(ctx, key, s)
	if err != nil {
		return result, err
	}
	verdict, claim := api.VerdictAbout(plane, stored)
	switch {
	case claim == api.Foreign:
		owner := metav1.GetControllerOfNoCopy(stored)
		r.giveUp(plane, report.Problem{Reason: verdictConflict, Message: fmt.Sprintf(
			"ConfigMap %s is controlled by %s %s, so no verdict is published: delete it, or set --configmap-suffix", stored.Name, owner.Kind, owner.Name)})
		_, err := r.watchAllConfigMaps()
		return result, err
	case claim == api.Absent && plane.DeletionTimestamp != nil:
		r.giveUp(plane)
		return result, nil
	case claim == api.Ours && s.lastReported == nil:
		s.lastReported = &verdict
	case claim == api.Inherited, claim == api.Absent && s.lastReported != nil:
		if current, err := r.isCurrent(ctx, plane); !current {
			return result, err
		}
	}
	if stored != nil {
		s.staleOwner = api.HasStaleOwner(stored, plane)
	} else if s.staleOwner && s.lastReported != nil {
		// Only a client that may delete a ConfigMap may change its owner. So we let
		// the garbage collector take it, and do not read that as a restart of the streak.
		verdict = *s.lastReported
	}

	requeueAt, err := r.sync(ctx, plane, s, stored, verdict)
	if !requeueAt.IsZero() {
		result.RequeueAfter = max(time.Until(requeueAt), time.Nanosecond)
	}
	return result, err
}

// sync decides, stores the verdict, and only then moves on, so that a failed write loses nothing.
func (r *Reconciler) sync(ctx context.Context, plane *api.HostedControlPlane, s *state, stored *corev1.ConfigMap, verdict api.Verdict) (time.Time, error) {
	key := client.ObjectKeyFromObject(plane)
	in, err := r.observe(ctx, plane)
	if err != nil {
		return time.Time{}, err
	}
	in.Stored, in.Memory = verdict, s.memory
	// The outcome is read before the clock, so that it never ends after Now.
	in.Outcome, _ = r.prober.Result(key)
	in.Now = time.Now()
	decision := r.policy.Decide(in)
	// The mark is removed only once, in case its writer is still running.
	if !r.dryRun {
		decision.Verdict.Leaseless = r.leaseless || verdict.Leaseless && s.written
	}
	var trust probe.Trust
	if decision.Probe != nil {
		if trust, err = r.trustOf(ctx, plane, s); err != nil {
			return time.Time{}, err
		}
	}

	opening := stored == nil && s.lastReported == nil || verdict.Reason == api.NotAvailable || verdict.Reason == api.NoEndpoint
	if opening && decision.Probe != nil {
		s.holdUntil = in.Now.Add(firstProbeGrace)
	}
	if opening && in.Outcome == nil && decision.Memory.ProbingForStreak() && in.Now.Before(s.holdUntil) {
		decision.RequeueAt = s.holdUntil
	} else {
		// The write may land even if it fails, so from here on a ConfigMap may exist.
		s.holdUntil, s.lastReported = time.Time{}, cmp.Or(s.lastReported, new(api.Verdict))
		if err := r.write(ctx, plane, s, stored, decision.Verdict); err != nil {
			return time.Time{}, err
		}
		r.report(plane, s, decision)
		if r.dryRun && (stored == nil || decision.Verdict != verdict) {
			// The next step builds on a write that was not made, so it waits for a change.
			r.forget(key)
			return time.Time{}, nil
		}
	}

	s.memory = decision.Memory
	if decision.Probe != nil {
		r.startProbe(key, *decision.Probe, trust)
	} else if !s.memory.Probing() {
		r.prober.Forget(key)
	}
	return decision.RequeueAt, nil
}

func (r *Reconciler) startProbe(key client.ObjectKey, target rules.Target, trust probe.Trust) {
	r.prober.Probe(key, func(ctx context.Context) rules.Outcome {
		r.metrics.inFlight.Inc()
		defer r.metrics.inFlight.Dec()
		outcome := r.livez.Probe(ctx, target, trust).Outcome
		if ctx.Err() == nil {
			r.metrics.countProbe(outcome)
		}
		return outcome
	})
}

func (r *Reconciler) write(ctx context.Context, plane *api.HostedControlPlane, s *state, stored *corev1.ConfigMap, verdict api.Verdict) (err error) {
	key := r.suffix.VerdictOf(client.ObjectKeyFromObject(plane))
	wanted, differs := api.WithVerdict(cmp.Or(stored, api.NewConfigMap(key, plane)), plane, verdict)
	if stored == nil {
		err = r.client.Create(ctx, wanted)
	} else if differs {
		err = r.client.Patch(ctx, wanted, client.MergeFromWithOptions(stored, client.MergeFromWithOptimisticLock{}))
	}
	switch {
	case err == nil:
		s.verdictVersion, s.written, s.staleOwner = wanted.ResourceVersion, true, api.HasStaleOwner(wanted, plane)
		r.events.Standing(plane)
		return nil
	case apierrors.IsInvalid(err), apierrors.IsForbidden(err):
		r.events.Standing(plane, report.Problem{Reason: verdictNotWritten, Message: err.Error()})
		if stored == nil {
			r.metrics.publish(client.ObjectKeyFromObject(plane), api.Verdict{})
		}
	}
	return fmt.Errorf("writing ConfigMap %s: %w", key, err)
}
