package operator

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/require"

	"fleetops.dev/pkg/served"
)

func TestChangesComeFirstAndTimersStarveNoUncheckedObject(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		loop := (&Runtime{Log: logr.Discard()}).NewLoop("test")
		defer loop.queue.ShutDown()
		loop.sources = append(loop.sources, func() []served.Key { return []served.Key{{Name: "unchecked"}} })

		loop.WakeAll()
		loop.WakeAfter(served.Key{Name: "due"}, time.Second)
		loop.WakeAfter(served.Key{Name: "changed"}, time.Hour)
		time.Sleep(time.Minute)
		loop.Wake(served.Key{Name: "changed"})

		for _, name := range []string{"changed", "unchecked", "due"} {
			next, _ := loop.queue.Get()
			require.Equal(t, name, next.Name)
		}
	})
}
