package released_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/proxy"
)

func TestImageSetsAndInstallsCarryOn(t *testing.T) {
	t.Parallel()
	const (
		namespace = "sites"
		image     = ".spec.releaseImage"
		nextImage = "quay.io/openshift-release-dev/ocp-release:4.20.1-x86_64"
		overrides = `.metadata.annotations.agent-install\.openshift\.io/install-config-overrides`
		mirrors   = `.data.image-digest-mirror-set\.json`
	)
	ref := func(crd cluster.CRD, name string) cluster.Ref { return crd.Stored().Ref(namespace, name) }
	imageSet := func(name string) cluster.Ref { return cluster.ClusterImageSets.Stored().Ref("", name) }
	install := ref(cluster.AgentClusterInstalls, "created")
	manifests := cluster.ConfigMaps.Ref(namespace, "created-registry-manifests")

	before := restore(t, fixture(t, "image-sets.yaml", 0))
	process := launch(t, c.Install(t, "oacp-deployment", noElection))
	awaitSum(t, process, 2, "fleetops_oacp_cluster_deployments", "outcome=Current")
	awaitSum(t, process, 1, "fleetops_oacp_cluster_deployments", "outcome=InstallStarted")
	// The release accepted a CA that is not PEM.
	awaitSum(t, process, 1, "fleetops_oacp_cluster_deployments", "outcome=InvalidSpec")

	// The only write gives the provider's AgentClusterInstall the owner that it lacked.
	adopted := ref(cluster.AgentClusterInstalls, "adopted")
	owned := c.Await(t, adopted, ".metadata.ownerReferences[*].uid", string(before[ref(cluster.AssistedControlPlanes, "adopted")].GetUID()))
	require.Equal(t, before[adopted].Object["spec"], owned.Object["spec"])
	require.Len(t, landed(t, process, func(proxy.Request) bool { return true }), 1)
	delete(before, adopted)
	before.requireAllUnchanged(t)
	c.Patch(t, cluster.ConfigMaps.Ref(namespace, "mirrors"), "data: {ca-bundle.crt: null}")

	// Each ClusterImageSet follows its control plane, unless the installation has started.
	for _, name := range []string{"installing", "created", "adopted", "taken"} {
		c.Patch(t, ref(cluster.AssistedControlPlanes, name), "spec: {distributionVersion: 4.20.1, machineTemplate: {metadata: {labels: {hall: null, rack: r7}}}}")
		c.Await(t, ref(cluster.AgentClusterInstalls, name), ".metadata.labels['hall','rack']", "r7")
	}
	for _, name := range []string{"created", "adopted", "sites.taken"} {
		require.Equal(t, before[imageSet(name)].GetUID(), c.Await(t, imageSet(name), image, nextImage).GetUID())
	}

	// What the release wrote still follows its source, and goes with it.
	c.Patch(t, cluster.ConfigMaps.Ref(namespace, "mirrors"),
		`data: {registries.conf: "[[registry]]\nlocation = 'source.example/release'\n[[registry.mirror]]\nlocation = 'second.example/release'\n"}`)
	cluster.Eventually(t, func(t cluster.T) { require.Contains(t, c.Get(t, manifests).Field(mirrors), "second.example") })
	require.Contains(t, before[install].Field(overrides), "fips")
	c.Patch(t, ref(cluster.AssistedControlPlanes, "created"), "{metadata: {annotations: null}, spec: {config: {imageRegistryRef: null}}}")
	awaitGone(t, manifests)
	cluster.Eventually(t, func(t cluster.T) { require.NotContains(t, c.Get(t, install).Field(overrides), "fips") })

	// Only the ClusterImageSets that the release created are deleted with their cluster.
	for _, name := range []string{"adopted", "created", "taken"} {
		for _, crd := range []cluster.CRD{cluster.AssistedControlPlanes, cluster.ClusterDeployments, cluster.AgentClusterInstalls} {
			c.Delete(t, ref(crd, name))
		}
	}
	awaitGone(t, imageSet("created"))
	awaitGone(t, imageSet("sites.taken"))
	cluster.AwaitSilence(t, quietTime, process.Proxy.Writes)
	require.True(t, c.Exists(t, imageSet("adopted")))
	before.requireUnchanged(t, imageSet("taken"), imageSet("installing"))
}
