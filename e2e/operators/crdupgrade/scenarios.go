package crdupgrade

import (
	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/suite"
)

var scenarios = []suite.Scenario{
	{Name: "retry, succeed and hand back", Values: "historyLimit: 1", Compared: []cluster.Kind{Groups, RollingUpgrades}, Steps: retryAndHandBack},
	{Name: "replace, then cancel", Compared: []cluster.Kind{Groups, Workflows}, Steps: replaceAndCancel},
	{Name: "trigger waits, then is recreated", Compared: []cluster.Kind{Triggers, Jobs}, Steps: waitAndRecreate},
}

// stateOf returns assertions on an owner's record and on its resources of one kind.
func stateOf(owner Owner, kind cluster.Kind) func(state string, resources ...string) func(cluster.T) {
	return func(state string, resources ...string) func(cluster.T) {
		return func(t cluster.T) {
			owner.CollectGarbage(t, kind)
			owner.Is(t, state)
			owner.Has(t, kind, resources...)
		}
	}
}

func retryAndHandBack(_ cluster.T, c *cluster.Cluster, namespace string) []suite.Step {
	group := Owner{Groups.Ref(namespace, "nodes"), c}
	is := stateOf(group, RollingUpgrades)
	return []suite.Step{
		{Name: "hand over", Do: func(t cluster.T) { Group{}.Create(t, c, namespace) }, Settled: is("Baseline 0/0")},
		{Name: "new version", Do: func(t cluster.T) { group.Launch(t, 2) }, Settled: is("Running 1/1", "1/1*")},
		{Name: "the attempt fails", Do: group.Fail, Settled: is("Running 1/2", "1/1", "1/2*")},
		{Name: "the retry succeeds", Do: group.Succeed, Settled: is("Succeeded 1/2", "1/2")},
		{Name: "run request", Blind: true, Do: func(t cluster.T) { group.Annotate(t, "fleetops.dev/run-request", "again") }, Settled: is("Running 2/1", "1/2", "2/1*")},
		{Name: "hand back mid-run", Do: func(t cluster.T) { group.Annotate(t, "fleetops.dev/crd-upgrade", "") }, Settled: func(t cluster.T) {
			require.NotContains(t, c.Get(t, group.Ref).GetAnnotations(), recordKey)
			group.Has(t, RollingUpgrades, "1/2", "2/1")
		}},
	}
}

func replaceAndCancel(_ cluster.T, c *cluster.Cluster, namespace string) []suite.Step {
	group := Owner{Groups.Ref(namespace, "nodes"), c}
	is := stateOf(group, Workflows)
	return []suite.Step{
		{Name: "hand over", Do: func(t cluster.T) { Group{Strategy: ByWorkflow, Policy: "replace"}.Create(t, c, namespace) }, Settled: is("Baseline 0/0")},
		{Name: "new version", Do: func(t cluster.T) { group.Launch(t, 2) }, Settled: is("Running 1/1", "1/1*")},
		{Name: "newer version", Do: func(t cluster.T) { group.Launch(t, 3) }, Settled: is("Running 2/1", "2/1*")},
		{Name: "the attempt is deleted", Do: func(t cluster.T) { c.Delete(t, group.Record(t).Attempted()) }, Settled: is("Cancelled 2/1")},
		{Name: "lower version", Blind: true, Do: func(t cluster.T) { group.Launch(t, 2) }, Settled: is("Cancelled 2/1")},
	}
}

func waitAndRecreate(_ cluster.T, c *cluster.Cluster, namespace string) []suite.Step {
	trigger := Owner{Triggers.Ref(namespace, "rotate"), c}
	is := stateOf(trigger, Jobs)
	return []suite.Step{
		{Name: "create", Do: func(t cluster.T) { Trigger{}.Create(t, c, namespace) }, Settled: is("Baseline 0/0")},
		{Name: "new image", Do: func(t cluster.T) { trigger.Publish(t, "b") }, Settled: is("Running 1/1", "1/1*")},
		{Name: "the first image again", Do: func(t cluster.T) { trigger.Publish(t, "a") }, Settled: func(t cluster.T) {
			require.Contains(t, trigger.Is(t, "Running 1/1").Reason, "revision a waits for Job")
		}},
		{Name: "the Job completes", Blind: true, Do: trigger.Succeed, Settled: is("Running 2/1", "1/1", "2/1*")},
		{Name: "delete and recreate mid-run", Settled: is("Baseline 0/0", "1/1", "2/1"), Do: func(t cluster.T) {
			c.Delete(t, trigger.Ref)
			c.Create(t, Trigger{}.YAML(namespace))
		}},
	}
}
