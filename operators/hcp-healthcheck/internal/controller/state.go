package controller

import (
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/operators/hcp-healthcheck/internal/rules"
)

// state is what is remembered of one control plane. Only its reconcile uses it.
type state struct {
	uid    types.UID
	memory rules.Memory
	// verdictVersion is the ConfigMap's resourceVersion when it was last written or read live.
	verdictVersion string
	// holdUntil is how long the verdict waits for the probe that opens a streak.
	holdUntil time.Time
	// lastReported is nil until a verdict is read or written.
	lastReported *api.Verdict
	// staleOwner says that the garbage collector is about to delete the ConfigMap.
	staleOwner bool
	// written is set once this process has stored the verdict, or found it right.
	written bool
	// bundleKey is the additionalTrustBundle that was last read.
	bundleKey client.ObjectKey
}

func (r *Reconciler) stateOf(plane *api.HostedControlPlane) *state {
	key := client.ObjectKeyFromObject(plane)
	if known, found := r.states.Load(key); found && known.(*state).uid == plane.UID {
		return known.(*state)
	}
	r.forget(key)
	fresh := &state{uid: plane.UID}
	r.states.Store(key, fresh)
	return fresh
}

func (r *Reconciler) forget(key client.ObjectKey) {
	if known, found := r.states.LoadAndDelete(key); found {
		r.forgetBundle(known.(*state))
	}
	r.prober.Forget(key)
}
