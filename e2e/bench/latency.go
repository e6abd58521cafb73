package main

import (
	"fmt"
	"time"

	"fleetops.dev/e2e/cluster"
)

const (
	changesTimed = 10
	restarts     = 5
	// leastToTime is the smallest fleet that has a unit for every change.
	leastToTime = changesTimed * (2*restarts + 1)
)

// changeTimer times changes on a converged fleet, each on a unit that has had none.
type changeTimer struct {
	*fixture
	watching *observer
	process  *cluster.Process
	rounds   int
}

// compare sets the fleet beside baseline, which is the same for a small one at rest.
func (c *changeTimer) compare(t cluster.T, baseline time.Duration, results *rows) {
	add := func(when string, took time.Duration) {
		results.add(fmt.Sprintf("Change to write, %d objects%s", len(c.mains), when),
			short(took), fmt.Sprintf("%s at %d", short(baseline), changesTimed), ratio(took, baseline), atMost(2, "x"))
	}
	if c.fleet.AtRest != nil {
		add(", just after a restart with work left", c.afterRestarts(t))
		// A change may keep its unit from resting.
		c.watching.await(t, c.watching.resting, len(c.mains)-c.rounds*changesTimed)
	}
	awaitIdle(t)
	add("", c.round(t))
	add(", just after a restart", c.afterRestarts(t))
}

// afterRestarts returns the median round, because rounds differ widely.
func (c *changeTimer) afterRestarts(t cluster.T) time.Duration {
	rounds := make([]time.Duration, restarts)
	for i := range rounds {
		c.process.Stop(t)
		c.process = c.release.Launch(t, direct)
		awaitReadyPrecisely(t, c.process)
		rounds[i] = c.round(t)
	}
	return median(rounds)
}

// round changes units from all over the fleet.
func (c *changeTimer) round(t cluster.T) time.Duration {
	chosen := make([]cluster.Ref, changesTimed)
	for i := range chosen {
		chosen[i] = c.mains[i*len(c.mains)/changesTimed+c.rounds]
	}
	c.rounds++
	return c.watching.timeChanges(t, c.fleet, chosen)
}
