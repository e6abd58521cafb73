package fault

import (
	"fmt"
	"time"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/proxy"
)

// leaseArgs turn leader election on. A standby goes by the duration in the Lease, not by its own.
func leaseArgs(duration time.Duration) []string {
	return []string{
		"--leader-elect=true", "--leader-election-retry-period=1s",
		fmt.Sprint("--leader-election-lease-duration=", duration),
		fmt.Sprint("--leader-election-renew-deadline=", duration-time.Second),
	}
}

const (
	// shortLease is the least that a leader keeps up on a loaded machine.
	shortLease = 10 * time.Second
	// longLease outlasts any run.
	longLease = 10 * time.Minute
)

// freezeLeader freezes the leader before a step, and thaws it once a standby has finished the scenario.
func freezeLeader(step int) Fault {
	return Fault{Family: "frozen leader", Where: steps(step, step), Slow: true, play: func(r *run) {
		leader := r.launch(cluster.Replica{Proxy: r.proxy, Args: leaseArgs(shortLease)})
		r.awaitReady()
		leader.AwaitLeading(r.t)
		r.perform(0, step)

		r.proxy, r.replica.Args, r.mustStayUp = r.Cluster.NewProxy(r.t), leaseArgs(longLease), true
		r.start()
		standby := r.process.Load()
		// No Lease can stop a write that is already on its way.
		cluster.AwaitSilence(r.t, restTime, leader.Proxy.Writes)
		thaw := leader.Freeze(r.t)
		r.steps[step].Do(r.t)
		r.idle(func() {
			// The leader will wake to this step's change but not to the standby's answer, so it has a write to make.
			cluster.Sleep(r.t, staleTime)
			for resource := range leader.Proxy.Watches() {
				leader.Proxy.HoldWatches(resource)
			}
			standby.AwaitLeading(r.t)
		})
		r.earlierWrites = leader.Proxy.Writes()
		leader.Proxy.Reset()
		r.settle(step)
		r.perform(step+1, len(r.steps))

		// If the leader learnt at once that it has lost the Lease, it might exit before it tried to write.
		answer := leader.Proxy.HoldRequests(proxy.Request.IsLease)
		thaw()
		r.struck.Store(true)
		cluster.Sleep(r.t, staleTime)
		answer()
		r.idle(func() { require.Equal(r.t, 1, leader.AwaitExit(r.t), "the exit status of the old leader") })
		require.Contains(r.t, leader.Log(), "leader election lost")
		writes := append(leader.Proxy.Writes(), leader.LeaseWrites()...)
		require.Zero(r.t, len(writes), "the old leader wrote after the thaw: %v", writes) //nolint:testifylint // Empty would print every body.
	}}
}
