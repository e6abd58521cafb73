package pods_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators/crdupgrade"
	"fleetops.dev/e2e/operators/mhcwebhook"
	"fleetops.dev/e2e/operators/oacpdeployment"
	"fleetops.dev/e2e/pods"
)

// sites is enough units of oacp-deployment's fleet for one of them to have a mirror.
const sites = 6

func testVerdictIsCollected(t *testing.T) {
	namespace := f.Namespace(t)
	deleted, itsVerdict := f.CreateControlPlane(t, namespace, "deleted")
	_, otherVerdict := f.CreateControlPlane(t, namespace, "kept")
	f.Await(t, itsVerdict, ".data.reason", "ProbesPassed")
	other := f.Await(t, otherVerdict, ".data.reason", "ProbesPassed")

	f.Delete(t, deleted)
	f.AwaitGone(t, itsVerdict)
	cluster.Throughout(t, quiet, func(t cluster.T) { require.False(t, f.Exists(t, itsVerdict), "the verdict came back") })
	require.Equal(t, other.GetUID(), f.Get(t, otherVerdict).GetUID())
}

func testInstallIsCollected(t *testing.T) {
	namespace := f.Namespace(t)
	f.Populate(t, oacpdeployment.Suite, namespace, sites)
	manifests := slices.DeleteFunc(f.OfUnits(t, namespace, cluster.ConfigMaps), func(ref cluster.Ref) bool {
		return !strings.HasSuffix(ref.Name, "-registry-manifests")
	})
	require.NotEmpty(t, manifests)
	written := slices.Concat(manifests, awaitInstallsAndSets(t, namespace, sites))

	for _, ref := range f.OfUnits(t, namespace, cluster.Clusters.Stored()) {
		f.Delete(t, ref)
	}
	f.AwaitGone(t, written...)
	cluster.Sleep(t, quiet)
	require.Empty(t, f.OfUnits(t, namespace, installs, imageSets))
}

func awaitInstallsAndSets(t *testing.T, namespace string, units int) (refs []cluster.Ref) {
	t.Helper()
	cluster.Eventually(t, func(t cluster.T) {
		refs = f.OfUnits(t, namespace, installs, imageSets)
		require.Len(t, refs, 2*units)
	})
	return refs
}

// A running vmc-status would delete the VMC itself.
func testVMCIsCollected(t *testing.T, operator pods.Operator) {
	capiCluster, vmc := f.CreateDiscovered(t, f.Namespace(t))
	operator.Scale(t, 0)
	require.True(t, f.Exists(t, vmc))

	f.Delete(t, capiCluster)
	f.AwaitGone(t, vmc)
}

func testBusyNamespaceCanBeDeleted(t *testing.T) {
	namespace := f.Namespace(t)
	example := f.ApplyJobExample(t, namespace, pods.Held...)
	example.Publish(t, "node-2026.04")
	group := crdupgrade.Group{}.Create(t, f.Cluster, namespace)
	group.Await(t, "Baseline 0/0")
	group.Launch(t, 2)
	_, verdict := f.CreateControlPlane(t, namespace, "shop")
	f.CreateObject(t, mhcwebhook.Healthy(rand.New(rand.NewPCG(1, 1)), mhcwebhook.V1Beta2, namespace, "workers").Object(t))
	f.CreateDiscovered(t, namespace)
	f.Populate(t, oacpdeployment.Suite, namespace, 1)
	written := awaitInstallsAndSets(t, namespace, 1)
	f.Await(t, verdict, ".data.reason", "ProbesPassed")
	example.AwaitRunning(t, "Running 1/1")
	group.Await(t, "Running 1/1")
	// Both runs hold a finalizer.
	example.Has(t, crdupgrade.Jobs, "1/1*")
	group.Has(t, crdupgrade.RollingUpgrades, "1/1*")

	f.DeleteNamespace(t, namespace)
	// The image set is cluster-scoped.
	f.AwaitGone(t, written...)
}
