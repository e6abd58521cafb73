package healthcounter_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/pkg/healthcounter"
)

var (
	policy  = healthcounter.Policy{Successes: 5, Interval: 30 * time.Second}
	now     = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
	earlier = now.Add(-10 * time.Second)
)

func TestWhatAFinishedCheckDoesToTheCount(t *testing.T) {
	for name, test := range map[string]struct {
		before, stored, want int
		good, dropped        bool
	}{
		"a success adds one":                       {before: 2, stored: 2, good: true, want: 3},
		"the last success passes":                  {before: 4, stored: 4, good: true, want: 5},
		"a failure resets":                         {before: 4, stored: 4, want: 0},
		"a failure at zero is reported":            {want: 0},
		"a restart outlives a success":             {before: 3, stored: 0, good: true, want: 0, dropped: true},
		"a bypass outlives a success":              {before: 3, stored: 999, good: true, want: 999, dropped: true},
		"a bypass outlives a failure":              {before: 3, stored: 999, want: 999, dropped: true},
		"a success adds to another prober's":       {before: 1, stored: 2, good: true, want: 3},
		"a failure resets another prober's streak": {before: 1, stored: 2, want: 0},
	} {
		t.Run(name, func(t *testing.T) {
			previous := healthcounter.State{Stored: healthcounter.Stored{Count: test.before}, Phase: healthcounter.Checking}
			earlier := now.Add(-policy.Interval)
			in := healthcounter.Input{
				Now: now, Stored: healthcounter.Stored{Count: test.stored, LastSuccess: earlier},
				Check: &healthcounter.Check{Good: test.good, Started: now, Ended: now},
			}
			want := healthcounter.Stored{Count: test.want, LastSuccess: earlier}
			if test.good && !test.dropped {
				want.LastSuccess = now
			}
			got := policy.Step(previous, in)
			assert.Equal(t, want, got.Stored)
			assert.Equal(t, !test.dropped, got.Counted)

			in.Stored = got.Stored
			assert.Equal(t, got, policy.Step(previous, in), "repeated after the write had landed")
		})
	}
}

func TestASuccessRightAfterAnotherProbersIsNotCounted(t *testing.T) {
	previous := healthcounter.State{Stored: healthcounter.Stored{Count: 1}, Phase: healthcounter.Checking}
	stored := healthcounter.Stored{Count: 2, LastSuccess: earlier}
	got := policy.Step(previous, healthcounter.Input{Now: now, Stored: stored, Check: &healthcounter.Check{Good: true, Started: now, Ended: now}})
	assert.Equal(t, stored, got.Stored)
	assert.False(t, got.Counted)
}

func TestAShortenedStreakNeedsOneSuccessAndKeepsIt(t *testing.T) {
	assert.Equal(t, healthcounter.Starting, policy.Step(healthcounter.State{}, healthcounter.Input{Now: now, Shorten: true}).Phase)
	got := policy.Step(healthcounter.State{}, healthcounter.Input{Now: now, Shorten: true, Suspended: true, Stored: healthcounter.Stored{Count: 1}})
	assert.Equal(t, healthcounter.Shortened, got.Phase)
	assert.Equal(t, 1, got.Count)
}

func TestChecksKeepTheirGap(t *testing.T) {
	for name, test := range map[string]struct {
		lastSuccess, lastStart time.Time
		wait                   time.Duration
	}{
		"at once at first":            {},
		"a stored success keeps gap":  {lastSuccess: earlier, wait: 20 * time.Second},
		"so does a failed check":      {lastSuccess: now.Add(-time.Hour), lastStart: earlier, wait: 20 * time.Second},
		"the later of the two counts": {lastSuccess: now, lastStart: earlier, wait: 30 * time.Second},
		"a future success is ignored": {lastSuccess: now.Add(time.Second)},
	} {
		var previous healthcounter.State
		in := healthcounter.Input{Now: now, Stored: healthcounter.Stored{LastSuccess: test.lastSuccess}}
		if !test.lastStart.IsZero() {
			previous.Phase, in.Check = healthcounter.Checking, &healthcounter.Check{Started: test.lastStart}
		}
		got := policy.Step(previous, in)
		assert.Equal(t, test.wait == 0, got.Phase == healthcounter.Starting, name)
		assert.Equal(t, test.wait, max(got.Due.Sub(now), 0), name)
	}
}

func TestSlotsAreEvenlySpreadAndOnePeriodApart(t *testing.T) {
	var perSecond [60]int
	for i := range 12000 {
		id := fmt.Sprint("uid-", i)
		slot := healthcounter.NextSlot(id, time.Minute, now)
		require.WithinRange(t, slot, now.Add(time.Nanosecond), now.Add(time.Minute))
		require.Equal(t, slot.Add(time.Minute), healthcounter.NextSlot(id, time.Minute, slot))
		require.Equal(t, slot, healthcounter.NextSlot(id, time.Minute, slot.Add(-time.Nanosecond)))
		perSecond[slot.Second()]++
	}
	for _, count := range perSecond {
		assert.InDelta(t, 200, count, 60)
	}
}
