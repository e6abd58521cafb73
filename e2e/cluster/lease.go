package cluster

import (
	"slices"
	"time"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/proxy"
)

// Leases is the kind that leader election uses.
var Leases = Kind{"coordination.k8s.io/v1", "Lease"}

// LeaseWrites returns the requests with which the process took or renewed its Lease.
func (p *Process) LeaseWrites() []proxy.Request {
	return slices.DeleteFunc(p.Proxy.Requests(), func(r proxy.Request) bool { return !r.IsLease() || r.Verb == "get" || !r.Succeeded() })
}

// AwaitLeading waits until the process holds its Lease, and returns when it took it.
func (p *Process) AwaitLeading(t T) time.Time {
	t.Helper()
	Eventually(t, func(t T) { require.NotEmpty(t, p.LeaseWrites(), "%s does not lead", p.pod.name) })
	return p.LeaseWrites()[0].At
}

// StartPair starts a leader and a standby.
func (r *Release) StartPair(t T) (leader, standby *Process) {
	t.Helper()
	leader = r.Start(t)
	leader.AwaitLeading(t)
	return leader, r.Start(t)
}

// AwaitSilence waits until record has not grown for the period.
func AwaitSilence(t T, period time.Duration, record func() []proxy.Request) {
	t.Helper()
	Eventually(t, func(t T) {
		before := len(record())
		Sleep(t, period)
		require.Empty(t, record()[before:], "the operator does not come to rest")
	})
}
