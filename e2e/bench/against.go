package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/suite"
)

// measureAgainst has this build and an earlier one take turns on the same fleet, each under its own chart.
func measureAgainst(t cluster.T, s settings, operator suite.Suite, results *rows) {
	for _, fleet := range []struct{ size, rounds int }{{s.small, 3}, {s.large, 1}} {
		if fleet.size == 0 {
			continue
		}
		alone(t, func(t cluster.T) {
			fixture := prepare(t, s, operator, fleet.size)
			earlier := *fixture
			earlier.release = fixture.cluster.InstallChart(t, cluster.Chart{
				Operator: operator.Operator, Release: "earlier", Flags: []string{"--skip-crds"},
				Path: filepath.Join(s.against, "charts", operator.Operator), Binary: filepath.Join(s.against, "bin", operator.Operator),
			})
			fixture.restore = fixture.cluster.Snapshot(t)
			earlier.restore = fixture.restore

			var ours, theirs []convergence
			for range fleet.rounds {
				theirs = append(theirs, earlier.convergeOnce(t))
				ours = append(ours, fixture.convergeOnce(t))
			}
			now, before := medianByCPU(ours), medianByCPU(theirs)
			results.add(fmt.Sprintf("CPU to converge %d", fleet.size), short(now.cpu), short(before.cpu)+": the earlier build",
				ratio(now.cpu, before.cpu), atMost(1.33, "x"))
			results.add(fmt.Sprintf("Time to converge %d", fleet.size), short(now.startUp+now.work), short(before.startUp+before.work)+": the earlier build",
				ratio(now.startUp+now.work, before.startUp+before.work), atMost(1.33, "x"))
			results.add(fmt.Sprintf("Peak memory, %d objects", fleet.size), mib(now.memory), mib(before.memory)+": the earlier build",
				float64(now.memory)/mebibyte, atMost(256, " MiB"))
			if fleet.size == s.small {
				fixture.compareWithClutter(t, now, results)
			}
		})
	}
}

func (s *fixture) convergeOnce(t cluster.T) (result convergence) {
	s.trial(t, func(t cluster.T, watching *observer) { result = s.converge(t, watching, direct) })
	return result
}

func medianByCPU(runs []convergence) convergence {
	slices.SortFunc(runs, func(a, b convergence) int { return cmp.Compare(a.cpu, b.cpu) })
	return runs[len(runs)/2]
}
