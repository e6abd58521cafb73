package pods_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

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
	// No second probe of a streak is due during the upgrade, so one that is repeated shows as a write.
	operator := installReleased(t, "hcp-healthcheck", "{successes: 1000, interval: 1h, monitorInterval: 2s}")
	namespace := f.Namespace(t)
	startStreak := func(name string) cluster.Ref {
		_, verdict := f.CreateControlPlane(t, namespace, name)
		cluster.Eventually(t, func(t cluster.T) { require.Equal(t, 1, pods.Count(t, f.Get(t, verdict))) })
		return verdict
	}
	probing, passed := startStreak("probing"), startStreak("passed")
	f.Patch(t, passed, fmt.Sprintf(`metadata: {annotations: {%s: "1000"}}`, pods.CountAnnotation))
	f.Await(t, passed, ".data.reason", "ProbesPassed")
	f.Await(t, passed, ".data.live", "true")
	history := f.Record(t, namespace, cluster.ConfigMaps)

	operator.UpgradeTo(t, pods.Current)
	startStreak("during")
	operator.AwaitRunning(t, pods.Current)
	startStreak("after")
	cluster.Sleep(t, quiet)
	require.Empty(t, history.Of(t, probing), "writes to the streak before its next probe was due")

	operator.UpgradeTo(t, pods.Current, "interval: 1s")
	operator.AwaitRunning(t, pods.Current)
	cluster.Eventually(t, func(t cluster.T) { require.GreaterOrEqual(t, len(history.Of(t, probing)), 2) })
	for i, write := range history.Of(t, probing) {
		require.Equal(t, 2+i, pods.Count(t, write.Object), "the streak goes on from 1, a probe at a time")
	}
	require.LessOrEqual(t, len(history.Of(t, passed)), 2, "one write for the live label, and one for the certificate's expiry")
	for _, write := range history.Of(t, passed) {
		require.Equal(t, "ProbesPassed", write.Field(".data.reason"))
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
	// The released chart brings its own CRD.
	f.RemoveCRDs(t, vmcstatus.OurCRD)
	operator := installReleased(t, "vmc-status", pods.Discovering)
	namespace := f.Namespace(t)
	fleet, units := f.Populate(t, vmcstatus.Suite, namespace, 6)
	capiCluster, discovered := f.CreateDiscovered(t, namespace)

	// The upgrade adds conditions to each VMC that has a Cluster, so only the objects must stay.
	history := f.Record(t, namespace, vmcs)
	operator.UpgradeTo(t, pods.Current)
	fleet.Exercise(t, f.Cluster, units[0])
	operator.AwaitRunning(t, pods.Current)
	f.Await(t, cluster.Definitions.Ref("", vmcstatus.OurCRD.Name()), ".spec.versions[0].selectableFields[0].jsonPath", ".status.state")
	f.Await(t, discovered, `.status.conditions[?(@.type=="Available")].status`, "True")
	fleet.Exercise(t, f.Cluster, units[1])
	for _, change := range history.Changes(t) {
		require.Equal(t, watch.Modified, change.Type, change.Ref())
	}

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
