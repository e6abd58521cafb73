package oacpdeployment

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
)

func TestNamesakesMadeAtOnceNeverShareASet(t *testing.T) {
	name := newSite(t).name
	var sites []site
	for i := range 4 {
		sites = append(sites, site{namespace: local.Namespace(t), name: name, release: fmt.Sprint("4.19.", i)})
	}
	// Two shards with two sites each, whose watches tell them nothing of the other shard.
	for _, shard := range [][]site{sites[:2], sites[2:]} {
		process := start(t, release, shard...)
		process.Proxy.HoldWatches("clusterimagesets")
		process.Proxy.HoldWatches("agentclusterinstalls")
	}
	cluster.Parallel(t, len(sites), len(sites), func(t cluster.T, i int) { sites[i].create(t, local) })

	plain := 0
	for _, s := range sites {
		set := local.Await(t, s.install(), ".metadata.name", name).Field(imageSetName)
		requireField(t, local, imageSets.Ref("", set), releaseImage, ocpRelease+s.release+"-x86_64")
		requireField(t, local, imageSets.Ref("", set), ownerMark, s.namespace+"/"+name)
		if set == name {
			plain++
		} else {
			require.Equal(t, s.namespace+"."+name, set)
		}
	}
	require.Equal(t, 1, plain)
}

func TestASetThatChangedHandsUnseenIsNotTaken(t *testing.T) {
	s := newSite(t)
	process := converged(t, s)
	process.Proxy.HoldWatches("clusterimagesets")
	local.Patch(t, s.imageSet(), "metadata: {annotations: {fleetops.dev/owner: elsewhere/"+s.name+"}}")
	local.Delete(t, s.install())
	local.Await(t, s.install(), imageSetName, s.namespace+"."+s.name)
}

func TestAConflictEndsWhenANameIsFreed(t *testing.T) {
	s := newSite(t)
	local.Create(t, imageSetYAML(s.name, "x:1")+"---\n"+imageSetYAML(s.namespace+"."+s.name, "x:1"))
	s.create(t, local)
	process := start(t, release, s)
	require.Contains(t, local.AwaitEvent(t, s.deployment(), "Conflict").Note, "both taken")
	require.Empty(t, writes(process))
	local.Delete(t, s.imageSet())
	local.Await(t, s.install(), imageSetName, s.name)
}

func TestAnInstallThatTheCacheLacksGetsNoSecondSet(t *testing.T) {
	s := newSite(t)
	process := start(t, release, s)
	process.Proxy.HoldWatches("agentclusterinstalls")
	local.Create(t, imageSetYAML(s.name+"-shared", ocpRelease+"4.19.2-x86_64")+"---"+s.foreignInstallYAML(s.name+"-shared"))
	s.create(t, local)
	local.Await(t, s.install(), ".spec.provisionRequirements.controlPlaneAgents", "3")
	require.False(t, local.Exists(t, s.imageSet()))
}

func TestAShardSeesTheUsersOfASetInOtherNamespaces(t *testing.T) {
	s := newSite(t)
	s.createAsUpstream(t, local)
	outsider := local.Create(t, site{namespace: local.Namespace(t), name: "outsider"}.foreignInstallYAML(s.name))[0]
	shard := local.InstallChart(t, cluster.Chart{Operator: operator, Release: "shard", Values: []string{noElection, "watchNamespaces: [" + s.namespace + "]"}})
	shard.Start(t)
	require.Contains(t, local.AwaitEvent(t, s.deployment(), "InstallRisk").Note, "left alone")
	requireField(t, local, s.imageSet(), ownerMark, "")

	local.Delete(t, outsider.Ref())
	require.Equal(t, upstreamDigest, local.Await(t, s.imageSet(), ownerMark, s.namespace+"/"+s.name).Field(releaseImage))
}

func TestOnlyOurOwnUnusedSetsAreDeletedAfterDowntime(t *testing.T) {
	s := newSite(t)
	adopted, used := s, s
	adopted.name, used.name = s.name+"-adopted", s.name+"-used"
	unwatched := imageSets.Ref("", s.name+"-unwatched")
	adopted.createAsUpstream(t, local)
	used.create(t, local)
	first := converged(t, s)
	awaitOutcome(t, first, "Current", 2)
	local.Await(t, adopted.imageSet(), ownerMark, s.namespace+"/"+adopted.name)
	require.Empty(t, local.Get(t, s.deployment()).GetFinalizers())
	first.Stop(t)

	s.delete(t, local)
	adopted.delete(t, local)
	local.Delete(t, used.deployment())
	local.Create(t, imageSetYAML(unwatched.Name, "x:1"))
	local.Patch(t, unwatched, "metadata: {annotations: {fleetops.dev/owner: unwatched/gone}}")
	second := start(t, release, s)
	awaitGone(t, s.imageSet())
	cluster.Throughout(t, silence, func(t cluster.T) { require.True(t, local.Exists(t, used.imageSet())) })

	local.Delete(t, used.install())
	awaitGone(t, used.imageSet())
	cluster.AwaitSilence(t, silence, second.Proxy.Writes)
	require.Equal(t, []string{"delete clusterimagesets", "delete clusterimagesets"}, writes(second))
	require.True(t, local.Exists(t, adopted.imageSet()) && local.Exists(t, unwatched))
}

func TestASetStaysWhileItsDeploymentIsInAnotherShard(t *testing.T) {
	s := newSite(t)
	converged(t, s).Stop(t)
	local.Delete(t, s.install())
	process := release.Launch(t, cluster.Replica{Args: []string{"--watch-namespace=" + s.namespace, "--watch-label-selector=shard=other"}})
	awaitRead(t, process, "clusterdeployments")
	requireNoWrites(t, process)
}

func TestAnImageSetGoesThoughItsInstallCameAndWentWhileThatWatchWasBroken(t *testing.T) {
	s := newSite(t)
	process := start(t, release, s)
	resume := process.Proxy.HoldWatches("agentclusterinstalls")
	s.create(t, local)
	local.Await(t, s.install(), imageSetName, s.name)
	local.Delete(t, s.deployment())
	cluster.AwaitSilence(t, 2*time.Second, process.Proxy.Calls)
	require.True(t, local.Exists(t, s.imageSet()), "its install still uses it")

	local.Delete(t, s.install())
	process.Proxy.ExpireWatches("agentclusterinstalls")
	resume()
	awaitGone(t, s.imageSet())
}
