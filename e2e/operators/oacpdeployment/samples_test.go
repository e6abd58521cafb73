package oacpdeployment

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
)

func TestSamplesConvergeAsRenderedAndARestartWritesNothing(t *testing.T) {
	t.Parallel()
	checkSamples(t, local, release, func(manifests string) string { return manifests })
}

func TestSamplesOnAClusterWithOnlyTheOlderVersions(t *testing.T) {
	t.Parallel()
	older := cluster.Start(t,
		cluster.Clusters.Serving("v1beta1"), cluster.MachineDeployments.Serving("v1beta1"),
		cluster.AssistedControlPlanes.Serving("v1alpha2"), cluster.AssistedConfigs.Serving("v1alpha1"), configTemplates.Serving("v1alpha1"),
		cluster.ClusterDeployments, cluster.ClusterImageSets, cluster.AgentClusterInstalls)
	versions := strings.NewReplacer("x-k8s.io/v1beta2", "x-k8s.io/v1beta1", "x-k8s.io/v1alpha3", "x-k8s.io/v1alpha2", "x-k8s.io/v1alpha2", "x-k8s.io/v1alpha1")
	references := regexp.MustCompile(`apiGroup: ([a-z0-9.-]+)`)
	checkSamples(t, older, older.Install(t, operator, noElection), func(manifests string) string {
		return references.ReplaceAllString(versions.Replace(manifests), "apiVersion: $1/v1beta1")
	})
}

func checkSamples(t *testing.T, c *cluster.Cluster, release *cluster.Release, convert func(string) string) {
	var sites []site
	var rendered []cluster.Object
	for _, file := range cluster.Samples(t, operator) {
		manifests := convert(cluster.ReadFile(t, file))
		sites = append(sites, createFromFile(t, c, manifests))
		result := cluster.Offline(t, operator, manifests, "render", "-")
		rendered = append(rendered, cluster.Parse(t, result.Must(t))...)
		require.Empty(t, result.Stderr)
	}

	first := start(t, release, sites...)
	awaitOutcome(t, first, "Current", float64(len(sites)))
	require.Len(t, writes(first), len(rendered), "one write for each object")
	for _, want := range rendered {
		got := c.Get(t, want.Ref())
		require.Equal(t, want.GetLabels(), got.GetLabels(), want.Ref())
		require.Equal(t, want.GetAnnotations(), got.GetAnnotations(), want.Ref())
		require.Equal(t, want.Object["spec"], got.Object["spec"], want.Ref())
		require.Equal(t, want.Object["data"], got.Object["data"], want.Ref())
	}
	for _, s := range sites {
		owners := c.Get(t, s.install()).GetOwnerReferences()
		require.Len(t, owners, 1)
		owner := cluster.Kind{APIVersion: owners[0].APIVersion, Kind: owners[0].Kind}.Ref(s.namespace, owners[0].Name)
		require.Equal(t, c.Get(t, owner).AsOwner(), owners[0])
	}
	first.Stop(t)

	second := start(t, release, sites...)
	awaitOutcome(t, second, "Current", float64(len(sites)))
	requireNoWrites(t, second)
}
