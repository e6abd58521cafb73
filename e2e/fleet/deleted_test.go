package fleet_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
)

func TestADryRunDoesNotBringADeletedObjectBack(t *testing.T) {
	forEachController(t, func(t *testing.T, s fixture) {
		writer := s.install(t, "real").Start(t)
		main := s.populate(t, "unit", 1, nil)[0]
		output := s.fleet.AwaitRest(t, local, s.namespace, 1)[0].Ref()
		writer.Stop(t)

		shadow := s.install(t, "shadow", "dryRun: true").Start(t)
		shadow.AwaitLeading(t)
		s.fleet.Change(t, main)
		cluster.Eventually(t, func(t cluster.T) { require.NotEmpty(t, loggedWrites(t, shadow)) })
		cluster.AwaitSilence(t, 2*silence, shadow.Proxy.Calls)
		before := len(loggedWrites(t, shadow))

		local.Delete(t, main)
		if output != main {
			local.Delete(t, output)
		}
		cluster.Eventually(t, func(t cluster.T) {
			for name, family := range shadow.Metrics(t) {
				require.NotContains(t, fmt.Sprint(family), main.Name, name)
			}
		})
		cluster.AwaitSilence(t, 4*silence, shadow.Proxy.Calls)
		// What the unit has left behind may be cleared away, but its own objects need no more writes.
		for _, write := range loggedWrites(t, shadow)[before:] {
			resource, _, _ := strings.Cut(write.Resource, ".")
			require.NotContains(t, []string{resourceOf(main.Of), resourceOf(output.Of)}, resource, "%s: %s", write.Msg, write.Diff)
		}
		require.Empty(t, shadow.Proxy.Writes())
	})
}
