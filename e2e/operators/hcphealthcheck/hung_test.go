package hcphealthcheck

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
)

// startSilentServer accepts connections and never answers. It counts those that are open.
func startSilentServer(t *testing.T) (netip.AddrPort, *atomic.Int64) {
	listener, err := net.Listen("tcp", loopback+":0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	var open atomic.Int64
	go func() {
		for {
			connection, err := listener.Accept()
			if err != nil {
				return
			}
			open.Add(1)
			go func() {
				_, _ = io.Copy(io.Discard, connection)
				_ = connection.Close()
				open.Add(-1)
			}()
		}
	}()
	return netip.MustParseAddrPort(listener.Addr().String()), &open
}

func TestHungTargetsDelayNobodyAndLeaveNothingBehind(t *testing.T) {
	const hung, slack = 200, 15
	f := newFixture(t, http.StatusOK)
	// No hung probe ends during the test, so a probe that waited for one would never run.
	process := f.ownOperator("--timeout=1h", "--successes=10", "--monitor-interval=0", "--workers=2")
	before := process.Metrics(t)

	silent, open := startSilentServer(t)
	stuck := func(i int) plane {
		return plane{namespace: f.namespace, name: fmt.Sprint("hung-", i), endpoint: silent, labels: f.labels}
	}
	cluster.Parallel(t, hung, 8, func(t cluster.T, i int) { stuck(i).create(t, c) })
	cluster.Eventually(t, func(t cluster.T) { require.EqualValues(t, hung, open.Load()) })
	awaitVerdict(t, c, stuck(hung-1).ref(), "ready=false reason=Probing count=0")

	f.create(t, c)
	f.await("ready=true reason=ProbesPassed count=10")
	probes := f.probed()
	require.Len(t, probes, 10)
	var gaps []time.Duration
	for i, at := range probes[1:] {
		gaps = append(gaps, at.Sub(probes[i]))
	}
	t.Logf("gaps at an interval of 150ms: %v", gaps)
	assert.GreaterOrEqual(t, slices.Min(gaps), 150*time.Millisecond)
	assert.Less(t, slices.Min(gaps), time.Second)
	assert.EqualValues(t, hung, process.Metrics(t).Sum("hcp_healthcheck_probes_in_flight"))

	cluster.Parallel(t, hung, 8, func(t cluster.T, i int) { c.Delete(t, stuck(i).ref()) })
	cluster.Eventually(t, func(t cluster.T) {
		require.Zero(t, open.Load())
		after := process.Metrics(t)
		for _, level := range []string{"go_goroutines", "process_open_fds"} {
			require.Positive(t, before.Sum(level), level)
			require.LessOrEqual(t, after.Sum(level), before.Sum(level)+slack, level)
		}
	})
}

func TestHungTargetTimesOut(t *testing.T) {
	f := newFixture(t, http.StatusOK)
	f.ownOperator("--timeout=500ms", "--interval=1h")
	var open *atomic.Int64
	f.endpoint, open = startSilentServer(t)
	f.create(t, c)
	assert.Contains(t, f.await("ready=false reason=Timeout count=0").Field(".data.message"), f.endpoint.String())
	cluster.Eventually(t, func(t cluster.T) { require.Zero(t, open.Load()) })
}
