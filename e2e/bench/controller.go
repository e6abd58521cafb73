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
		site := prepare(t, s, operator, s.small)
		recorded := site.record(t)
		writers = site.bestWriters(t, recorded)
		var bare effort
		small, bare = site.takeTurns(t, recorded, writers, 3)
		site.compareRates(t, small, bare, recorded.describe(writers), results)
		results.memory(fmt.Sprintf("%d objects", s.small), small.memory, 80)
		site.compareWithClutter(t, small, results)
	})
	if s.large == 0 {
		return
	}

	var baseline time.Duration
	alone(t, func(t cluster.T) {
		site := prepare(t, s, operator, changesTimed)
		site.trial(t, func(t cluster.T, watching *observer) {
			site.converge(t, watching, direct)
			watching.await(t, watching.resting, len(site.mains))
			awaitIdle(t)
			baseline = watching.timeChanges(t, site.fleet, site.mains)
		})
	})

	var large convergence
	site := prepare(t, s, operator, s.large)
	recorded := site.record(t)
	site.trial(t, func(t cluster.T, watching *observer) {
		large = site.converge(t, watching, direct)
		(&changeTimer{site: site, watching: watching, process: large.process}).compare(t, baseline, results)
	})
	site.compareRates(t, large, site.replay(t, recorded, writers), recorded.describe(writers), results)
	results.memory(fmt.Sprintf("%d objects", s.large), large.memory, 256)
	results.add(fmt.Sprintf("CPU to converge %d", s.large), short(large.cpu), fmt.Sprintf("%s for %d", short(small.cpu), s.small),
		ratio(large.cpu, small.cpu), atMost(1.2*float64(s.large)/float64(s.small), "x"))
}

func (s *site) compareWithClutter(t cluster.T, without convergence, results *rows) {
	s.trial(t, func(t cluster.T, _ *observer) {
		s.cluster.AddClutter(t)
		results.clutter(s.converge(t, observe(t, s.cluster, s.fleet), direct).memory, without.memory)
	})
}

// bestWriters returns the concurrency at which the bare client is fastest.
func (s *site) bestWriters(t cluster.T, recorded script) int {
	took := map[int]time.Duration{}
	for _, writers := range concurrencies {
		took[writers] = s.replay(t, recorded, writers).work
	}
	return slices.MinFunc(concurrencies, func(a, b int) int { return cmp.Compare(took[a], took[b]) })
}

// takeTurns has ours and the bare client alternate, so that a slow minute falls
// on both. It returns the median run of each.
func (s *site) takeTurns(t cluster.T, recorded script, writers, rounds int) (convergence, effort) {
	ours, bare := make([]convergence, rounds), make([]effort, rounds)
	for i := range rounds {
		s.trial(t, func(t cluster.T, watching *observer) { ours[i] = s.converge(t, watching, direct) })
		bare[i] = s.replay(t, recorded, writers)
	}
	slices.SortFunc(ours, func(a, b convergence) int { return cmp.Compare(a.work, b.work) })
	slices.SortFunc(bare, func(a, b effort) int { return cmp.Compare(a.work, b.work) })
	return ours[rounds/2], bare[rounds/2]
}

func (s *site) replay(t cluster.T, recorded script, writers int) (bare effort) {
	s.trial(t, func(t cluster.T, _ *observer) { bare = recorded.replay(t, s.release.Config(t), writers) })
	return bare
}

// compareRates sets ours beside the bare client and beside one worker.
func (s *site) compareRates(t cluster.T, ours convergence, bare effort, bareClient string, results *rows) {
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
func (s *site) record(t cluster.T) (recorded script) {
	s.trial(t, func(t cluster.T, watching *observer) {
		recorded = scriptOf(t, s.converge(t, watching, cluster.Replica{}).process.Proxy.Requests())
	})
	return recorded
}
