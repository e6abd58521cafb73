package pods_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/watch"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators/crdupgrade"
	"fleetops.dev/e2e/operators/oacpdeployment"
	"fleetops.dev/e2e/operators/vmcstatus"
	"fleetops.dev/e2e/pods"
	"fleetops.dev/e2e/suite"
)

func installReleased(t *testing.T, name string, values ...string) pods.Operator {
	t.Helper()
	operator := f.Install(t, pods.Released, name, values...)
	operator.AwaitRunning(t, pods.Released)
	return operator
}

func TestAnUpgradeRepeatsAndLosesNoRun(t *testing.T) {
	t.Parallel()
	operator := installReleased(t, "crd-upgrade", jobValues)
	finished := f.ApplyJobExample(t, f.Namespace(t))
	spanning := f.ApplyJobExample(t, f.Namespace(t), pods.Held...)
	failing := f.ApplyJobExample(t, f.Namespace(t), pods.Held...)
	for _, example := range []pods.JobExample{finished, spanning, failing} {
		example.Publish(t, "node-2026.04")
	}
	group := crdupgrade.Group{}.Create(t, f.Cluster, finished.Namespace)
	group.Await(t, "Baseline 0/0")
	group.Launch(t, 2)
	groupBefore := group.Await(t, "Running 1/1")
	finishedBefore := finished.Await(t, "Succeeded 1/1")
	spanningPod, failingPod := spanning.AwaitRunning(t, "Running 1/1"), failing.AwaitRunning(t, "Running 1/1")
	spanningBefore := spanning.Record(t)

	operator.UpgradeTo(t, pods.Current)
	spanning.Publish(t, "node-2026.05")
	failing.EndPod(t, failingPod, 1)
	operator.AwaitRunning(t, pods.Current)

	require.Equal(t, spanningBefore.Resource, spanning.Is(t, "Running 1/1").Resource)
	spanning.EndPod(t, spanningPod, 0)
	failing.EndPod(t, failing.AwaitRunning(t, "Running 1/2"), 0)
	spanning.EndPod(t, spanning.AwaitRunning(t, "Running 2/1"), 0)
	group.Succeed(t)

	require.Equal(t, groupBefore.Resource, group.Await(t, "Succeeded 1/1").Resource)
	failing.Await(t, "Succeeded 1/2")
	require.Equal(t, "node-2026.05", requireEnded(t, spanning, "Succeeded 2/1", "1/1", "2/1").Revision)
	failing.Submitted(t, "1/1", "1/2")
	finished.Submitted(t, "1/1")
	require.Equal(t, finishedBefore, finished.Record(t))
	cluster.Eventually(t, func(t cluster.T) {
		group.Has(t, crdupgrade.RollingUpgrades, "1/1")
		spanning.Has(t, crdupgrade.Jobs, "1/1", "2/1")
		failing.Has(t, crdupgrade.Jobs, "1/1", "1/2")
	})
}

func TestAnUpgradeKeepsStreaksAndVerdicts(t *testing.T) {
	t.Parallel()
	// No streak of this length ends during the test, and the Lease changes hands within one such interval.
	const successes, interval = 1000, 5 * time.Second
	operator := installReleased(t, "hcp-healthcheck", fmt.Sprintf("{successes: %d, interval: %s}", successes, interval))
	namespace := f.Namespace(t)
	_, probing := f.CreateControlPlane(t, namespace, "probing")
	_, passed := f.CreateControlPlane(t, namespace, "passed")
	awaitCount := func(verdict cluster.Ref, count int) {
		cluster.Eventually(t, func(t cluster.T) { require.GreaterOrEqual(t, pods.Count(t, f.Get(t, verdict)), count) })
	}
	awaitCount(passed, 1)
	f.Patch(t, passed, fmt.Sprintf(`metadata: {annotations: {%s: "%d"}}`, pods.CountAnnotation, successes-1))
	f.Await(t, passed, ".data.reason", "ProbesPassed")
	f.Await(t, passed, ".data.live", "true")
	history := f.Record(t, namespace, cluster.ConfigMaps)
	awaitCount(probing, pods.Count(t, f.Get(t, probing))+1)

	operator.UpgradeTo(t, pods.Current)
	operator.AwaitRunning(t, pods.Current)
	awaitCount(probing, pods.Count(t, f.Get(t, probing))+2)

	require.Empty(t, history.Of(t, passed), "writes to the verdict that had passed")
	probedAt := func(verdict pods.Change) time.Time {
		at, err := time.Parse(time.RFC3339Nano, verdict.Field(".data.lastSuccessTime"))
		require.NoError(t, err)
		return at
	}
	streak := history.Of(t, probing)
	require.GreaterOrEqual(t, len(streak), 3)
	for i, after := range streak[1:] {
		before := streak[i]
		require.Equal(t, pods.Count(t, before.Object)+1, pods.Count(t, after.Object), "each write adds one probe")
		require.GreaterOrEqual(t, probedAt(after).Sub(probedAt(before)), interval, "the gap between two probes")
	}
}

func TestAnUpgradeKeepsInstallsAndImageSets(t *testing.T) {
	t.Parallel()
	operator := installReleased(t, "oacp-deployment")
	namespace := f.Namespace(t)
	fleet, units := f.Populate(t, oacpdeployment.Suite, namespace, sites)
	written := awaitInstallsAndSets(t, namespace, sites)

	upgradeWhileChanging(t, operator, fleet, units, installs, imageSets, cluster.ConfigMaps, fleet.Main)

	// The new version knows which sets the old one created.
	f.DeleteNamespace(t, namespace)
	f.AwaitGone(t, written...)
}

func TestAnUpgradeKeepsVMCs(t *testing.T) {
	t.Parallel()
	operator := installReleased(t, "vmc-status", pods.Discovering)
	namespace := f.Namespace(t)
	fleet, units := f.Populate(t, vmcstatus.Suite, namespace, 6)
	capiCluster, discovered := f.CreateDiscovered(t, namespace)

	upgradeWhileChanging(t, operator, fleet, units, vmcs)

	// The new version knows which VMCs the old one discovered.
	f.Patch(t, capiCluster, "metadata: {labels: {inventory: null}}")
	f.AwaitGone(t, discovered)
}

// upgradeWhileChanging changes one unit while the new pod starts, one as the
// Lease changes hands and one afterwards. Each change must be answered, and
// nothing else of the recorded kinds may be created, written or deleted.
func upgradeWhileChanging(t *testing.T, operator pods.Operator, fleet suite.Fleet, units []cluster.Ref, recorded ...cluster.Kind) {
	t.Helper()
	namespace, changed := units[0].Namespace, units[:3]
	// A unit's output can converge before the last write to its other objects.
	cluster.Sleep(t, quiet)
	history := f.Record(t, namespace, recorded...)

	operator.UpgradeTo(t, pods.Current)
	fleet.Exercise(t, f.Cluster, changed[0])
	operator.AwaitRunning(t, pods.Current)
	fleet.Exercise(t, f.Cluster, changed[1])
	fleet.Exercise(t, f.Cluster, changed[2])
	cluster.Sleep(t, quiet)

	changes := history.Changes(t)
	require.NotEmpty(t, changes)
	for _, change := range changes {
		require.Equal(t, watch.Modified, change.Type, change.Ref())
		ofChanged := slices.ContainsFunc(changed, func(unit cluster.Ref) bool { return strings.HasPrefix(change.GetName(), unit.Name) })
		require.True(t, ofChanged, "%s was written, though nothing about it changed", change.Ref())
	}
}
