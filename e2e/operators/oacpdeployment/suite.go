// Package oacpdeployment tests oacp-deployment from the outside.
package oacpdeployment

import (
	"maps"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/suite"
)

const operator = "oacp-deployment"

// Paths of the fields that are checked most.
const (
	releaseImage = ".spec.releaseImage"
	imageSetName = ".spec.imageSetRef.name"
	platform     = ".spec.platformType"
	workerAgents = ".spec.provisionRequirements.workerAgents"
	manifestRefs = ".spec.manifestsConfigMapRefs[*].name"
	sshKey       = ".spec.sshPublicKey"
	ownerMark    = `.metadata.annotations.fleetops\.dev/owner`
	overrides    = `.metadata.annotations.agent-install\.openshift\.io/install-config-overrides`
	digestMirror = `.data.image-digest-mirror-set\.json`
)

// Suite describes oacp-deployment.
var Suite = suite.Suite{
	Operator: operator,
	CRDs: []cluster.CRD{
		cluster.Clusters, cluster.MachineDeployments, cluster.AssistedControlPlanes, cluster.AssistedConfigs, configTemplates,
		cluster.ClusterDeployments, cluster.ClusterImageSets, cluster.AgentClusterInstalls,
	},
	Demo: demo,
	Try: []string{
		"kubectl get clusterimagesets -o custom-columns=NAME:.metadata.name,IMAGE:.spec.releaseImage",
		"kubectl -n oacp-plant scale machinedeployment press-line-workers --replicas=6",
		"kubectl -n oacp-plant get agentclusterinstall press-line -o yaml",
	},
	Scenarios: scenarios,
	Fleet:     fleet,
	Offline:   &suite.Offline{Command: "render", Manifests: manifests},
}

func demo(t cluster.T, c *cluster.Cluster, say suite.Say) {
	apply := func(example, image string) (site, cluster.Object) {
		s := createFromFile(t, c, cluster.ReadFile(t, cluster.Path("operators", operator, "examples", example)))
		say("Applied examples/%s", example)
		install := c.Await(t, s.install(), imageSetName, s.name)
		say("  %s: %s", s.imageSet(), c.Await(t, s.imageSet(), releaseImage, image).Field(releaseImage))
		return s, install
	}
	describe := func(install cluster.Object) {
		say("  %s: platform %s, %s control plane nodes, %s workers, host prefixes %s", install.Ref(), install.Field(platform),
			install.Field(".spec.provisionRequirements.controlPlaneAgents"), install.Field(workerAgents), install.Field(".spec.networking.clusterNetwork[*].hostPrefix"))
	}

	_, install := apply("single-node.yaml", ocpRelease+"4.18.9-aarch64")
	require.Equal(t, "None", install.Field(platform))
	describe(install)

	plant, _ := apply("disconnected.yaml", "registry.plant.example:8443/openshift/release-images:4.18.9-x86_64")
	install = c.Await(t, plant.install(), workerAgents, "4")
	describe(install)
	require.Contains(t, install.Field(overrides), `"Ingress","NodeTuning"`)
	say("    overrides %s", install.Field(overrides))
	var manifests struct{ Data map[string]string }
	c.Get(t, plant.manifests()).Into(t, &manifests)
	require.Len(t, manifests.Data, 4)
	say("  %s: %s", plant.manifests(), strings.Join(slices.Sorted(maps.Keys(manifests.Data)), ", "))

	c.Patch(t, machineDeployments.Ref(plant.namespace, "press-line-workers"), "spec: {replicas: 5}")
	say("Scaled MachineDeployment press-line-workers to 5")
	describe(c.Await(t, plant.install(), workerAgents, "5"))
}
