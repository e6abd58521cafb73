package main

import (
	"fmt"
	"time"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/suite"
)

var direct = cluster.Replica{Direct: true}

func measureController(t cluster.T, s settings, operator suite.Suite, results *rows) {
	var small convergence
	var bestWriters int
	alone(t, func(t cluster.T) {
		site := prepare(t, s, operator, s.small)
		small = site.typicalConvergence(t)
		bestWriters = site.compareRates(t, small, []int{16, 32, 64}, results)
		results.memory(fmt.Sprintf("%d objects", s.small), small.memory, 80)
		site.trial(t, func(t cluster.T, _ *observer) {
			site.cluster.AddClutter(t)
			results.clutter(site.converge(t, observe(t, site.cluster, site.fleet), direct).memory, small.memory)
		})
	})
	if s.large == 0 {
		return
	}

	var baseline time.Duration
	alone(t, func(t cluster.T) {
		site := prepare(t, s, operator, 10)
		site.trial(t, func(t cluster.T, watching *observer) {
			site.converge(t, watching, direct)
			cluster.Sleep(t, time.Second)
			baseline = watching.timeChanges(t, site.fleet, site.mains)
		})
	})

	var large convergence
	site := prepare(t, s, operator, s.large)
	site.trial(t, func(t cluster.T, watching *observer) {
		latency := func(when string, took time.Duration) {
			results.add(fmt.Sprintf("Change to write, %d objects%s", s.large, when), short(took), short(baseline)+" at 10", ratio(took, baseline), atMost(2, "x"))
		}
		large = site.converge(t, watching, direct)
		cluster.Sleep(t, time.Second)
		latency("", watching.timeChanges(t, site.fleet, site.spread(0)))
		large.process.Stop(t)
		awaitReadyPrecisely(t, site.release.Launch(t, direct))
		latency(", just after a restart", watching.timeChanges(t, site.fleet, site.spread(1)))
	})
	site.compareRates(t, large, []int{bestWriters}, results)
	results.memory(fmt.Sprintf("%d objects", s.large), large.memory, 256)
	results.add(fmt.Sprintf("CPU to converge %d", s.large), short(large.cpu), fmt.Sprintf("%s for %d", short(small.cpu), s.small),
		ratio(large.cpu, small.cpu), atMost(1.2*float64(s.large)/float64(s.small), "x"))
}

// typicalConvergence takes the median of each figure over three runs.
func (s *site) typicalConvergence(t cluster.T) convergence {
	var startUp, work, cpu []time.Duration
	var memory []int64
	for range 3 {
		s.trial(t, func(t cluster.T, watching *observer) {
			run := s.converge(t, watching, direct)
			startUp, work, cpu, memory = append(startUp, run.startUp), append(work, run.work), append(cpu, run.cpu), append(memory, run.memory)
		})
	}
	return convergence{startUp: median(startUp), work: median(work), cpu: median(cpu), memory: median(memory)}
}

// compareRates sets ours beside the bare client and beside one worker, and returns the bare client's best concurrency.
func (s *site) compareRates(t cluster.T, ours convergence, concurrencies []int, results *rows) (bestWriters int) {
	recorded := s.record(t)
	var limit time.Duration
	for _, writers := range concurrencies {
		s.trial(t, func(t cluster.T, _ *observer) {
			if took := recorded.replay(t, s.release.Config(t), writers); limit == 0 || took < limit {
				limit, bestWriters = took, writers
			}
		})
	}
	what := fmt.Sprintf("Converging %d objects", len(s.mains))
	results.add(what, short(ours.work)+" after "+short(ours.startUp)+" of start-up",
		fmt.Sprintf("%s: bare client, %d writes, %d at once", short(limit), recorded.writes(), bestWriters), 100*ratio(limit, ours.work), atLeast(75, "%"))

	s.trial(t, func(t cluster.T, watching *observer) {
		single := s.converge(t, watching, cluster.Replica{Direct: true, Args: []string{"--workers=1"}})
		results.add(what, short(ours.work), short(single.work)+" with `--workers=1`", ratio(single.work, ours.work), atLeast(2, "x"))
	})
	if s.profiles != "" {
		s.profile(t, ours.startUp+ours.work)
	}
	return bestWriters
}

// record returns the writes that converge the fleet.
func (s *site) record(t cluster.T) (recorded script) {
	s.trial(t, func(t cluster.T, watching *observer) {
		recorded = scriptOf(t, s.converge(t, watching, cluster.Replica{}).process.Proxy.Requests())
	})
	return recorded
}
