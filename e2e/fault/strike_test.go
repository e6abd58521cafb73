package fault

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators/vmcstatus"
	"fleetops.dev/e2e/proxy"
	"fleetops.dev/e2e/suite"
)

func TestAFaultMustStrike(t *testing.T) {
	t.Parallel()
	operator := vmcstatus.Suite
	c := cluster.Start(t, operator.CRDs...)
	busy := Stage{Cluster: c, Release: c.Install(t, operator.Operator), Scenario: operator.Scenarios[0]}
	idle := busy
	idle.Scenario.Steps = func(cluster.T, *cluster.Cluster, string) []suite.Step {
		return []suite.Step{{Name: "nothing happens", Do: func(cluster.T) {}, Settled: func(cluster.T) {}}}
	}

	t.Run("one beyond the end of the run moves to its last request", func(t *testing.T) {
		t.Parallel()
		clean, err := busy.Play(t.Context(), none)
		require.NoError(t, err)
		misses, err := busy.Strike(t.Context(), clean, failRequest(9999, http.StatusInternalServerError))
		require.NoError(t, err)
		require.Positive(t, misses)
	})
	t.Run("one with nothing to strike fails", func(t *testing.T) {
		t.Parallel()
		_, err := idle.Strike(t.Context(), Outcome{Counts: map[string]int{}}, loseReply(1))
		require.EqualError(t, err, "lost reply to write 1 never struck in 5 runs")
	})
	for name, fault := range map[string]Fault{
		"a held watch with no event has not struck": holdWatch("clusters", 0, 0, false),
		"an expiry with no watch has not struck":    holdWatch("secrets", 0, 0, true),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			outcome, err := idle.Play(t.Context(), fault)
			require.NoError(t, err)
			require.False(t, outcome.Struck)
		})
	}
}

func TestWatchFaultsArePlannedWhereEveryCleanRunReachesThem(t *testing.T) {
	type counts = map[string]proxy.WatchCounts
	cleanRun := func(lastJobEvent int) Outcome {
		return Outcome{steps: make([]suite.Step, 2), watches: []counts{
			{"jobs": {Open: 1, Events: 1}},
			{"jobs": {Open: 1, Events: 3}},
			{"jobs": {Open: 1, Events: lastJobEvent}, "listed": {Open: 1, Events: 1}, "streamed": {Events: 1, Lists: 1}},
		}}
	}
	var planned []string
	for _, fault := range inSteps([]Outcome{cleanRun(4), cleanRun(3)}) {
		planned = append(planned, fault.String())
	}
	require.Equal(t, []string{
		"API server restart in step 1", "operator down in step 1", "held watch of jobs in step 1", "expired watch of jobs in step 1",
		"API server restart in step 2", "operator down in step 2", "expired watch of jobs in step 2",
		"expired watch of listed in step 2", "held watch of streamed in step 2",
	}, planned)
}
