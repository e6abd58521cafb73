package rules_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
)

// Whatever happens between them, the count is that of the good probes in a
// row, those are an interval apart, and deciding again changes nothing.
func TestNoHistoryPassesAStreakEarly(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		f := newFixture(t)
		f.policy.SkipAge, f.policy.MonitorInterval = 0, 0
		var inARow int
		var lastCounted time.Time
		for range 100 {
			probing := f.Memory.Probing()
			switch action := random.IntN(12); {
			case action < 4 && probing:
				require.GreaterOrEqual(t, f.probes[len(f.probes)-1].Sub(lastCounted), interval, "seed %d", seed)
				f.end(good)
				inARow, lastCounted = inARow+1, f.Now
			case action == 4 && probing:
				f.end(timeout)
				inARow = 0
			case action == 5:
				f.restart()
			case action == 6:
				f.Stored.Count, inARow = 0, 0
			case action == 7:
				f.setAvailable(metav1.ConditionFalse)
				f.decide()
				f.setAvailable(metav1.ConditionTrue)
				inARow = f.Stored.Count
			default:
				f.Now = f.Now.Add(time.Duration(random.IntN(25)) * time.Second)
			}
			want := f.policy.Decide(f.Inputs).Verdict
			if replyLost := random.IntN(3) == 0; replyLost {
				f.Stored = want
			}
			f.decide()
			require.Equal(t, want, f.Stored, "seed %d", seed)
			require.Equal(t, inARow, f.Stored.Count, "seed %d", seed)
			require.Equal(t, inARow >= 3, f.Stored.Ready == api.True, "seed %d", seed)

			probes := len(f.probes)
			f.decide()
			require.Equal(t, want, f.Stored, "seed %d", seed)
			require.Len(t, f.probes, probes, "seed %d", seed)
		}
	}
}
