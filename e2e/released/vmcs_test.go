package released_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
)

func TestVMCsCarryOn(t *testing.T) {
	t.Parallel()
	const namespace = "fleet"
	vmc := func(name string) cluster.Ref { return cluster.ManagedClusters.Stored().Ref(namespace, name) }

	restore(t, fixture(t, "vmcs-crd.yaml", 0))
	before := restore(t, fixture(t, "vmcs.yaml", 0))
	// An upgrade leaves the chart's crds folder alone, so the released CRD stays.
	process := launch(t, c.InstallChart(t, cluster.Chart{
		Operator: "vmc-status", Flags: []string{"--skip-crds"},
		Values: []string{noElection, "{discover: true, discoverSelector: inventory=fleet, agentTimeout: 1h}"},
	}))

	// The answer to a new VMC shows that the operator is at work.
	c.Create(t, "apiVersion: clusters.verrazzano.io/v1alpha1\nkind: VerrazzanoManagedCluster\nmetadata: {namespace: fleet, name: new}")
	c.Await(t, vmc("new"), ".status.state", "Pending")
	cluster.AwaitSilence(t, quietTime, process.Proxy.Writes)
	for _, write := range process.Proxy.Writes() {
		require.Equal(t, "new", write.Name, write.String())
	}
	before.requireAllUnchanged(t)

	c.PatchStatus(t, cluster.KubeadmControlPlanes.Stored().Ref(namespace, "east"), "status: {versions: [{version: v1.34.2, replicas: 3}]}")
	east := c.Await(t, vmc("east"), ".status.kubernetes.version", "v1.34.2")
	for _, kept := range []string{".metadata.uid", ".status.conditions[*].lastTransitionTime"} {
		require.Equal(t, before[vmc("east")].Field(kept), east.Field(kept))
	}
	c.PatchStatus(t, vmc("inactive"), fmt.Sprintf("status: {lastAgentConnectTime: %q}", time.Now().Format(time.RFC3339)))
	c.Await(t, vmc("inactive"), ".status.state", "Active")

	// Only a VMC that the release discovered is deleted with its Cluster.
	for _, name := range []string{"west", "by-hand"} {
		c.Delete(t, cluster.Clusters.Stored().Ref(namespace, name))
	}
	awaitGone(t, vmc("west"))
	c.Await(t, vmc("by-hand"), ".status.state", "Unknown")
	cluster.AwaitSilence(t, quietTime, process.Proxy.Writes)
	require.True(t, c.Exists(t, vmc("by-hand")))
	before.requireUnchanged(t, vmc("active"))
}
