package main

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/suite"
)

var (
	direct        = cluster.Replica{Direct: true}
	concurrencies = []int{16, 32, 64, 128}
)

func measureController(t cluster.T, s settings, operator suite.Suite, results *rows) {
	var small convergence
	var writers int
	alone(t, func(t cluster.T) {
		fixture := prepare(t, s, operator, s.small)
		recorded := fixture.record(t)
		writers = fixture.bestWriters(t, recorded)
		var bare effort
		small, bare = fixture.takeTurns(t, recorded, writers, 3)
		fixture.compareRates(t, small, bare, recorded.describe(writers), results)
		results.memory(fmt.Sprintf("%d objects", s.small), small.memory, 80)
		fixture.compareWithClutter(t, small, results)
	})
	if s.large == 0 {
		return
	}

	var baseline time.Duration
	alone(t, func(t cluster.T) {
		fixture := prepare(t, s, operator, changesTimed)
		fixture.trial(t, func(t cluster.T, watching *observer) {
			fixture.converge(t, watching, direct)
			watching.await(t, watching.resting, len(fixture.mains))
			awaitIdle(t)
			baseline = watching.timeChanges(t, fixture.fleet, fixture.mains)
		})
	})

	var large convergence
	fixture := prepare(t, s, operator, s.large)
	recorded := fixture.record(t)
	fixture.trial(t, func(t cluster.T, watching *observer) {
		large = fixture.converge(t, watching, direct)
		(&changeTimer{fixture: fixture, watching: watching, process: large.process}).compare(t, baseline, results)
	})
	fixture.compareRates(t, large, fixture.replay(t, recorded, writers), recorded.describe(writers), results)
	results.memory(fmt.Sprintf("%d objects", s.large), large.memory, 256)
	results.add(fmt.Sprintf("CPU to converge %d", s.large), short(large.cpu), fmt.Sprintf("%s for %d", short(small.cpu), s.small),
		ratio(large.cpu, small.cpu), atMost(1.2*float64(s.large)/float64(s.small), "x"))
}

func (s *fixture) compareWithClutter(t cluster.T, without convergence, results *rows) {
	s.trial(t, func(t cluster.T, _ *observer) {
		s.cluster.AddClutter(t)
		results.clutter(s.converge(t, observe(t, s.cluster, s.fleet), direct).memory, without.memory)
	})
}

// bestWriters returns the concurrency at which the bare client is fastest.
func (s *fixture) bestWriters(t cluster.T, recorded script) int {
	took := map[int]time.Duration{}
	for _, writers := range concurrencies {
		took[writers] = s.replay(t, recorded, writers).work
	}
	return slices.MinFunc(concurrencies, func(a, b int) int { return cmp.Compare(took[a], took[b]) })
}

// takeTurns has ours and the bare client alternate, so that a slow minute falls
// on both. It returns the median run of each.
func (s *fixture) takeTurns(t cluster.T, recorded script, writers, rounds int) (convergence, effort) {
	ours, bare := make([]convergence, rounds), make([]effort, rounds)
	for i := range rounds {
		s.trial(t, func(t cluster.T, watching *observer) { ours[i] = s.converge(t, watching, direct) })
		bare[i] = s.replay(t, recorded, writers)
	}
	slices.SortFunc(ours, func(a, b convergence) int { return cmp.Compare(a.work, b.work) })
	slices.SortFunc(bare, func(a, b effort) int { return cmp.Compare(a.work, b.work) })
	return ours[rounds/2], bare[rounds/2]
}

func (s *fixture) replay(t cluster.T, recorded script, writers int) (bare effort) {
	s.trial(t, func(t cluster.T, _ *observer) { bare = recorded.replay(t, s.release.Config(t), writers) })
	return bare
}

// compareRates sets ours beside the bare client and beside one worker.
func (s *fixture) compareRates(t cluster.T, ours convergence, bare effort, bareClient string, results *rows) {
	what := fmt.Sprintf("Converging %d objects", len(s.mains))
	results.add(what, short(ours.work)+" after "+short(ours.startUp)+" of start-up",
		short(bare.work)+": "+bareClient, 100*ratio(bare.work, ours.work), atLeast(75, "%"))
	results.spending("Ours", ours.spent, len(s.mains))
	results.spending("Bare client", bare.spent, len(s.mains))

	s.trial(t, func(t cluster.T, watching *observer) {
		single := s.converge(t, watching, cluster.Replica{Direct: true, Args: []string{"--workers=1"}})
		results.add(what, short(ours.work), short(single.work)+" with `--workers=1`", ratio(single.work, ours.work), atLeast(2, "x"))
	})
	if s.profiles != "" {
		s.profile(t, ours.startUp+ours.work)
	}
}

// record returns the writes that converge the fleet.
func (s *fixture) record(t cluster.T) (recorded script) {
	s.trial(t, func(t cluster.T, watching *observer) {
		recorded = scriptOf(t, s.converge(t, watching, cluster.Replica{}).process.Proxy.Requests())
	})
	return recorded
}
