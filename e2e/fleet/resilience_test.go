package fleet_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators/hcphealthcheck"
	"fleetops.dev/e2e/operators/oacpdeployment"
	"fleetops.dev/e2e/proxy"
	"fleetops.dev/e2e/suite"
)

func resourceOf(kind cluster.Kind) string { return strings.ToLower(kind.Kind) + "s" }

func (s fixture) mainResource() string { return resourceOf(s.fleet.Main) }

func TestAWatchThatIsTurnedAwayIsLoggedAndMeasured(t *testing.T) {
	forEachController(t, func(t *testing.T, s fixture) {
		process := s.install(t, "release").Start(t)
		failingFor := func(t cluster.T) float64 { return process.Metrics(t).Sum("fleetops_watch_failing_seconds") }
		require.Zero(t, failingFor(t))

		process.Proxy.Intercept(func(request proxy.Request) (fault proxy.Fault) {
			if request.Verb == "watch" && request.Resource == s.mainResource() {
				fault.Status = http.StatusTooManyRequests
			}
			return fault
		})
		process.Proxy.ExpireWatches(s.mainResource())
		cluster.Eventually(t, func(t cluster.T) { require.Greater(t, failingFor(t), 2.0) })
		require.Contains(t, process.Log(), "turns a watch away")

		process.Proxy.Intercept(nil)
		cluster.Eventually(t, func(t cluster.T) { require.Zero(t, failingFor(t)) })
	})
}

func TestALeaderThatCannotRenewSendsNoWrite(t *testing.T) {
	forEachController(t, func(t *testing.T, s fixture) {
		// The leader gives up only some time after its deadline, and until then it still believes that it leads.
		times := "leaderElection: {leaseDuration: 60s, renewDeadline: 20s, retryPeriod: 10s}"
		leader := s.install(t, "release", times).Start(t)
		leader.AwaitLeading(t)
		leader.Proxy.Intercept(func(request proxy.Request) proxy.Fault { return proxy.Fault{Hang: request.IsLease()} })
		cluster.Sleep(t, 21*time.Second)

		leader.Proxy.Reset()
		s.populate(t, "unit", 1, nil)
		require.Equal(t, 1, leader.AwaitExit(t))
		require.Empty(t, leader.Proxy.Writes())
		require.Contains(t, leader.Log(), "has not renewed its Lease in the last 20s")
	})
}

func TestAStandbyListsAgainWhenItsLeaseGoesBackInTime(t *testing.T) {
	forEachController(t, func(t *testing.T, s fixture) {
		leader, standby := s.install(t, "release").StartPair(t)
		cluster.Eventually(t, func(t cluster.T) { require.NotEmpty(t, about(standby.Proxy.Requests(), "/leases/")) })
		standby.Proxy.Reset()
		// As after a restore from before the first start, while the watches stay open.
		leader.Kill()
		local.Kubectl(t, "", "delete", "leases", "--all", "--namespace", s.namespace+"-system").Must(t)
		cluster.Eventually(t, func(t cluster.T) {
			require.NotEmpty(t, about(withVerb(standby.Proxy.Calls(), "list"), s.mainResource()))
		})
		require.Contains(t, standby.Log(), "resourceVersions have gone back")
		s.populate(t, "unit", 1, nil)
		s.fleet.AwaitRest(t, local, s.namespace, 1)
	})
}

func TestTheLeasesTimesAreValues(t *testing.T) {
	forEachController(t, func(t *testing.T, s fixture) {
		s.install(t, "release", "leaderElection: {leaseDuration: 2m, renewDeadline: 100s, retryPeriod: 10s}").Start(t).AwaitLeading(t)
		lease := local.List(t, cluster.Leases, s.namespace+"-system")[0]
		require.Equal(t, "120", lease.Field(".spec.leaseDurationSeconds"))
	})
}

func TestAnOutputThatCameAndWentWhileItsWatchWasBrokenIsMadeAgain(t *testing.T) {
	t.Parallel()
	for _, operator := range []suite.Suite{hcphealthcheck.Suite, oacpdeployment.Suite} {
		s := fixture{operator, operator.Fleet(t, local), local.Namespace(t)}
		resource, values := strings.ToLower(s.fleet.Output.Kind)+"s", "{}"
		if operator.Operator == hcphealthcheck.Suite.Operator {
			values = "monitorInterval: 0s" // Its timer would find the loss too.
		}
		// The first unit brings what the namespace shares, before any watch is held.
		s.populate(t, "first", 1, nil)
		process := s.install(t, "release", values).Start(t)
		resume := process.Proxy.HoldWatches(resource)
		s.populate(t, "unit", 1, nil)
		var made []cluster.Object
		cluster.Eventually(t, func(t cluster.T) {
			made = slices.DeleteFunc(local.List(t, s.fleet.Output, s.namespace), func(output cluster.Object) bool {
				return !s.fleet.Converged(output) || !strings.Contains(output.GetName(), "-unit-")
			})
			require.Len(t, made, 1)
		})
		cluster.AwaitSilence(t, 4*silence, process.Proxy.Calls)
		local.Delete(t, made[0].Ref())

		process.Proxy.ExpireWatches(resource)
		resume()
		cluster.Eventually(t, func(t cluster.T) { require.True(t, local.Exists(t, made[0].Ref()), operator.Operator) })
	}
}
