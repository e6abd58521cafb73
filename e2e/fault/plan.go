package fault

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/proxy"
)

const definitions = "customresourcedefinitions"

// none is the clean run. It notes what each step does to the watches.
var none = Fault{Family: "none", play: func(r *run) {
	r.start()
	r.startRequests = len(r.proxy.Requests())
	r.noteWatches()
	for step := range r.steps {
		r.perform(step, step+1)
		r.noteWatches()
	}
}}

// noteWatches first waits for the events on their way, so that they count for the step that caused them.
func (r *run) noteWatches() {
	var counts map[string]proxy.WatchCounts
	cluster.Eventually(r.t, func(t cluster.T) {
		counts = r.proxy.Watches()
		cluster.Sleep(t, restTime)
		require.Equal(t, counts, r.proxy.Watches(), "the watches do not come to rest")
	})
	r.watches = append(r.watches, counts)
}

// Plan plays the scenario cleanly, and returns how it ended and every fault that can strike in it.
// No other run may use the cluster meanwhile.
func (s Stage) Plan(ctx context.Context) (clean Outcome, faults []Fault, err error) {
	// One run could owe an event or a watch to chance.
	var runs [2]Outcome
	for i := range runs {
		if runs[i], err = s.Play(ctx, none); err != nil {
			return Outcome{}, nil, fmt.Errorf("the clean run: %w", err)
		}
	}
	clean = runs[0]
	if err := none.Judge(clean, runs[1]); err != nil {
		return Outcome{}, nil, fmt.Errorf("the clean run, played again: %w", err)
	}
	// The slow ones come first, so that they wait while the others run.
	return clean, slices.Concat(hungReads(runs[:]), interruptions(clean), atRequests(clean), inSteps(runs[:])), nil
}

func interruptions(clean Outcome) (faults []Fault) {
	for step := range clean.steps {
		faults = append(faults, freezeLeader(step), restoreBackup(step))
	}
	return append(faults, restoreEtcdUnseen(), restoreEtcdWithoutLease())
}

func atRequests(clean Outcome) []Fault {
	writes := clean.made(proxy.Request.IsWrite)
	faults := []Fault{hangWrite(1), hangWrite(writes)}
	for n := range len(clean.requests) {
		for _, status := range []int{http.StatusConflict, http.StatusTooManyRequests, http.StatusInternalServerError, http.StatusGatewayTimeout} {
			fault := failRequest(n+1, status)
			// The start is the same in every scenario, so one status is enough to show what its failure does to the others.
			fault.Once = n < clean.startRequests && status != http.StatusInternalServerError
			faults = append(faults, fault)
		}
	}
	for n := range writes {
		faults = append(faults, killAfterWrite(n+1, false), killAfterWrite(n+1, true), loseReply(n+1))
	}
	return faults
}

// inSteps holds a watch only where every clean run had an event to hold, and ends one only where each had it open.
func inSteps(cleanRuns []Outcome) (faults []Fault) {
	steps := cleanRuns[0].steps
	watched := slices.Sorted(maps.Keys(cleanRuns[0].watches[len(steps)]))
	watched = slices.DeleteFunc(watched, func(resource string) bool { return resource == definitions })
	for first := range steps {
		faults = append(faults, restartAPIServer(first))
		for last := first; last == first || last < len(steps) && steps[last].Blind; last++ {
			faults = append(faults, whileDown(first, last))
			for _, resource := range watched {
				hasEvents, isOpen := true, true
				for _, clean := range cleanRuns {
					before, after := clean.watches[first][resource], clean.watches[last+1][resource]
					// A watch that opens meanwhile is sure of an event only if it streams its list. Otherwise the list may have the change.
					hasEvents = hasEvents && (before.Open > 0 && after.Events > before.Events || after.Lists > before.Lists)
					isOpen = isOpen && after.Open > 0
				}
				if hasEvents {
					faults = append(faults, holdWatch(resource, first, last, false))
				}
				if isOpen {
					faults = append(faults, holdWatch(resource, first, last, true))
				}
			}
		}
	}
	return faults
}
