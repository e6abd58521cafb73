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

	definition := cluster.Definitions.Ref("", cluster.ManagedClusters.Name())
	released := restore(t, fixture(t, "vmcs-crd.yaml", 0))
	before := restore(t, fixture(t, "vmcs.yaml", 0))
	process := launch(t, c.Install(t, "vmc-status", noElection, "{discover: true, discoverSelector: inventory=fleet, agentTimeout: 1h}"))
	upgraded := c.Await(t, definition, ".spec.versions[0].selectableFields[0].jsonPath", ".status.state")
	require.Equal(t, released[definition].GetUID(), upgraded.GetUID())

	// The answer to a new VMC shows that the operator is at work.
	c.Create(t, "apiVersion: clusters.verrazzano.io/v1alpha1\nkind: VerrazzanoManagedCluster\nmetadata: {namespace: fleet, name: new}")
	c.Await(t, vmc("new"), ".status.state", "Pending")
	cluster.AwaitSilence(t, quietTime, process.Proxy.Writes)
	// A VMC with a Cluster gains conditions and labels, and loses nothing.
	for ref, old := range before {
		if old.Field(".status.clusterRef") == "" {
			before.requireUnchanged(t, ref)
			continue
		}
		now := c.Await(t, ref, `.status.conditions[?(@.type=="Available")].status`, "Unknown")
		requireKept(t, old, now)
	}

	c.PatchStatus(t, cluster.KubeadmControlPlanes.Stored().Ref(namespace, "east"), "status: {versions: [{version: v1.34.2, replicas: 3}]}")
	east := c.Await(t, vmc("east"), ".status.kubernetes.version", "v1.34.2")
	require.Equal(t, before[vmc("east")].GetUID(), east.GetUID())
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

func requireKept(t *testing.T, old, now cluster.Object) {
	for _, field := range []string{
		".metadata.uid", ".metadata.ownerReferences", `.metadata.annotations.fleetops\.dev/discovered-by`, `.metadata.labels.app\.kubernetes\.io/managed-by`,
		".status.state", ".status.provider", ".status.imported", ".status.clusterRef", ".status.kubernetes.version",
		`.status.conditions[?(@.type=="Reachable")]`, `.status.conditions[?(@.type=="Resolved")]`,
	} {
		require.Equal(t, old.Field(field), now.Field(field), "%s of %s", field, old.Ref())
	}
}
