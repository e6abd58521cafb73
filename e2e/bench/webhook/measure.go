// Package webhook measures mhc-webhook beside Cluster API's own webhook.
package webhook

import (
	"math/rand/v2"
	"time"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	mhc "fleetops.dev/e2e/operators/mhcwebhook"
)

const (
	smallFleet, largeFleet   = 1000, 10000
	smallWrites, largeWrites = 24000, 12000
)

// Cost is that of one write, the calls that the API server makes for it over TLS, with 8 clients at once.
type Cost struct {
	// CPU is the server's user and system time.
	CPU time.Duration
	// P99 is the median of the rounds' 99th percentiles.
	P99 time.Duration
}

// Comparison is one workload on three servers that take turns.
type Comparison struct {
	// Ours has no Machine cached. WithMachines has 10,000 and their 100 checks, all in the writes' cluster.
	Ours, WithMachines, Peer Cost
}

// Figures are the results of one run.
type Figures struct {
	// Small is a create. Large is a change to the spec of a check with managed fields and 200 status targets.
	Small, Large Comparison
	// Peak resident bytes of a replica that has listed that many Machines and answered writes.
	Memory1000, Memory10000 int64
	// MemoryWithClutter is Memory1000 beside 5,000 unrelated ConfigMaps and as many Secrets.
	MemoryWithClutter int64
}

// Measure runs ours from its chart with default values. It starts two clusters of its own.
func Measure(t cluster.T, seed uint64) (figures Figures) {
	t.Helper()
	empty, busy := newFixture(t), newFixture(t)
	ours, _ := empty.start(t, 0)
	small, large := workloads(t, rand.New(rand.NewPCG(seed, 0)), ours.caller)
	peakMemory := func(machines int) int64 {
		replica, process := busy.start(t, machines)
		defer process.Kill()
		replica.drive(t, small, 250)
		replica.drive(t, large, 250)
		return cluster.PeakMemory(t, replica.pid)
	}

	// Its first replica issues the certificate, and admits the checks.
	busy.start(t, 0)
	mhc.AwaitAdmitting(t, busy.Cluster, namespace)
	addMachines(t, busy.Cluster, seed, 0, smallFleet)
	figures.Memory1000 = peakMemory(smallFleet)
	busy.AddClutter(t)
	figures.MemoryWithClutter = peakMemory(smallFleet)
	addMachines(t, busy.Cluster, seed, smallFleet, largeFleet)

	withMachines, _ := busy.start(t, largeFleet)
	peer := startPeer(t, empty.Cluster, empty.release)
	run := func(writes []write, count int) Comparison {
		costs := compare(t, writes, count, ours, withMachines, peer)
		return Comparison{Ours: costs[0], WithMachines: costs[1], Peer: costs[2]}
	}
	figures.Small, figures.Large = run(small, smallWrites), run(large, largeWrites)
	figures.Memory10000 = cluster.PeakMemory(t, withMachines.pid)
	return figures
}

type fixture struct {
	*cluster.Cluster
	release *cluster.Release
}

func newFixture(t cluster.T) fixture {
	c := cluster.Start(t, mhc.Suite.CRDs...)
	c.EnsureNamespace(t, namespace)
	return fixture{c, c.Install(t, mhc.Operator)}
}

// start returns once the replica has indexed the whole fleet.
func (s fixture) start(t cluster.T, machines int) (server, *cluster.Process) {
	// Only the first is called by the API server, so that the others can be killed.
	process := s.release.Launch(t, cluster.Replica{Direct: true, Unrouted: machines > 0})
	process.AwaitReady(t)
	cluster.Eventually(t, func(t cluster.T) {
		metrics := process.Metrics(t)
		require.Equal(t, []float64{float64(machines)}, metrics.Values("mhc_webhook_cached_objects", "kind=Machine"))
		require.Equal(t, []float64{float64(machines / machinesPerPool)}, metrics.Values("mhc_webhook_cached_objects", "kind=MachineHealthCheck"))
	})
	ours := newServer(t, mhc.CallerOf(t, s.Cluster, s.release, process), process.PID())
	ours.hasMatchConditions = true
	return ours, process
}
