package main

import (
	"slices"
	"time"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators"
	"fleetops.dev/e2e/suite"
)

// measureFailover runs all operators at once, since they only wait.
func measureFailover(t cluster.T, chosen []suite.Suite, results *table) {
	c := cluster.Start(t, operators.CRDs(chosen)...)
	afterStop, afterKill := make([][]time.Duration, len(chosen)), make([][]time.Duration, len(chosen))
	cluster.Parallel(t, len(chosen), len(chosen), func(t cluster.T, i int) {
		release := c.Install(t, chosen[i].Operator)
		leader, standby := release.StartPair(t)
		takeOver := func(end func()) time.Duration {
			began := time.Now()
			end()
			took := standby.AwaitLeading(t).Sub(began)
			leader, standby = standby, release.Start(t)
			return took
		}
		for range 3 {
			afterStop[i] = append(afterStop[i], takeOver(func() { leader.Stop(t) }))
			afterKill[i] = append(afterKill[i], takeOver(leader.Kill))
		}
	})
	for i, operator := range chosen {
		rows := results.of(operator.Operator)
		rows.add("Takeover after a clean stop, worst of 3", "", "", slices.Max(afterStop[i]).Seconds(), atMost(5, " s"))
		rows.add("Takeover after a kill, worst of 3", "", "", slices.Max(afterKill[i]).Seconds(), atMost(25, " s"))
	}
}
