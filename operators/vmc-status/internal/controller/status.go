package controller

import (
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/operators/vmc-status/internal/probe"
	"fleetops.dev/operators/vmc-status/internal/rules"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/served"
)

// longestWait keeps a heartbeat from the far future from overflowing a timer.
const longestWait = 24 * time.Hour

var managedByVerrazzano = operator.Problem{
	Reason: "ManagedByVerrazzano",
	Message: "The status is left to Verrazzano's cluster operator, because metadata.finalizers has " + api.VerrazzanoFinalizer +
		". Once that operator is removed, run vmc-status with --take-over.",
}

// statusLoop keeps the status of each VMC.
type statusLoop struct {
	inventory
	runtime       *operator.Runtime
	policy        rules.Policy
	controlPlanes *controlPlanes
	// prober is nil without --probe-version.
	prober *probe.Prober
}

func runStatus(ctx context.Context, runtime *operator.Runtime, inventory inventory, policy rules.Policy, probeVersion bool) error {
	s := &statusLoop{inventory: inventory, runtime: runtime, policy: policy}
	loop := runtime.NewLoop("status")
	// Subscribed first, so that a Cluster's control plane kind is watched before its VMCs are woken.
	s.controlPlanes = watchControlPlanes(runtime, s.clusters, func(cache *served.Cache[*api.ControlPlane]) {
		operator.Follow(loop, cache, func(controlPlane *api.ControlPlane) []served.Key {
			return s.vmcsThrough(byControlPlane, served.KeyOf(controlPlane))
		})
	})
	operator.Drive(loop, s.vmcs)
	operator.Follow(loop, s.clusters, func(cluster *api.Cluster) []served.Key { return s.vmcsOf(served.KeyOf(cluster)) })
	operator.Follow(loop, s.classes, func(class *api.ClusterClass) []served.Key { return s.vmcsThrough(byClass, served.KeyOf(class)) })
	if probeVersion {
		s.prober = newProber(ctx, runtime, inventory, loop)
	}
	return loop.Run(s.reconcile)
}

func (s *statusLoop) reconcile(ctx context.Context, key served.Key) (time.Duration, error) {
	vmc, err := s.vmcs.Get(key)
	if errors.As(err, new(*served.DecodeError)) {
		// A write based on half of the conditions would lose the rest.
		s.runtime.Events.Standing(s.vmcs.Reference(vmc), operator.Problem{Reason: "Unreadable", Message: "The status is not kept, because " + describe(err)})
		return 0, nil
	}
	if vmc == nil {
		return 0, err
	}
	if s.policy.LeavesAlone(vmc) {
		s.runtime.Events.Standing(s.vmcs.Reference(vmc), managedByVerrazzano)
	} else {
		s.runtime.Events.Forget(vmc.UID)
	}

	sources := &sources{statusLoop: s}
	decision := s.policy.Decide(vmc, sources, time.Now())
	if sources.listing && vmc.Status.Condition(api.Resolved).Type == "" {
		// A VMC's first status is written once and whole. Later ones keep what is still being listed.
		return 0, served.ErrSyncing
	}
	return sooner(min(decision.FreshFor, longestWait), sources.probeDue), s.write(ctx, vmc, decision.Status)
}

func (s *statusLoop) write(ctx context.Context, vmc *api.VMC, status api.Status) error {
	type statusOnly struct {
		Status *api.Status `json:"status"`
	}
	patch, err := served.MergePatch(statusOnly{&vmc.Status}, statusOnly{&status})
	if patch == nil {
		return err
	}
	if _, err := s.vmcs.PatchStatus(ctx, vmc, patch); !apierrors.IsNotFound(err) {
		return err
	}
	return nil
}

// sooner takes 0 for never.
func sooner(a, b time.Duration) time.Duration {
	if a == 0 || b == 0 {
		return a + b
	}
	return min(a, b)
}
