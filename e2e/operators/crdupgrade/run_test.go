package crdupgrade

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/suite"
)

func TestSamplesStartNothingUntilANewVersion(t *testing.T) {
	t.Parallel()
	s := &fixture{namespace: c.Namespace(t), proxy: c.NewProxy(t), args: []string{"--allowed-namespaces=instance-manager"}}
	c.EnsureNamespace(t, "instance-manager")
	var handedOver, withheld []Owner
	for _, file := range cluster.Samples(t, operator) {
		for _, object := range cluster.Parse(t, cluster.ReadFile(t, file)) {
			if object.GetKind() != Groups.Kind {
				continue
			}
			object.SetNamespace(s.namespace)
			if owner := (Owner{c.CreateObject(t, object).Ref(), c}); object.GetAnnotations()[mode] == "" {
				withheld = append(withheld, owner)
			} else {
				handedOver = append(handedOver, owner)
			}
		}
	}
	require.GreaterOrEqual(t, len(handedOver), 2)
	submitted := func() int { return len(s.calls("create", "rollingupgrades")) + len(s.calls("create", "workflows")) }

	s.start(t)
	for _, owner := range handedOver {
		owner.Await(t, "Baseline 0/0")
	}
	s.catchUp(t)
	require.Zero(t, submitted())

	for _, owner := range append(withheld, handedOver...) {
		if name := c.Get(t, owner.Ref).Field(".status.activeLaunchConfigurationName"); name != "" {
			c.PatchStatus(t, owner.Ref, "status: {currentState: Locked, activeLaunchConfigurationName: "+name+"1}")
		} else {
			owner.Launch(t, 100)
		}
	}
	for _, owner := range handedOver {
		owner.Await(t, "Running 1/1")
		owner.Succeed(t)
		owner.Await(t, "Succeeded 1/1")
	}
	s.catchUp(t)
	assert.Equal(t, len(handedOver), submitted())
	for _, owner := range withheld {
		assert.NotContains(t, c.Get(t, owner.Ref).GetAnnotations(), recordKey)
	}
}

