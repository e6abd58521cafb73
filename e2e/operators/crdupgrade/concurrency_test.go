package crdupgrade

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
)

// submitAsUpstream creates an unfinished Workflow as instance-manager would.
func submitAsUpstream(t *testing.T, namespace, name, scalingGroup string) cluster.Ref {
	return c.Create(t, fmt.Sprintf(`
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  name: %s
  namespace: %s
  annotations: {app.kubernetes.io/managed-by: instance-manager, instancemgr.keikoproj.io/upgrade-scope: %s}
spec: {}
`, name, namespace, scalingGroup))[0].Ref()
}

func TestForbidWaitsAndThenRunsOnlyTheNewest(t *testing.T) {
	s := begin(t)
	group := s.running(t, Group{})
	first := group.Record(t).Resource.Name
	group.Launch(t, 3)
	awaitReason(t, group, "nodes-lt:3 waits for RollingUpgrade "+s.namespace+"/"+first)
	awaitWarning(t, group, "Waiting", first)
	c.PatchStatus(t, group.Ref, "status: {currentMax: 7}")
	s.catchUp(t)
	assert.Len(t, c.Events(t, group.Ref, "Waiting"), 1)

	group.Launch(t, 4)
	awaitReason(t, group, "nodes-lt:4 waits")
	group.Fail(t)
	assert.Equal(t, "nodes-lt:4", group.Await(t, "Running 2/1").Revision)
	group.Has(t, RollingUpgrades, "1/1", "2/1*")
}

func TestReplaceWaitsUntilTheOldOneIsGone(t *testing.T) {
	s := begin(t)
	group := s.running(t, Group{Policy: "Replace"})
	old := group.Record(t).Attempted()
	c.Patch(t, old, "metadata: {finalizers: [example.com/draining, "+finalizer+"]}")
	group.Launch(t, 3)
	awaitWarning(t, group, "Waiting", old.Name)
	group.Is(t, "Pending 2/1")
	group.Has(t, RollingUpgrades, "1/1")
	assert.Equal(t, []string{"example.com/draining", "foregroundDeletion"}, c.Get(t, old).GetFinalizers())

	// Its controller may call it failed while its pods are still ending.
	c.Patch(t, old, "metadata: {finalizers: [foregroundDeletion]}")
	End(t, c, old, false)
	s.catchUp(t)
	group.Is(t, "Pending 2/1")

	group.CollectGarbage(t, RollingUpgrades)
	group.Await(t, "Running 2/1")
}

func TestAResourceThatCameAndWentWhileItsWatchWasBrokenHoldsUpNothing(t *testing.T) {
	s := begin(t)
	resume := s.proxy.HoldWatches("rollingupgrades")
	group := s.running(t, Group{Policy: "replace"})
	old := group.Record(t).Attempted()
	group.Launch(t, 3)
	awaitWarning(t, group, "Waiting", old.Name)
	cluster.Eventually(t, func(t cluster.T) {
		group.CollectGarbage(t, RollingUpgrades)
		require.False(t, c.Exists(t, old))
	})

	s.proxy.ExpireWatches("rollingupgrades")
	resume()
	group.Await(t, "Running 2/1")
}

func TestARestoredGroupWaitsForItsPredecessorsResource(t *testing.T) {
	s := begin(t)
	for name, restored := range map[string]string{"same-name": "same-name", "same-scaling-group": "renamed"} {
		// The cache never sees that resource until the end.
		resume := s.proxy.HoldWatches("rollingupgrades")
		former := s.running(t, Group{Name: name})
		old := former.Record(t).Attempted()
		c.Delete(t, former.Ref)
		group := s.baseline(t, Group{Name: restored, Policy: "replace"})
		scalingGroup := map[string]string{"same-name": "another", "same-scaling-group": ScalingGroup(s.namespace, name)}[name]
		c.PatchStatus(t, group.Ref, "status: {activeScalingGroupName: "+scalingGroup+"}")
		group.Launch(t, 2)
		awaitReason(t, group, "waits for "+old.String())
		s.catchUp(t)
		group.Is(t, "Pending 1/1")
		resume()

		End(t, c, old, true)
		group.Await(t, "Running 1/1")
	}
	assert.Empty(t, s.calls("delete", "rollingupgrades"))
}

func TestAllowRunsBesideEverything(t *testing.T) {
	s := begin(t)
	submitAsUpstream(t, s.namespace, "theirs", ScalingGroup(s.namespace, "nodes"))
	group := s.running(t, Group{Strategy: ByWorkflow, Policy: "ALLOW"})
	group.Launch(t, 3)
	group.Await(t, "Running 2/1")
	group.Has(t, Workflows, "1/1", "2/1*")
	assert.EqualValues(t, 1, s.process.Metrics(t).Sum("crd_upgrade_runs_total", "outcome=Superseded"))
}

func TestUpstreamsResourcesAreAwaitedAndNeverTouched(t *testing.T) {
	s := begin(t)
	group := s.baseline(t, Group{Strategy: ByWorkflow, Policy: "replace"})
	scalingGroup := ScalingGroup(s.namespace, "nodes")
	submitAsUpstream(t, s.namespace, "another-groups", "another")

	// The cache of Workflows knows of neither.
	resume := s.proxy.HoldWatches("workflows")
	here, there := submitAsUpstream(t, s.namespace, "here", scalingGroup), submitAsUpstream(t, "shared", s.namespace, scalingGroup)
	c.PatchStatus(t, group.Ref, "status: {strategyResourceNamespace: shared}")
	group.Launch(t, 2)
	awaitWarning(t, group, "Waiting", here.String()+" (submitted by instance-manager) and "+there.String())
	group.Is(t, "Pending 1/1")
	resume()

	End(t, c, here, true)
	awaitReason(t, group, "waits for "+there.String())
	group.Has(t, Workflows)
	End(t, c, there, false)
	group.Await(t, "Running 1/1")
	assert.Empty(t, s.calls("delete", "workflows"))
	assert.Empty(t, s.calls("patch", "workflows"))
}

func TestANamespaceOfUpstreamsThatCannotBeSeenIsNotTakenForEmpty(t *testing.T) {
	s := begin(t)
	group := s.baseline(t, Group{})
	c.PatchStatus(t, group.Ref, "status: {strategyResourceNamespace: default}")
	group.Launch(t, 2)
	awaitWarning(t, group, "Invalid", "namespace default")
	group.Has(t, RollingUpgrades)
}
