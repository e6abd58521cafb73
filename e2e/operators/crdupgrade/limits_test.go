package crdupgrade

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/proxy"
)

func (s *fixture) awaitOwners(t *testing.T, want int, labels ...string) {
	t.Helper()
	cluster.Eventually(t, func(t cluster.T) {
		require.EqualValues(t, want, s.process.Metrics(t).Sum("crd_upgrade_owner_phase", labels...))
	})
}

func (s *fixture) requireSmall(t *testing.T) {
	t.Helper()
	peak := cluster.PeakMemory(t, s.process.PID()) >> 20
	t.Logf("peak memory %d MiB, CPU %s", peak, cluster.CPUTime(t, s.process.PID()))
	require.Less(t, peak, int64(128), "peak memory in MiB")
}

func TestAWaveOfGroupsDoesNotReadUnrelatedResourcesWhole(t *testing.T) {
	const groups = 40
	s := begin(t)
	cluster.Parallel(t, 400, 8, func(t cluster.T, i int) {
		c.Create(t, fmt.Sprintf("{apiVersion: argoproj.io/v1alpha1, kind: Workflow, metadata: {name: other-%d, namespace: %s}, spec: {entrypoint: %s}}",
			i, s.namespace, strings.Repeat("x", 31_000)))
	})
	owners := make([]Owner, groups)
	cluster.Parallel(t, groups, 8, func(t cluster.T, i int) {
		owners[i] = Group{Name: fmt.Sprint("pool-", i), Strategy: ByWorkflow}.Create(t, c, s.namespace)
	})
	s.awaitOwners(t, groups, "phase=Baseline")
	s.process.Kill()
	cluster.Parallel(t, groups, 8, func(t cluster.T, i int) {
		c.PatchStatus(t, owners[i].Ref, `status: {currentState: Locked, latestTemplateVersion: "2", strategyResourceName: earlier}`)
	})
	s.restart(t)
	s.awaitOwners(t, groups, "phase=Running")
	s.requireSmall(t)
}

func TestTheFirstRunsOfManyTriggersShareOneList(t *testing.T) {
	const triggers = 50
	s := begin(t)
	first := s.trigger(t, Trigger{})
	cluster.Parallel(t, triggers-1, 8, func(t cluster.T, i int) {
		c.Create(t, Trigger{Name: fmt.Sprint("rotate-", i), Source: "{apiVersion: v1, kind: ConfigMap, name: rotate, revisionPath: .data.image}"}.YAML(s.namespace))
	})
	s.awaitOwners(t, triggers, "phase=Baseline")
	s.proxy.Reset()
	first.Publish(t, "b")
	s.awaitOwners(t, triggers, "phase=Running")
	assert.Len(t, slices.DeleteFunc(s.calls("list", "jobs"), func(r proxy.Request) bool { return r.Namespace != s.namespace }), 1)
}

func TestLargeSourcesAreNotKept(t *testing.T) {
	const sources = 100
	s := begin(t)
	Allow(t, c, "", s.namespace, "get configmaps", "create jobs.batch")
	cluster.Parallel(t, sources, 4, func(t cluster.T, i int) {
		name := fmt.Sprint("large-", i)
		c.Create(t, ConfigMap(s.namespace, name, "a")+"binaryData: {filler: "+strings.Repeat("AAAA", 125_000)+"}\n"+Trigger{Name: name}.YAML(s.namespace))
	})
	s.awaitOwners(t, sources, "phase=Baseline")
	s.restart(t)
	s.awaitOwners(t, sources, "phase=Baseline")
	s.requireSmall(t)
}

func TestManyLargeTemplatesAtOnceStaySmall(t *testing.T) {
	const groups = 32
	s := begin(t)
	s.process.Kill()
	cluster.Parallel(t, groups, 8, func(t cluster.T, i int) {
		// Half are past the limit on a list's length, and half just below it.
		list := fmt.Sprintf("  list: [{{ range %d }}%s{{ end }}]", []int{125, 19}[i%2], strings.Repeat("1,", 1000))
		Group{Name: fmt.Sprint("pool-", i), Strategy: ByRollingUpgrade.With(list)}.Create(t, c, s.namespace)
	})
	s.restart(t)
	s.awaitOwners(t, groups, "phase=Baseline")
	s.awaitOwners(t, groups/2, "problem=Invalid")
	s.requireSmall(t)
}
