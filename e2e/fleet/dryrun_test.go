package fleet_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/proxy"
)

type loggedWrite struct{ Msg, Resource, Name, Diff string }

func loggedWrites(t cluster.T, process *cluster.Process) (writes []loggedWrite) {
	for line := range strings.Lines(process.Log()) {
		if strings.Contains(line, `"diff"`) && strings.HasSuffix(line, "\n") {
			var write loggedWrite
			require.NoError(t, yaml.Unmarshal([]byte(line), &write))
			writes = append(writes, write)
		}
	}
	return writes
}

func TestADryRunLogsEachWriteOnceAndChangesNothing(t *testing.T) {
	forEachController(t, func(t *testing.T, s fixture) {
		shadow := s.install(t, "shadow", "dryRun: true").Start(t)
		shadow.AwaitLeading(t)
		s.populate(t, "unit", 2, nil)

		var writes []loggedWrite
		cluster.Eventually(t, func(t cluster.T) {
			before := loggedWrites(t, shadow)
			require.NotEmpty(t, before)
			cluster.Sleep(t, 4*silence)
			writes = loggedWrites(t, shadow)
			require.Len(t, writes, len(before), "the dry run does not come to rest")
		})
		for i, write := range writes {
			require.Regexp(t, `(?m)^[+-] `, write.Diff)
			require.NotContains(t, writes[:i], write)
		}
		cluster.AwaitSilence(t, silence, shadow.Proxy.Calls)
		require.False(t, slices.ContainsFunc(local.List(t, s.fleet.Output, s.namespace), s.fleet.Converged))

		s.install(t, "real").Start(t).AwaitLeading(t)
		s.fleet.AwaitRest(t, local, s.namespace, 2)
		require.Empty(t, shadow.Proxy.Writes())
		require.False(t, slices.ContainsFunc(shadow.Proxy.Requests(), func(r proxy.Request) bool {
			// Leader election announces itself in the release's own namespace.
			return r.IsEvent() && r.Namespace == s.namespace
		}))
	})
}
