package crdupgrade

import (
	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/suite"
)

var rolloutScenarios = []suite.Scenario{
	{Name: "rollout patches, halts and is retried", Compared: []cluster.Kind{Rollouts, cluster.ConfigMaps}, Steps: patchHaltAndRetry},
	{Name: "rollout submits", Compared: []cluster.Kind{Rollouts, cluster.ConfigMaps, Jobs}, Steps: submitInTurn},
}

func patchHaltAndRetry(_ cluster.T, c *cluster.Cluster, namespace string) []suite.Step {
	r := Rollout{Rollouts.Ref(namespace, "fleet"), c}
	// Both the places and the sites that were really patched must match, so one start too many fails the step.
	is := func(state string, patched int, running ...string) func(cluster.T) {
		return func(t cluster.T) {
			r.Is(t, state, running...)
			var got int
			for _, site := range c.List(t, cluster.ConfigMaps, namespace) {
				if site.Field(".data.wanted") == "v2" {
					got++
				}
			}
			require.Equal(t, patched, got, "patched sites")
		}
	}
	return []suite.Step{
		{Name: "create", Settled: is("Running 0/3", 1, "canary"), Do: func(t cluster.T) {
			Allow(t, c, "", namespace, "patch configmaps")
			c.Create(t, Sites(namespace, "canary", "a", "b"))
			CreateRollout(t, c, namespace, PatchSites, "stages: [{name: canary, selector: {matchLabels: {ring: canary}}}, {name: rest}]")
		}},
		{Name: "the canary succeeds", Do: func(t cluster.T) { r.Report(t, "v2", "canary") }, Settled: is("Running 1/3", 2, "a")},
		{Name: "a site fails", Do: func(t cluster.T) { r.Report(t, "broken", "a") }, Settled: is("TooManyFailures 1/3", 2)},
		{Name: "retry", Settled: is("Running 2/3", 3, "b"), Do: func(t cluster.T) {
			r.Report(t, "v2", "a")
			c.Patch(t, r.Ref, "metadata: {annotations: {fleetops.dev/run-request: again}}")
		}},
		{Name: "the last site succeeds", Do: func(t cluster.T) { r.Report(t, "v2", "b") }, Settled: is("Succeeded 3/3", 3)},
	}
}

func submitInTurn(_ cluster.T, c *cluster.Cluster, namespace string) []suite.Step {
	r := Rollout{Rollouts.Ref(namespace, "fleet"), c}
	is := func(state string, jobs int, site, attempt string) func(cluster.T) {
		return func(t cluster.T) {
			r.Is(t, state, site)
			r.Attempting(t, site, attempt)
			require.Len(t, c.List(t, Jobs, namespace), jobs)
		}
	}
	return []suite.Step{
		{Name: "create", Settled: is("Running 0/2", 1, "a", "1/1"), Do: func(t cluster.T) {
			Allow(t, c, "", namespace, "patch configmaps", "create jobs.batch")
			c.Create(t, Sites(namespace, "a", "b"))
			CreateRollout(t, c, namespace, SubmitForSites)
		}},
		{Name: "the Job completes", Do: func(t cluster.T) { r.EndJob(t, "a", "1/1", true) }, Settled: is("Running 1/2", 2, "b", "1/1")},
		{Name: "the last Job completes", Do: func(t cluster.T) { r.EndJob(t, "b", "1/1", true) }, Settled: func(t cluster.T) {
			r.Is(t, "Succeeded 2/2")
			require.Empty(t, append(r.Held(t, "a"), r.Held(t, "b")...))
		}},
	}
}
