package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/suite"
)

// measureAgainst has this build and an earlier one take turns on the same fleet, under today's chart.
func measureAgainst(t cluster.T, s settings, operator suite.Suite, results *rows) {
	earlier := filepath.Join(s.against, operator.Operator)
	for _, fleet := range []struct{ size, rounds int }{{s.small, 3}, {s.large, 1}} {
		if fleet.size == 0 {
			continue
		}
		alone(t, func(t cluster.T) {
			fixture := prepare(t, s, operator, fleet.size)
			var ours, theirs []convergence
			for range fleet.rounds {
				theirs = append(theirs, fixture.convergeWith(t, earlier))
				ours = append(ours, fixture.convergeWith(t, ""))
			}
			now, before := medianByCPU(ours), medianByCPU(theirs)
			results.add(fmt.Sprintf("CPU to converge %d", fleet.size), short(now.cpu), short(before.cpu)+": the earlier build",
				ratio(now.cpu, before.cpu), atMost(1.33, "x"))
			results.memory(fmt.Sprintf("%d objects, earlier build", fleet.size), before.memory, 256)
			results.memory(fmt.Sprintf("%d objects", fleet.size), now.memory, 256)
			if fleet.size == s.small {
				fixture.compareWithClutter(t, now, results)
			}
		})
	}
}

// convergeWith runs binary, or this checkout's if that is empty.
func (s *site) convergeWith(t cluster.T, binary string) (result convergence) {
	s.release.Binary = binary
	s.trial(t, func(t cluster.T, watching *observer) { result = s.converge(t, watching, direct) })
	return result
}

func medianByCPU(runs []convergence) convergence {
	slices.SortFunc(runs, func(a, b convergence) int { return cmp.Compare(a.cpu, b.cpu) })
	return runs[len(runs)/2]
}
