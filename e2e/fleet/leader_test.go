package fleet_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/proxy"
)

const silence = 500 * time.Millisecond

func TestOnlyTheLeaderWritesAndAWarmStandbyTakesOver(t *testing.T) {
	forEachController(t, func(t *testing.T, s fixture) {
		leader, standby := s.install(t, "release").StartPair(t)
		mains := s.populate(t, "unit", 3, nil)
		s.fleet.AwaitRest(t, local, s.namespace, len(mains))
		cluster.AwaitSilence(t, silence, leader.Proxy.Writes)
		require.Empty(t, standby.Proxy.Writes())
		require.Empty(t, standby.LeaseWrites())

		standby.Proxy.Reset()
		leader.Stop(t)
		standby.AwaitLeading(t)
		cluster.AwaitSilence(t, silence, standby.Proxy.Calls)
		require.Empty(t, withVerb(standby.Proxy.Calls(), "list"), "the standby's caches were cold")
		require.Empty(t, standby.Proxy.Writes(), "taking over a converged fleet")
		s.fleet.Exercise(t, local, mains[0])
	})
}

func TestAConvergedFleetIsQuietAlsoAfterARestart(t *testing.T) {
	forEachController(t, func(t *testing.T, s fixture) {
		release := s.install(t, "release")
		first := release.Start(t)
		mains := s.populate(t, "unit", 8, nil)
		s.fleet.AwaitRest(t, local, s.namespace, len(mains))
		cluster.AwaitSilence(t, 4*silence, first.Proxy.Calls)
		first.Stop(t)

		second := release.Start(t)
		second.AwaitLeading(t)
		cluster.AwaitSilence(t, 4*silence, second.Proxy.Calls)
		require.Empty(t, second.Proxy.Writes())
		s.fleet.Exercise(t, local, mains[0])
	})
}

func TestALeaderThatIsCutOffStopsBeforeItsLeaseEnds(t *testing.T) {
	forEachController(t, func(t *testing.T, s fixture) {
		leader := s.install(t, "release").Start(t)
		leader.AwaitLeading(t)

		leader.Proxy.Intercept(func(proxy.Request) proxy.Fault { return proxy.Fault{Hang: true} })
		require.Equal(t, 1, leader.AwaitExit(t))
		stopped := time.Now()
		require.Contains(t, leader.Log(), "leader election lost")

		lease := local.List(t, cluster.Leases, s.namespace+"-system")[0]
		require.Regexp(t, "^"+s.Operator+`\.fleetops\.dev`, lease.GetName())
		renewed, err := time.Parse(time.RFC3339Nano, lease.Field(".spec.renewTime"))
		require.NoError(t, err)
		seconds, err := strconv.Atoi(lease.Field(".spec.leaseDurationSeconds"))
		require.NoError(t, err)
		require.Less(t, stopped.Sub(renewed), time.Duration(seconds)*time.Second, s.Operator)
	})
}
