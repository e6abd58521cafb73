package controller

import (
	"context"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/operators/vmc-status/internal/rules"
)

// observe gathers a VMC's inputs from memory. It also returns how long the probe's result stands, if there is one.
func (r *StatusReconciler) observe(ctx context.Context, vmc *api.VMC) (in rules.Inputs, probeStandsFor time.Duration) {
	in.Now = time.Now()
	if key, named := vmc.Cluster(); named {
		in.Cluster = r.clusters.read(ctx, key)
	}
	if in.Cluster.Outcome != rules.Found {
		return in, 0
	}
	cluster := in.Cluster.Value
	if key, needed := cluster.Class(); needed {
		in.Class = r.classes.read(ctx, key)
	}
	if key, named := cluster.ControlPlane(); named {
		in.ControlPlane = r.controlPlanes.read(ctx, cluster.ControlPlaneKind(), key)
	}
	if r.prober != nil {
		in.Probe, probeStandsFor = r.prober.Version(client.ObjectKeyFromObject(cluster), cluster.UID)
	}
	return in, probeStandsFor
}
