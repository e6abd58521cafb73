package rules_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
)

// Whatever each has seen, neither of two processes undoes what the other has
// stored, and together they count no two good probes within an interval.
func TestTwoProcessesOnOneVerdictComeToRest(t *testing.T) {
	results := []api.Finding{good, good, good, timeout, status500, refused}
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		pair := []*fixture{newFixture(t), newFixture(t)}
		now, host := born, "127.0.0.1"
		var stored api.Verdict
		var lastCounted time.Time
		decide := func(f *fixture) {
			f.Now, f.Stored, f.Plane.Status.ControlPlaneEndpoint.Host = now, stored, host
			f.decide()
			if f.Stored.Count > stored.Count {
				require.GreaterOrEqual(t, now.Sub(lastCounted), interval, "seed %d", seed)
				lastCounted = now
			}
			stored = f.Stored
		}
		for range 200 {
			f := pair[random.IntN(2)]
			switch action := random.IntN(20); {
			case action < 10 && f.Memory.Probing():
				f.Now = now
				f.end(results[random.IntN(len(results))])
				f.Outcome.FailedChecks, now = []string{"", "etcd", "log"}[random.IntN(3)], f.Now
			case action == 10:
				host = []string{"", "127.0.0.1", "127.0.0.1"}[random.IntN(3)]
			default:
				now = now.Add(time.Duration(random.IntN(25)) * time.Second)
			}
			decide(f)
			decide(pair[0])
			decide(pair[1])
			settled := stored
			for _, f := range pair {
				decide(f)
				require.Equal(t, settled, stored, "seed %d", seed)
			}
		}
	}
}
