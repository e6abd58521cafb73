package rollouts

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators/crdupgrade"
)

func TestARolloutReportsItsWayToTheEnd(t *testing.T) {
	f := begin(t)
	f.sites("canary", "a", "b", "c", "current")
	c.Patch(t, f.site("current"), "data: {running: v2}")
	r := f.rollout(crdupgrade.PatchSites, "stages: [{name: canary, selector: {matchLabels: {ring: canary}}, soak: 1s}, {name: rest, maxParallel: 50%, approval: true}]")
	r.Await(t, "Running 1/5", "canary")
	r.Report(t, "v2", "canary")
	r.Await(t, "Approval 2/5")

	cluster.AwaitSilence(t, quietTime, f.proxy.Calls)
	calls := len(f.proxy.Calls())
	c.Patch(t, f.site("a"), "data: {heartbeat: now}")
	cluster.Throughout(t, quietTime, func(t cluster.T) { require.Len(t, f.proxy.Calls(), calls, "requests while it waits") })

	assert.Equal(t, 2, f.command("approve", "fleet", "rest", "--revision=v3").ExitCode)
	f.command("approve", "fleet", "rest").Must(t)
	r.Await(t, "Running 2/5", "a", "b")
	r.Report(t, "broken", "a")
	r.Await(t, "TooManyFailures 2/5", "b")
	halted := f.command("status", "fleet", "--watch")
	assert.Equal(t, 1, halted.ExitCode)
	assert.Contains(t, halted.Stdout, "[#######xxxxxxx>>>>>>>.........]  1/4, 1 running, 1 failed")
	assert.Contains(t, c.AwaitEvent(t, r.Ref, "TargetFailed").Note, "/a: failedWhen holds")
	metrics := f.process.Metrics(t)
	assert.Equal(t, []float64{1}, metrics.Values("crd_upgrade_rollout_phase", "phase=Halted"))
	assert.Equal(t, []float64{1}, metrics.Values("crd_upgrade_rollout_targets", "stage=rest", "state=failed"))

	r.Report(t, "v2", "a", "b")
	f.command("retry", "fleet").Must(t)
	r.Await(t, "Running 4/5", "c")
	r.Report(t, "v2", "c")
	f.command("status", "fleet", "--watch").Must(t)
	c.Kubectl(t, "", "wait", "-n", f.namespace, "upgraderollout/fleet", "--for=condition=Ready").Must(t)
	for _, reason := range []string{"StageStarted", "StageEnded", "Approval", "Halted", "Succeeded"} {
		c.AwaitEvent(t, r.Ref, reason)
	}
	assert.Empty(t, c.Get(t, f.site("current")).GetAnnotations())
}

func TestARestoreRepeatsNothingAndForgetsNoFailure(t *testing.T) {
	f := begin(t)
	f.sites("canary", "a", "b", "c")
	r := f.rollout(crdupgrade.PatchSites, canaryFirst)
	r.Await(t, "Running 0/4", "canary")
	r.Report(t, "v2", "canary")
	r.Await(t, "Running 1/4", "a", "b")
	r.Report(t, "broken", "a")
	r.Await(t, "TooManyFailures 1/4", "b")

	f.process.Kill()
	for _, object := range append(c.List(t, cluster.ConfigMaps, f.namespace), c.Get(t, r.Ref)) {
		c.Delete(t, object.Ref())
		object.SetUID("")
		object.SetResourceVersion("")
		delete(object.Object, "status")
		c.CreateObject(t, object)
	}
	f.proxy.Reset()
	f.start()
	r.Await(t, "TooManyFailures 1/4", "b")
	assert.Empty(t, f.writesTo("configmaps"))
}

func TestAStaleCacheStartsNoMoreThanMaxParallel(t *testing.T) {
	f := begin(t)
	f.sites("a", "b", "c")
	r := f.rollout(crdupgrade.PatchSites, "suspend: true")
	r.Await(t, "Suspended 0/3")
	// A second process that believes it leads too, and that sees no write to a site.
	stale := &fixture{t: t, namespace: f.namespace, proxy: c.NewProxy(t)}
	stale.start()
	cluster.Eventually(t, func(t cluster.T) { require.Positive(t, stale.proxy.Watches()["configmaps"].Open) })
	defer stale.proxy.HoldWatches("configmaps")()

	c.Patch(t, r.Ref, "spec: {suspend: false}")
	for done, name := range []string{"a", "b", "c"} {
		cluster.Eventually(t, func(t cluster.T) { require.Equal(t, "v2", c.Get(t, f.site(name)).Field(".data.wanted")) })
		cluster.Throughout(t, quietTime, func(t cluster.T) {
			patched := 0
			for _, site := range c.List(t, cluster.ConfigMaps, f.namespace) {
				if site.Field(".data.wanted") == "v2" {
					patched++
				}
			}
			require.Equal(t, done+1, patched)
		})
		r.Report(t, "v2", name)
	}
}

