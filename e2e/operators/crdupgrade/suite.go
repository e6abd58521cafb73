// Package crdupgrade drives crd-upgrade from outside, playing instance-manager
// and the controllers of the resources that it submits.
package crdupgrade

import (
	"slices"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/suite"
)

const operator = "crd-upgrade"

// Suite describes crd-upgrade.
var Suite = suite.Suite{
	Operator: operator,
	CRDs:     []cluster.CRD{cluster.InstanceGroups, cluster.RollingUpgrades, cluster.Workflows},
	Values: `
retryDelay: 100ms
allowedTargets: [configmaps]
allowedKinds: [rollingupgrades.upgrademgr.keikoproj.io, workflows.argoproj.io, jobs.batch]
`,
	Demo: demo,
	Try: []string{
		"kubectl get upgradetriggers,jobs -n node-images",
		"kubectl patch configmap node-image -n node-images -p '{\"data\":{\"image\":\"node-2026.05\"}}'",
		"kubectl annotate instancegroup web -n node-groups --overwrite fleetops.dev/run-request=again",
		"kubectl get rollingupgrades -n node-groups",
		"kubectl patch upgraderollout software -n sites --type merge -p '{\"spec\":{\"revision\":\"v3\"}}'",
		"crd-upgrade rollout status software -n sites",
	},
	Scenarios: slices.Concat(scenarios, rolloutScenarios),
	Fleet:     fleet,
	Offline:   &suite.Offline{Command: "render", Manifests: manifests},
}

func demo(t cluster.T, c *cluster.Cluster, say suite.Say) {
	for _, example := range []string{"rollingupgrade.yaml", "workflow.yaml", "job.yaml"} {
		for _, object := range cluster.Parse(t, cluster.ReadFile(t, cluster.Path("operators", operator, "examples", example))) {
			if object.GetKind() == Triggers.Kind {
				awaitRight(t, c, object.GetNamespace(), "rotator", "create jobs.batch", true)
			}
			c.CreateObject(t, object)
		}
	}
	web, gpu := Owner{Groups.Ref("node-groups", "web"), c}, Owner{Groups.Ref("node-groups", "gpu"), c}
	trigger := Owner{Triggers.Ref("node-images", "rotate-nodes"), c}
	say("Applied %s, %s and %s.", web.Ref, gpu.Ref, trigger.Ref)
	show := func(owner Owner, state string) {
		record := owner.Await(t, state)
		if record.Resource.Name == "" {
			say("  %s: %s at %s, nothing submitted", owner.Name, record.Phase, record.Revision)
			return
		}
		require.True(t, c.Exists(t, record.Attempted()))
		say("  %s: %s, attempt %d, %s", owner.Name, record.Phase, record.Attempt, record.Attempted())
	}
	for _, owner := range []Owner{web, gpu, trigger} {
		show(owner, "Baseline 0/0")
	}

	say("Each gets a new revision:")
	web.Launch(t, 5)
	gpu.Launch(t, 3)
	c.Patch(t, cluster.ConfigMaps.Ref("node-images", "node-image"), "data: {image: node-2026.04}")
	for _, owner := range []Owner{web, gpu, trigger} {
		show(owner, "Running 1/1")
	}

	say("The RollingUpgrade fails once:")
	web.Fail(t)
	show(web, "Running 1/2")

	say("Then all three end well:")
	for _, owner := range []Owner{web, gpu, trigger} {
		owner.Succeed(t)
	}
	show(web, "Succeeded 1/2")
	show(gpu, "Succeeded 1/1")
	show(trigger, "Succeeded 1/1")
	for _, group := range []Owner{web, gpu} {
		c.PatchStatus(t, group.Ref, "status: {currentState: Ready}")
	}
	demoRollout(t, c, say)
}
