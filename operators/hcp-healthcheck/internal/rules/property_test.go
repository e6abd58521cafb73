package rules_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/operators/hcp-healthcheck/internal/rules"
)

// Whatever happens between them, the count is that of the good probes in a
// row, those are an interval apart, and deciding again changes nothing.
func TestH6_NoHistoryPassesAStreakEarly(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		w := newWorld(t)
		w.policy.SkipAge, w.policy.MonitorInterval = 0, 0
		var inARow int
		var lastCounted time.Time
		for range 100 {
			probing := w.Memory.Awaited == rules.StreakProbe
			switch action := random.IntN(12); {
			case action < 4 && probing:
				require.GreaterOrEqual(t, w.probes[len(w.probes)-1].Sub(lastCounted), interval, "seed %d", seed)
				w.end(good)
				inARow, lastCounted = inARow+1, w.Now
			case action == 4 && probing:
				w.end(timeout)
				inARow = 0
			case action == 5:
				w.restart()
			case action == 6:
				w.Stored.Count, inARow = 0, 0
			case action == 7:
				w.setAvailable(metav1.ConditionFalse)
				w.decide()
				w.setAvailable(metav1.ConditionTrue)
				inARow = w.Stored.Count
			default:
				w.Now = w.Now.Add(time.Duration(random.IntN(25)) * time.Second)
			}
			want := w.policy.Decide(w.Inputs).Verdict
			if replyLost := random.IntN(3) == 0; replyLost {
				w.Stored = want
			}
			w.decide()
			require.Equal(t, want, w.Stored, "seed %d", seed)
			require.Equal(t, inARow, w.Stored.Count, "seed %d", seed)
			require.Equal(t, inARow >= 3, w.Stored.Ready == api.True, "seed %d", seed)

			probes := len(w.probes)
			w.decide()
			require.Equal(t, want, w.Stored, "seed %d", seed)
			require.Len(t, w.probes, probes, "seed %d", seed)
		}
	}
}