func TestRunsEndByATimeoutAnUndoARefusalOrADeletion(t *testing.T) {
	f := begin(t)
	f.sites("deleted", "frozen", "undone")
	c.Patch(t, f.site("frozen"), "immutable: true")
	r := f.rollout(crdupgrade.PatchSites, "maxFailures: 2")
	r.Await(t, "Running 0/3", "deleted")
	c.Delete(t, f.site("deleted"))
	r.Await(t, "Running 0/2", "undone")
	c.Patch(t, r.Ref, "spec: {timeout: 1s}")
	c.Create(t, crdupgrade.Sites(f.namespace, "waiting"))
	r.Await(t, "Running 0/3", "undone")
	c.Patch(t, f.site("undone"), "data: {wanted: v1}")

	causes := r.Await(t, "TooManyFailures 0/3").Field(".status.failed[*].cause")
	assert.Regexp(t, "refuses the patch.*immutable.*was undone: data.wanted.*has not ended within 1s", causes)
}

func TestATargetWithARunFromAnotherRolloutWaits(t *testing.T) {
	f := begin(t)
	f.sites("a")
	first := f.rollout(crdupgrade.PatchSites)
	first.Await(t, "Running 0/1", "a")
	second := crdupgrade.Rollout{Cluster: c, Ref: c.Create(t, crdupgrade.RolloutYAML(t, f.namespace, "second", crdupgrade.PatchSites,
		"{patch: 'data: {extra: {{ .Revision }} }', doneWhen: has(target.data.extra)}"))[0].Ref()}
	second.Await(t, "TargetsNotReady 0/1")
	first.Report(t, "v2", "a")
	second.Await(t, "Succeeded 1/1")

	c.Delete(t, first.Ref)
	assert.Len(t, f.writesTo("configmaps"), 4)
	assert.Contains(t, c.Get(t, f.site("a")).GetAnnotations(), first.RecordKey())
}

func TestAFaultIsNamedByTheStatusAndByPlanAndNothingStarts(t *testing.T) {
	f := begin(t)
	f.sites("a")
	faults := map[string]string{
		"doneWhen: 'target.data.running =='":                                                "spec.doneWhen: line 1",
		"windows: [{kind: Allow, schedule: nightly, duration: 1h}]":                         "spec.windows[0].schedule",
		"windows: [{kind: Deny, schedule: 0 0 * * *, duration: 1h, timeZone: Mars/Arabia}]": "spec.windows[0].timeZone",
		"patch: 'data: {{ .Revision'":                                                       "spec.patch: template line 1",
		"patch: 'metadata: {finalizers: [a]}'":                                              "cannot change metadata.finalizers",
		"stages: [{name: a, selector: {matchLabels: {a: b c}}}]":                            "spec.stages[0].selector",
		"targets: {apiVersion: v1, kind: Secret}":                                           "never targets",
		"targets: {apiVersion: v1, kind: Service}":                                          "services is not in --allowed-targets",
		"targets: {apiVersion: v1, kind: Nothing}":                                          "does not serve kind Nothing",
	}
	for spec, want := range faults {
		r := f.rollout(crdupgrade.PatchSites, spec)
		stalled := c.Await(t, r.Ref, `.status.conditions[?(@.type=="Stalled")].status`, "True")
		assert.Contains(t, stalled.Field(".status.message"), want)
		plan := f.command("plan", "fleet", "--allowed-targets=configmaps")
		assert.Equal(t, 1, plan.ExitCode, spec)
		assert.Contains(t, plan.Stderr, want)
		c.Delete(t, r.Ref)
	}
	assert.Empty(t, f.writesTo("configmaps"))
}

func TestTheAccountIsReviewedBeforeAnyReportAndBeforeEachStart(t *testing.T) {
	f := begin(t)
	c.Create(t, crdupgrade.Sites(f.namespace, "hidden", "second"))
	r := f.rollout(crdupgrade.PatchSites)
	status := r.Await(t, "Invalid").Field(".status")
	assert.Contains(t, status, "runner may not patch configmaps")
	assert.NotContains(t, status, "hidden")

	f.allow("patch configmaps")
	r.Await(t, "Running 0/2", "hidden")
	c.Kubectl(t, "", "delete", "rolebindings", "--all", "-n", f.namespace).Must(t)
	cluster.Eventually(t, func(t cluster.T) {
		require.Equal(t, 1, c.Kubectl(t, "", "auth", "can-i", "patch", "configmaps", "-n", f.namespace, "--as=system:serviceaccount:"+f.namespace+":runner").ExitCode)
	})
	r.Report(t, "v2", "hidden")
	r.Await(t, "Invalid 1/2")
	assert.Equal(t, "v1", c.Get(t, f.site("second")).Field(".data.wanted"))
}

