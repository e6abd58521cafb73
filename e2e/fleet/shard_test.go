package fleet_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
)

func TestSelectorsSplitTheWorkAndAMoveLosesNothing(t *testing.T) {
	forEachController(t, func(t *testing.T, s fixture) {
		red := s.install(t, "red", "watchLabelSelector: shard=red").Start(t)
		blue := s.install(t, "blue", "watchLabelSelector: shard=blue").Start(t)
		red.AwaitLeading(t)
		blue.AwaitLeading(t)
		require.Len(t, local.List(t, cluster.Leases, s.namespace+"-system"), 2)

		reds := s.populate(t, "red", 2, map[string]string{"shard": "red"})
		s.populate(t, "blue", 2, map[string]string{"shard": "blue"})
		s.fleet.AwaitRest(t, local, s.namespace, 4)
		cluster.AwaitSilence(t, silence, red.Proxy.Writes)
		cluster.AwaitSilence(t, silence, blue.Proxy.Writes)
		require.Empty(t, about(red.Proxy.Writes(), s.namespace+"-blue"))
		require.Empty(t, about(blue.Proxy.Writes(), s.namespace+"-red"))

		red.Proxy.Reset()
		blue.Proxy.Reset()
		local.Patch(t, reds[0], "metadata: {labels: {shard: blue}}")
		cluster.Throughout(t, 4*silence, func(t cluster.T) {
			require.Empty(t, append(red.Proxy.Writes(), blue.Proxy.Writes()...), "a move needs no write")
		})
		s.fleet.Exercise(t, local, reds[0])
		require.Empty(t, red.Proxy.Writes())
	})
}

func TestNamespacesSplitTheWorkUnderRoles(t *testing.T) {
	forEachController(t, func(t *testing.T, here fixture) {
		there := here
		there.namespace = local.Namespace(t)
		first, second := here.install(t, "here"), here.install(t, "there", "watchNamespaces: ["+there.namespace+"]")
		require.True(t, first.Can(t, "list", here.fleet.Main.Kind, "--namespace", here.namespace))
		require.False(t, first.Can(t, "list", here.fleet.Main.Kind, "--namespace", there.namespace))

		here.populate(t, "unit", 2, nil)
		there.populate(t, "unit", 2, nil)
		firstProcess := first.Start(t)
		here.fleet.AwaitRest(t, local, here.namespace, 2)
		secondProcess := second.Start(t)
		there.fleet.AwaitRest(t, local, there.namespace, 2)
		cluster.AwaitSilence(t, silence, secondProcess.Proxy.Writes)

		require.Len(t, local.List(t, cluster.Leases, here.namespace+"-system"), 2)
		require.Empty(t, about(firstProcess.Proxy.Writes(), there.namespace))
		require.Empty(t, about(secondProcess.Proxy.Writes(), here.namespace))
	})
}
