package main

import (
	"fmt"
	"time"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/suite"
)

const (
	quietTime   = time.Minute
	restartTime = 20 * time.Second
)

// measureQuiet counts the requests of a fleet at rest, and the writes of the next
// process. Load does not change a count, so all controllers run at once.
func measureQuiet(t cluster.T, s settings, chosen []suite.Suite, results *table) {
	sections := make([]*rows, len(chosen))
	for i, operator := range chosen {
		sections[i] = results.of(operator.Operator)
	}
	cluster.Parallel(t, len(chosen), len(chosen), func(t cluster.T, i int) {
		operator := chosen[i]
		if operator.Fleet == nil {
			return
		}
		c := cluster.Start(t, operator.CRDs...)
		release, fleet := c.Install(t, operator.Operator), operator.Fleet(t, c)
		populate(t, s, c, fleet, s.small)
		watching := observe(t, c, fleet)
		first := release.Start(t)
		watching.await(t, watching.resting, s.small)
		cluster.AwaitSilence(t, 2*time.Second, first.Proxy.Calls)
		first.Proxy.Reset()
		cluster.Sleep(t, quietTime)
		sections[i].add(fmt.Sprintf("Requests in a minute at rest, %d objects", s.small), "", "", float64(len(first.Proxy.Calls())), atMost(0, ""))

		first.Stop(t)
		second := release.Start(t)
		second.AwaitLeading(t)
		cluster.Sleep(t, restartTime)
		sections[i].add("Writes after a restart", "", "", float64(len(second.Proxy.Writes())), atMost(0, ""))
	})
}