func TestANamespaceSelectorFollowsTheNamespacesLabels(t *testing.T) {
	east, west := c.Namespace(t), c.Namespace(t)
	f := begin(t, "--watch-namespace="+east+","+west)
	crdupgrade.Allow(t, c, "Cluster", f.namespace, "patch configmaps")
	c.Create(t, crdupgrade.Sites(f.namespace, "home")+crdupgrade.Sites(east, "a")+crdupgrade.Sites(west, "a"))
	c.Kubectl(t, "", "label", "namespace", east, "fleet="+f.namespace).Must(t)
	r := f.rollout(crdupgrade.PatchSites, "stages: [{name: all, maxParallel: 3}]",
		"targets: {apiVersion: v1, kind: ConfigMap, namespaceSelector: {matchLabels: {fleet: "+f.namespace+"}}}")
	r.Await(t, "Running 0/1", east+"/a")
	c.Kubectl(t, "", "label", "namespace", west, "fleet="+f.namespace).Must(t)
	r.Await(t, "Running 0/2", east+"/a", west+"/a")
	assert.Contains(t, f.command("plan", "fleet").Must(t), west+"/a: running")
}

func TestAClusterScopedTargetIsJudgedOnlyByAStatusThatHasSeenThePatch(t *testing.T) {
	f := begin(t)
	crdupgrade.Allow(t, c, "Cluster", f.namespace, "patch regions.example.com")
	region := c.Create(t, "{apiVersion: example.com/v1, kind: Region, metadata: {name: north}, spec: {image: a}, status: {observedGeneration: 1, state: Failed}}")[0].Ref()
	r := f.rollout(`{serviceAccountName: runner, targets: {apiVersion: example.com/v1, kind: Region}, revision: b, patch: "spec: {image: {{ .Revision }} }",
doneWhen: target.status.state == 'Done', failedWhen: target.status.state == 'Failed'}`)
	c.Await(t, region, ".spec.image", "b")
	assert.Len(t, f.writesTo("regions"), 1)
	c.PatchStatus(t, region, "status: {observedGeneration: 2, state: Done}")
	r.Await(t, "Succeeded 1/1")
}

func TestNothingStartsOutsideAWindowUnlessItIsNightAtTheSite(t *testing.T) {
	f := begin(t)
	f.sites("a", "b")
	opens := time.Now().UTC().Add(11 * time.Hour).Truncate(time.Hour)
	r := f.rollout(crdupgrade.PatchSites, fmt.Sprintf("windows: [{kind: Allow, schedule: 0 %d * * *, duration: 4h}]", opens.Hour()))
	assert.Equal(t, opens.Format("2006-01-02T15:04:05.000000Z"), r.Await(t, "Window 0/2").Field(".status.waitingUntil"))
	assert.Contains(t, f.command("plan", "fleet").Must(t), "/a: earliest start "+opens.Format(time.RFC3339)+"\n      data:\n        wanted: v2\n")
	c.Patch(t, f.site("b"), "metadata: {annotations: {fleetops.dev/time-zone: Etc/GMT-12}}")
	r.Await(t, "Running 0/2", "b")
}

func TestADryRunLogsTheFirstPatchAndWritesNothing(t *testing.T) {
	f := begin(t, "--dry-run")
	f.sites("a", "b")
	f.rollout(crdupgrade.PatchSites)
	cluster.Eventually(t, func(t cluster.T) { require.Regexp(t, "would patch.*configmaps", f.process.Log()) })
	cluster.AwaitSilence(t, quietTime, f.proxy.Calls)
	assert.Empty(t, f.proxy.Writes())
}

func TestTheChartGrantsOnlyWhatTargetsNeed(t *testing.T) {
	t.Parallel()
	assert.True(t, release.Can(t, "patch", "regions.example.com"))
	assert.False(t, release.Can(t, "delete", "regions.example.com"))
	assert.False(t, release.Can(t, "patch", "upgraderollouts.fleetops.dev"))
	for _, never := range []string{"secrets", "roles.rbac.authorization.k8s.io"} {
		assert.Contains(t, c.Helm(t, "", "template", cluster.Path("charts", operator), "--set", "allowedTargets={"+never+"}").Stderr, "allowedTargets")
	}
}
