package rollouts

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators/crdupgrade"
)

const join = "fleetops.dev/rollout"

func awaitReason(t *testing.T, owner crdupgrade.Owner, text string) {
	t.Helper()
	cluster.Eventually(t, func(t cluster.T) { require.Contains(t, owner.Record(t).Reason, text) })
}

func TestGroupsThatJoinRunInWaves(t *testing.T) {
	f := begin(t)
	f.allow("patch instancegroups.instancemgr.keikoproj.io")
	r := f.rollout(crdupgrade.PaceGroups, canaryFirst, "suspend: true")
	canary, web := crdupgrade.Group{Name: "pilot", MaxRetries: "0"}.Create(t, c, f.namespace), crdupgrade.Group{Name: "a"}.Create(t, c, f.namespace)
	c.Patch(t, canary.Ref, "metadata: {labels: {ring: canary}}")
	for _, group := range []crdupgrade.Owner{web, canary} {
		group.Annotate(t, join, "fleet")
		group.Await(t, "Baseline 0/0")
	}
	r.Await(t, "NothingDue 2/2")
	web.Launch(t, 2)
	canary.Launch(t, 2)
	r.Await(t, "Suspended 0/2")
	c.Patch(t, r.Ref, "spec: {suspend: false}")

	canary.Await(t, "Running 1/1")
	assert.Contains(t, web.Is(t, "Baseline 0/0").Reason, "has not let it start yet")
	canary.Fail(t)
	r.Await(t, "TooManyFailures 0/2")
	f.command("retry", "fleet").Must(t)
	canary.Await(t, "Running 2/1")
	web.Is(t, "Baseline 0/0")
	canary.Succeed(t)
	web.Await(t, "Running 1/1")
	web.Succeed(t)
	assert.Equal(t, "1", r.Await(t, "Succeeded 2/2").Field(".status.revision"))

	web.Annotate(t, "fleetops.dev/run-request", "again")
	assert.Equal(t, "2", r.Await(t, "Running 1/2", "a").Field(".status.revision"))
	web.Await(t, "Running 2/1")
}

func TestATriggerSaysWhyItsRolloutWillNotLetItStart(t *testing.T) {
	f := begin(t)
	trigger := crdupgrade.Trigger{}.Create(t, c, f.namespace)
	trigger.Annotate(t, join, f.namespace+"/fleet")
	trigger.Await(t, "Baseline 0/0")
	trigger.Publish(t, "b")
	awaitReason(t, trigger, "is missing")
	c.AwaitEvent(t, trigger.Ref, "NoRollout")

	f.allow("patch upgradetriggers.fleetops.dev")
	r := f.rollout(crdupgrade.PaceGroups, "timeout: soon", "targets: {apiVersion: fleetops.dev/v1alpha1, kind: UpgradeTrigger, selector: {matchLabels: {team: shop}}}")
	awaitReason(t, trigger, "is invalid")
	c.Patch(t, r.Ref, "spec: {timeout: null}")
	awaitReason(t, trigger, "does not select it")
	trigger.Is(t, "Baseline 0/0")

	c.Patch(t, trigger.Ref, "metadata: {labels: {team: shop}}")
	trigger.Await(t, "Running 1/1")
	c.Delete(t, trigger.Record(t).Attempted())
	r.Await(t, "TooManyFailures 0/1")
	f.command("retry", "fleet").Must(t)
	trigger.Await(t, "Running 2/1")
	trigger.Succeed(t)
	r.Await(t, "Succeeded 1/1")
}
