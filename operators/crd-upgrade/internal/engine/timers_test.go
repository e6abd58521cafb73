package engine

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// wakes plays an hour, and returns when the record was written to wake instance-manager, and the last problem.
func (w *fakeCluster) wakes(t *testing.T) (times []time.Duration, problem string) {
	t.Helper()
	for began := w.now; w.now.Sub(began) < time.Hour; {
		result, err := w.reconcile(w.state, w.state)
		require.NoError(t, err)
		require.Positive(t, result.Again)
		if woken := w.owner.Record.WokenAt; woken != nil && woken.Time.Equal(w.now) {
			times = append(times, w.now.Sub(began))
		}
		problem = result.Problem.Reason
		w.now = w.now.Add(result.Again)
	}
	return times, problem
}

func TestAGroupThatStaysLockedIsWokenLessAndLessOftenAndReported(t *testing.T) {
	const schedule = "[1m30s 3m0s 6m0s 12m0s 24m0s 39m0s 54m0s]"
	for outcome, ended := range map[Outcome]string{Success: "Succeeded", Failure: "Failed", Stopped: "Cancelled"} {
		w := running(t)
		w.owner.MaxRetries = 0
		w.end(outcome)
		assert.Zero(t, w.expect(t, ended+", release", ended+" lt:2 1/1").Problem)
		times, problem := w.wakes(t)
		assert.Equal(t, schedule, fmt.Sprint(times))
		assert.Equal(t, ReasonStillLocked, problem)

		w.owner.Nodes = UpToDate
		assert.Zero(t, w.expect(t, ended, ended+" lt:2 1/1"))
		assert.NotContains(t, w.owner.Record.Reason, "Locked")
	}

	handedOver := newFakeCluster()
	handedOver.owner.Nodes = Outdated
	times, problem := handedOver.wakes(t)
	assert.Equal(t, schedule, fmt.Sprint(times))
	assert.Equal(t, ReasonHeld, problem)
}

func TestAnOverdueAttemptFailsAndIsLeftForTheNextRunToWaitFor(t *testing.T) {
	w := running(t)
	w.owner.Timeout, w.config.HistoryLimit = time.Hour, 0
	withoutResource := state{}
	assert.Equal(t, time.Hour, w.expect(t, "", "Running lt:2 1/1").Again)
	w.now = w.now.Add(time.Hour)
	w.expect(t, "read resource, Failed, release", "Failed lt:2 1/1")
	assert.Len(t, w.resources, 1)

	w.launch(3)
	result, err := w.reconcile(w.state, withoutResource)
	require.NoError(t, err)
	assert.Equal(t, ReasonWaiting, result.Problem.Reason)
}

func TestAnOutcomeThatOnlyTheCacheLacksIsNoTimeout(t *testing.T) {
	w := running(t)
	stale := w.state
	w.end(Success)
	w.owner.Timeout, w.now = time.Minute, w.now.Add(time.Minute)
	_, err := w.reconcile(w.state, stale)
	require.NoError(t, err)
	w.expect(t, "", "Succeeded lt:2 1/1")
}

func TestAnAttemptOfTheFirstReleaseGetsItsWholeTimeout(t *testing.T) {
	w := running(t)
	w.owner.Record.SubmittedAt, w.owner.Timeout, w.now = nil, time.Minute, w.now.Add(time.Hour)
	assert.Equal(t, time.Minute, w.expect(t, "Running", "Running lt:2 1/1").Again)
}
