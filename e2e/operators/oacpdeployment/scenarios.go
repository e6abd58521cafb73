package oacpdeployment

import (
	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/suite"
)

const upstreamDigest = "quay.io/openshift-release-dev/ocp-release@sha256:0123"

var outputs = []cluster.Kind{deployments, imageSets, installs, cluster.ConfigMaps}

// Sets are cluster-scoped and runs share a cluster, so each site is named after its namespace.
var scenarios = []suite.Scenario{
	{Name: "create and change", Compared: outputs, Steps: createAndChange},
	{Name: "delete and recreate", Compared: outputs, Steps: deleteAndRecreate},
	{Name: "name taken", Compared: outputs, Steps: nameTaken},
	{Name: "adopt and install", Compared: outputs, Steps: adoptAndInstall},
}

func requireField(t cluster.T, c *cluster.Cluster, ref cluster.Ref, path, want string) {
	t.Helper()
	require.Equal(t, want, c.Get(t, ref).Field(path), "%s of %s", path, ref)
}

func createAndChange(_ cluster.T, c *cluster.Cluster, namespace string) []suite.Step {
	s := site{namespace: namespace, name: namespace, config: vips + ", " + useMirrors, templateLabels: "hall: north"}
	return []suite.Step{{
		Name: "create",
		Do: func(t cluster.T) {
			c.Create(t, s.mirrorsYAML("mirrors", "first.example")+"---"+s.workersYAML("workers", 2))
			s.create(t, c)
		},
		Settled: func(t cluster.T) {
			requireField(t, c, s.install(), workerAgents, "2")
			requireField(t, c, s.install(), manifestRefs, s.manifests().Name)
			require.Contains(t, c.Get(t, s.manifests()).Field(digestMirror), "first.example")
		},
	}, {
		Name:  "change the release, the mirror and the workers",
		Blind: true,
		Do: func(t cluster.T) {
			c.Patch(t, s.controlPlane(), "spec: {distributionVersion: 4.20.1}")
			c.Patch(t, cluster.ConfigMaps.Ref(namespace, "mirrors"), mirrorData("second.example"))
			c.Patch(t, machineDeployments.Ref(namespace, "workers"), "spec: {replicas: 5}")
		},
		Settled: func(t cluster.T) {
			requireField(t, c, s.imageSet(), releaseImage, ocpRelease+"4.20.1-x86_64")
			requireField(t, c, s.install(), workerAgents, "5")
			require.Contains(t, c.Get(t, s.manifests()).Field(digestMirror), "second.example")
		},
	}, {
		Name:  "drop the mirror and a label",
		Blind: true,
		Do: func(t cluster.T) {
			c.Patch(t, s.controlPlane(), "spec: {config: {imageRegistryRef: null}, machineTemplate: {metadata: {labels: {hall: null, rack: r7}}}}")
		},
		Settled: func(t cluster.T) {
			requireField(t, c, s.imageSet(), releaseImage, ocpRelease+"4.20.1-x86_64")
			requireField(t, c, s.install(), workerAgents, "5")
			requireField(t, c, s.install(), ".metadata.labels['hall','rack']", "r7")
			requireField(t, c, s.install(), manifestRefs, "")
			require.False(t, c.Exists(t, s.manifests()))
		},
	}}
}

func deleteAndRecreate(_ cluster.T, c *cluster.Cluster, namespace string) []suite.Step {
	first := site{namespace: namespace, name: namespace}
	second := site{namespace: namespace, name: namespace, release: "4.20.1", config: vips}
	settled := func(s site, image, platformType string) func(cluster.T) {
		return func(t cluster.T) {
			requireField(t, c, s.install(), imageSetName, s.name)
			requireField(t, c, s.install(), platform, platformType)
			requireField(t, c, s.install(), ".metadata.ownerReferences[*].uid", string(c.Get(t, s.controlPlane()).GetUID()))
			requireField(t, c, s.imageSet(), releaseImage, ocpRelease+image)
		}
	}
	return []suite.Step{{
		Name:    "create",
		Do:      func(t cluster.T) { first.create(t, c) },
		Settled: settled(first, "4.19.2-x86_64", "None"),
	}, {
		Name:    "delete",
		Do:      func(t cluster.T) { first.delete(t, c) },
		Settled: func(t cluster.T) { require.False(t, c.Exists(t, first.imageSet())) },
	}, {
		Name:    "create again under the same name",
		Blind:   true,
		Do:      func(t cluster.T) { second.create(t, c) },
		Settled: settled(second, "4.20.1-x86_64", "BareMetal"),
	}}
}

func nameTaken(_ cluster.T, c *cluster.Cluster, namespace string) []suite.Step {
	s := site{namespace: namespace, name: namespace}
	qualified := imageSets.Ref("", namespace+"."+s.name)
	foreignIsIntact := func(t cluster.T) {
		requireField(t, c, s.imageSet(), releaseImage, "registry.example/other:1")
		requireField(t, c, s.imageSet(), ownerMark, "")
	}
	return []suite.Step{{
		Name: "create beside somebody else's set",
		Do: func(t cluster.T) {
			c.Create(t, imageSetYAML(s.name, "registry.example/other:1"))
			s.create(t, c)
		},
		Settled: func(t cluster.T) {
			requireField(t, c, s.install(), imageSetName, qualified.Name)
			requireField(t, c, qualified, ownerMark, namespace+"/"+s.name)
			foreignIsIntact(t)
		},
	}, {
		Name: "delete",
		Do:   func(t cluster.T) { s.delete(t, c) },
		Settled: func(t cluster.T) {
			require.False(t, c.Exists(t, qualified))
			foreignIsIntact(t)
		},
	}}
}

func adoptAndInstall(_ cluster.T, c *cluster.Cluster, namespace string) []suite.Step {
	s := site{namespace: namespace, name: namespace}
	isAdopted := func(t cluster.T) {
		requireField(t, c, s.imageSet(), ownerMark, namespace+"/"+s.name)
		requireField(t, c, s.imageSet(), releaseImage, upstreamDigest)
		requireField(t, c, s.install(), ".spec.provisionRequirements.controlPlaneAgents", "3")
	}
	return []suite.Step{{
		Name:    "take over from upstream",
		Do:      func(t cluster.T) { s.createAsUpstream(t, c) },
		Settled: isAdopted,
	}, {
		Name: "start the installation, then change the release, the key and a label",
		Do: func(t cluster.T) {
			c.PatchStatus(t, s.install(), completed("InstallationInProgress"))
			c.Patch(t, s.controlPlane(), "spec: {distributionVersion: 4.20.1, config: {sshAuthorizedKey: late}, machineTemplate: {metadata: {labels: {hall: south}}}}")
		},
		Settled: func(t cluster.T) {
			requireField(t, c, s.install(), ".metadata.labels.hall", "south")
			requireField(t, c, s.install(), sshKey, "")
			isAdopted(t)
		},
	}}
}