func TestWritesComeInOrderAndNothingElseIsAsked(t *testing.T) {
	s := begin(t)
	group := s.running(t, Group{})
	group.Succeed(t)
	awaitResources(t, group, RollingUpgrades, "1/1")
	s.catchUp(t)
	s.proxy.Reset()

	group.Launch(t, 3)
	record := group.Await(t, "Running 2/1")
	resource := c.Get(t, record.Attempted())
	group.Succeed(t)
	awaitResources(t, group, RollingUpgrades, "1/1", "2/1")

	var calls []string
	for _, call := range s.proxy.Calls() {
		if call.IsEvent() {
			continue
		}
		text := call.Verb + " " + call.Resource
		if _, after, found := strings.Cut(string(call.Body), `\"phase\":\"`); found {
			text += " " + after[:strings.Index(after, `\`)]
			assert.Contains(t, string(call.Body), `"resourceVersion"`)
			assert.Contains(t, string(call.Body), record.Resource.Name)
		}
		calls = append(calls, text)
	}
	assert.Equal(t, []string{
		"patch instancegroups Pending", "create rollingupgrades", "patch instancegroups Running", "patch instancegroups Succeeded", "patch rollingupgrades",
	}, calls)

	assert.Regexp(t, `^nodes-[0-9a-f]{8}-lt-3$`, resource.GetName())
	assert.Equal(t, record.Resource.UID, string(resource.GetUID()))
	assert.Equal(t, record.OwnerUID, resource.GetLabels()["fleetops.dev/owner-uid"])
	assert.Equal(t, ScalingGroup(s.namespace, "nodes"), resource.Field(".spec.asgName"))
	assert.Empty(t, resource.GetOwnerReferences())
	for _, phase := range []string{"Baseline", "Pending", "Running", "Succeeded"} {
		c.AwaitEvent(t, group.Ref, phase)
	}
}

func TestPausedOrUnlockedSubmitsNothingButStillFollows(t *testing.T) {
	s := begin(t)
	group := s.running(t, Group{Policy: "allow"})
	group.Annotate(t, mode, "paused")
	group.Launch(t, 3)
	awaitReason(t, group, "paused")
	group.Succeed(t)
	group.Await(t, "Succeeded 1/1")

	group.Annotate(t, lock, "")
	group.Annotate(t, mode, "enabled")
	awaitReason(t, group, "not locked")
	awaitWarning(t, group, "Unlocked", lock)
	assert.Contains(t, c.Command(t, operator, "list", "-n", s.namespace).Must(t), "Unlocked: instance-manager runs")
	awaitResources(t, group, RollingUpgrades, "1/1")

	group.Annotate(t, lock, "True")
	assert.Equal(t, "nodes-lt:3", group.Await(t, "Running 2/1").Revision)
}

func TestALockedBaselineIsHeldUntilRequested(t *testing.T) {
	s := begin(t)
	group := Group{State: "Locked", Withheld: true}.Create(t, c, s.namespace)
	// As if restored from a backup, with the record and the token of its former self.
	group.Annotate(t, request, "old")
	group.HandOver(t, `{"ownerUID":"former","revision":"nodes-lt:0","run":4,"attempt":1,"phase":"Pending"}`)
	group.Await(t, "Baseline 0/0")
	awaitWarning(t, group, "Held", request)
	group.Has(t, RollingUpgrades)

	group.Annotate(t, request, "new")
	assert.Equal(t, "nodes-lt:1", group.Await(t, "Running 1/1").Revision)
}

func TestThreeRetriesGiveFourAttempts(t *testing.T) {
	s := begin(t)
	group := s.running(t, Group{Strategy: ByWorkflow})
	for attempt := 1; attempt <= 4; attempt++ {
		group.Await(t, "Running 1/"+strconv.Itoa(attempt))
		group.Fail(t)
	}
	group.Await(t, "Failed 1/4")
	awaitWarning(t, group, "Failed", "no retries are left")
	awaitResources(t, group, Workflows, "1/2", "1/3", "1/4")
	assert.Len(t, s.calls("create", "workflows"), 4)
	assert.Contains(t, string(s.calls("delete", "workflows")[0].Body), `"preconditions":{"uid":"`)

	metrics := s.process.Metrics(t)
	assert.EqualValues(t, 4, metrics.Sum("crd_upgrade_attempts_total"))
	assert.EqualValues(t, 1, metrics.Sum("crd_upgrade_runs_total", "kind=InstanceGroup", "outcome=Failed"))
	assert.EqualValues(t, 1, metrics.Sum("crd_upgrade_runs_total"))
	assert.EqualValues(t, 1, metrics.Sum("crd_upgrade_run_duration_seconds"))
	assert.Equal(t, []float64{1}, metrics.Values("crd_upgrade_owner_phase", "owner=nodes", "phase=Failed"))

	c.Delete(t, group.Ref)
	cluster.Eventually(t, func(t cluster.T) { require.Empty(t, s.process.Metrics(t).Values("crd_upgrade_owner_phase")) })
}

func TestTheWaitSurvivesARestart(t *testing.T) {
	s := begin(t, "--retry-delay=3s")
	group := s.running(t, Group{})
	failed := time.Now()
	group.Fail(t)
	c.AwaitEvent(t, group.Ref, "Retrying")
	s.process.Kill()
	s.start(t)
	group.Await(t, "Running 1/2")
	assert.GreaterOrEqual(t, s.calls("create", "rollingupgrades")[1].At.Sub(failed), 3*time.Second)
}

func TestAnAttemptKeepsTheRuleThatItBeganWith(t *testing.T) {
	s := begin(t)
	group := s.running(t, Group{})
	c.Patch(t, group.Ref, fmt.Sprintf(`spec: {strategy: {crd: {crdName: workflows, statusJSONPath: .status.phase, statusSuccessString: error, statusFailureString: completed, spec: %q}}}`, ByWorkflow.Template))
	s.restart(t)
	group.Succeed(t)
	group.Await(t, "Succeeded 1/1")
	group.Has(t, Workflows)
}

func TestADeletedAttemptIsNotSubmittedAgain(t *testing.T) {
	s := begin(t)
	deleted, finished, vanished := s.running(t, Group{Name: "deleted"}), s.running(t, Group{Name: "finished"}), s.running(t, Group{Name: "vanished"})
	s.process.Kill()
	finished.Succeed(t)
	c.Patch(t, vanished.Record(t).Attempted(), "metadata: {finalizers: null}")
	for _, group := range []Owner{deleted, finished, vanished} {
		c.Delete(t, group.Record(t).Attempted())
	}
	s.restart(t)
	deleted.Await(t, "Cancelled 1/1")
	vanished.Await(t, "Cancelled 1/1")
	finished.Await(t, "Succeeded 1/1")
	s.catchUp(t)
	assert.Empty(t, c.List(t, RollingUpgrades, s.namespace))
	assert.Empty(t, s.calls("create", "rollingupgrades"))
}

func TestAGroupThatStaysLockedIsWokenAndReported(t *testing.T) {
	s := begin(t)
	group := Group{State: "Locked", Withheld: true}.Create(t, c, s.namespace)
	// It was woken once by the first release, which then gave up.
	group.HandOver(t, fmt.Sprintf(`{"ownerUID":%q,"revision":"nodes-lt:1","run":1,"attempt":1,"phase":"Succeeded","touched":true,"endedAt":%q}`,
		c.Get(t, group.Ref).GetUID(), time.Now().Add(-time.Hour).UTC().Format("2006-01-02T15:04:05.000000Z")))
	awaitWarning(t, group, "StillLocked", request)
	cluster.AwaitSilence(t, quietTime, s.proxy.Writes)
	assert.Contains(t, c.Get(t, group.Ref).GetAnnotations()[recordKey], `"wokenAt"`)
	assert.Len(t, s.proxy.Writes(), 2, "one to wake, and one for the reason")
	assert.Equal(t, []float64{1}, s.process.Metrics(t).Values("crd_upgrade_owner_phase", "problem=StillLocked"))
}

func TestAStoppedWorkflowIsCancelled(t *testing.T) {
	s := begin(t)
	group := s.running(t, Group{Strategy: ByWorkflow})
	c.Patch(t, group.Record(t).Attempted(), "spec: {shutdown: Stop}")
	group.Fail(t)
	group.Await(t, "Cancelled 1/1")
}

func TestAnAttemptThatTimesOutIsNeitherDeletedNorRetried(t *testing.T) {
	s := begin(t, "--history-limit=0")
	group, trigger := s.running(t, Group{}), s.trigger(t, Trigger{})
	group.Annotate(t, "fleetops.dev/timeout", "1s")
	c.Patch(t, trigger.Ref, "spec: {timeout: 1s}")
	trigger.Publish(t, "b")
	for owner, kind := range map[Owner]cluster.Kind{group: RollingUpgrades, trigger: Jobs} {
		assert.Contains(t, owner.Await(t, "Failed 1/1").Reason, "no outcome after 1s")
		owner.Annotate(t, request, "again")
		awaitReason(t, owner, "waits for "+kind.Kind)
		owner.Has(t, kind, "1/1")
	}
}

func TestQuietOwnersCauseNoRequests(t *testing.T) {
	s := begin(t)
	group, trigger := s.running(t, Group{}), s.trigger(t, Trigger{})
	trigger.Publish(t, "b")
	job := trigger.Await(t, "Running 1/1").Attempted()
	s.catchUp(t)
	s.proxy.Reset()

	c.PatchStatus(t, group.Record(t).Attempted(), "status: {currentStatus: running}")
	c.PatchStatus(t, job, "status: {active: 1}")
	c.PatchStatus(t, group.Ref, "status: {currentMax: 7}")
	trigger.Annotate(t, "note", "edited")
	c.Create(t, ConfigMap(s.namespace, "unrelated", "x"))
	cluster.Throughout(t, 2*quietTime, func(t cluster.T) { require.Empty(t, s.proxy.Calls()) })

	s.restart(t)
	cluster.Eventually(t, func(t cluster.T) { require.Len(t, s.calls("get", "configmaps"), 1) })
	cluster.AwaitSilence(t, quietTime, s.proxy.Calls)
	assert.Empty(t, s.proxy.Writes())
	assert.Empty(t, s.calls("create", "subjectaccessreviews"))
}

func TestFleetUnitsRunAndAnswerAChange(t *testing.T) {
	s := begin(t)
	fleet := Suite.Fleet(t, c)
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 8 {
		ref := fleet.Create(t, suite.Unit{Name: fmt.Sprintf("unit-%d", i), Namespace: s.namespace, Rand: random})
		cluster.Eventually(t, func(t cluster.T) { require.True(t, fleet.Converged(c.Get(t, ref))) })
		answered := fleet.Change(t, ref)
		cluster.Eventually(t, func(t cluster.T) { require.True(t, answered(c.Get(t, ref))) })
	}
}
