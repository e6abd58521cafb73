package controller

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/operators/vmc-status/internal/probe"
	"fleetops.dev/operators/vmc-status/internal/rules"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/served"
)

type secret struct {
	metav1.ObjectMeta `json:"metadata"`
	Data              map[string][]byte `json:"data"`
}

// newProber reads one Secret for each probe and watches none, so the right to get them is enough.
func newProber(ctx context.Context, runtime *operator.Runtime, inventory inventory, loop *operator.Loop) *probe.Prober {
	secrets := served.NewClient[*secret](runtime.API, served.Kind{Kind: "Secret"})
	prober := probe.New(ctx, probe.Config{
		Log: runtime.Log,
		ReadSecret: func(ctx context.Context, key served.Key) rules.Read[map[string][]byte] {
			read := readOf(secrets.Live(ctx, key))
			data := rules.Read[map[string][]byte]{Outcome: read.Outcome, Failure: read.Failure}
			if read.Outcome == rules.Found {
				data.Value = read.Value.Data
			}
			return data
		},
		Done: func(cluster served.Key, outcome rules.Outcome) {
			probesTotal.WithLabelValues(probeResults[outcome]).Inc()
			loop.Wake(inventory.vmcsOf(cluster)...)
		},
	})
	inventory.clusters.Subscribe(func(change served.Change[*api.Cluster]) {
		if change.Old != nil && (change.New == nil || change.New.UID != change.Old.UID) {
			prober.Forget(change.Old.UID)
		}
	})
	return prober
}
