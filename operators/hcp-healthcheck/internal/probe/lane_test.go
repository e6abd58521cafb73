package probe

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestH20_LaneLimitsBusyJobsButNotHungOnes(t *testing.T) {
	for name, test := range map[string]struct{ jobTime, step time.Duration }{
		"quick jobs make room when they end":   {jobTime: 10 * time.Millisecond, step: 10 * time.Millisecond},
		"hung jobs make room while they go on": {jobTime: time.Hour, step: 100 * time.Millisecond},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				lane := &Lane{Width: 4, Patience: 100 * time.Millisecond}
				// The second wave shows that the first has left the width as it was.
				for range 2 {
					var started atomic.Int64
					for range 12 {
						lane.Go(func() { started.Add(1); time.Sleep(test.jobTime) })
					}
					for _, want := range []int64{4, 8, 12} {
						synctest.Wait()
						assert.Equal(t, want, started.Load())
						time.Sleep(test.step)
					}
					time.Sleep(2 * time.Hour)
				}
			})
		})
	}
}
