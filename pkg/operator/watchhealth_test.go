package operator

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestHowLongAWatchHasBeenFailing(t *testing.T) {
	// Each character is five seconds: the watch fails, opens, or nothing happens.
	for history, want := range map[string]int{"o..": 0, "f..": 15, "ffo": 0, "fofof": 25, "fo..f": 5, "fo..of": 5} {
		var health watchHealth
		now := time.Unix(0, 0)
		for _, event := range history {
			switch event {
			case 'f':
				health.failed(now)
			case 'o':
				health.opened(now)
			}
			now = now.Add(5 * time.Second)
		}
		assert.Equal(t, time.Duration(want)*time.Second, health.failingFor(now), history)
	}
}
