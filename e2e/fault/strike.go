package fault

import (
	"context"
	"fmt"
)

// attempts is how many runs a fault gets to strike in.
const attempts = 5

// Strike plays the scenario under the fault until it strikes, and judges each
// run against the clean one. It fails if the fault never does. misses is the
// number of runs before the one in which it struck.
//
// The number of requests varies from run to run, for example by a conflict on
// a stale read. A fault that lies beyond the end of a run is therefore moved to
// that run's last request or write.
func (s Stage) Strike(ctx context.Context, clean Outcome, planned Fault) (misses int, err error) {
	fault := planned
	for ; misses < attempts; misses++ {
		outcome, err := s.Play(ctx, fault)
		if err == nil {
			err = fault.Judge(clean, outcome)
		}
		if err != nil {
			return misses, fmt.Errorf("%s: %w", fault, err)
		}
		if outcome.Struck {
			return misses, nil
		}
		if fault.atLast != nil {
			fault = fault.atLast(outcome)
		}
	}
	return misses, fmt.Errorf("%s never struck in %d runs", planned, attempts)
}
