package rollout

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"

	"fleetops.dev/operators/crd-upgrade/internal/api"
)

const (
	canary   = "metadata: {labels: {ring: canary}}"
	done     = "status: {version: v2}"
	down, up = "status: {up: false}", "status: {up: true}"
	broken   = "status: {broken: true}"
	skip     = "metadata: {annotations: {fleetops.dev/rollout-skip: ''}}"

	twoStages = `
healthyWhen: target.status.up
failedWhen: has(target.status.broken)
stages: [{name: canary, selector: {matchLabels: {ring: canary}}, soak: 2h}, {name: rest, maxParallel: 2}]
`
)

// pastCanary returns a rollout whose canary z has just succeeded, with a, b and c to come.
func pastCanary(t *testing.T) *fixture {
	f := newFixture(t, twoStages)
	f.add("c", "b", "a")
	f.set("z", canary)
	f.drive(ReasonRunning, "z")
	f.set("z", done)
	require.Equal(t, noon.Add(2*time.Hour), f.drive(ReasonSoaking).WaitingUntil.Time)
	return f
}

func TestStagesRunInOrderAndEachFreedPlaceIsFilled(t *testing.T) {
	f := pastCanary(t)
	f.wait(2 * time.Hour)
	status := f.drive(ReasonRunning, "a", "b")
	require.True(t, meta.IsStatusConditionTrue(status.Conditions, ConditionReconciling))
	require.Equal(t, status, f.drive(ReasonRunning), "starts need no second write of the status")
	f.set("b", done)
	f.drive(ReasonRunning, "c")
	f.set("a", done)
	f.set("c", done)
	status = f.drive(ReasonSucceeded)
	require.Equal(t, "4/4", status.Progress)
	require.True(t, meta.IsStatusConditionTrue(status.Conditions, ConditionReady))

	f.set("z", down)
	f.drive(ReasonSucceeded)
}

func TestMaxParallelIsANumberOrAShareRoundedDown(t *testing.T) {
	for limit, want := range map[string]int{"null": 1, "3": 3, "'3'": 3, "10%": 2, "1%": 1, "100%": 29} {
		require.Equal(t, want, newFixture(t, "stages: [{name: all, maxParallel: "+limit+"}]").Plan.Stages[0].Limit(29), limit)
	}
}

func TestAStageThatSelectsNothingBlocksTheLaterOnes(t *testing.T) {
	f := newFixture(t, twoStages)
	f.drive(ReasonNoTargets)
	f.add("a")
	f.drive(ReasonEmptyStage)
	f.set("z", canary, skip)
	f.drive(ReasonRunning, "a")
}

func TestTargetsThatAreUnstagedUnselectedOrDoneAreNotWritten(t *testing.T) {
	f := newFixture(t, "targets: {selector: {matchExpressions: [{key: other, operator: DoesNotExist}]}}\nstages: [{name: canary, selector: {matchLabels: {ring: canary}}}]")
	f.add("unstaged")
	f.set("other", canary, "metadata: {labels: {other: team}}")
	f.set("current", canary, done)
	status := f.drive(ReasonSucceeded)
	require.Equal(t, "1/1", status.Progress)
	require.EqualValues(t, 1, status.Unstaged)
}

func TestAnApprovalIsForOneRevision(t *testing.T) {
	f := newFixture(t, "stages: [{name: all, approval: true}]\napproved: {all: v1}")
	f.add("a")
	f.drive(ReasonApproval)
	f.editSpec("approved: {all: v2}")
	f.drive(ReasonRunning, "a")
	f.set("a", done)
	f.editSpec("revision: v3")
	f.drive(ReasonApproval)
}

func TestALateTargetHoldsTheLaterStages(t *testing.T) {
	f := pastCanary(t)
	f.wait(2 * time.Hour)
	f.drive(ReasonRunning, "a", "b")
	f.set("late", canary)
	f.set("a", done)
	f.drive(ReasonRunning)
	f.set("b", done)
	f.drive(ReasonRunning, "late")
	f.set("late", done)
	f.drive(ReasonSoaking)
}

func TestACanaryThatBreaksLaterHoldsTheRestAndSoaksAgain(t *testing.T) {
	f := pastCanary(t)
	f.wait(time.Hour)
	f.set("z", down)
	f.drive(ReasonUnhealthy)
	f.wait(5 * time.Hour)
	require.Equal(t, api.RolloutWaiting, f.drive(ReasonUnhealthy).Phase)
	f.set("z", up)
	require.Equal(t, f.Now.Add(2*time.Hour), f.drive(ReasonSoaking).WaitingUntil.Time)
}

func TestHealthGatesBothEndsOfARun(t *testing.T) {
	f := newFixture(t, "healthyWhen: target.status.up")
	f.set("a", "status: {up: null}")
	f.add("b")
	require.Equal(t, "healthyWhen is false: no such key: up", f.drive(ReasonRunning, "b").Waiting[0].Cause)
	f.set("b", done, down)
	require.Equal(t, "healthyWhen is false", f.drive(ReasonRunning).Running[0].Cause)
	f.set("b", up)
	f.drive(ReasonTargetsNotReady)
}

func TestAHaltEndsOnlyByARetryASkipOrANewRevision(t *testing.T) {
	for name, test := range map[string]struct {
		act    func(*fixture)
		reason string
		starts []string
	}{
		"the target recovers":   {func(f *fixture) { f.set("a", done) }, ReasonTooManyFailures, nil},
		"the target is deleted": {func(f *fixture) { f.Fleet.Remove(key("a")) }, ReasonTooManyFailures, nil},
		"another is skipped":    {func(f *fixture) { f.set("b", skip) }, ReasonTooManyFailures, nil},
		"the status is lost":    {func(f *fixture) { f.Rollout.Status = api.RolloutStatus{} }, ReasonTooManyFailures, nil},
		"a skip":                {func(f *fixture) { f.set("a", skip) }, ReasonRunning, []string{"b"}},
		"a retry":               {func(f *fixture) { f.Rollout.Annotations = map[string]string{"fleetops.dev/run-request": "1"} }, ReasonRunning, []string{"a"}},
		// Its status still says v1, but its spec does not.
		"going back": {func(f *fixture) { f.editSpec("revision: v1") }, ReasonRunning, []string{"a"}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "timeout: 10m")
			f.add("a", "b")
			f.drive(ReasonRunning, "a")
			f.wait(10 * time.Minute)
			status := f.drive(ReasonTooManyFailures)
			require.Equal(t, "it has not ended within 10m0s", status.Failed[0].Cause)
			require.True(t, meta.IsStatusConditionTrue(status.Conditions, ConditionStalled))
			test.act(f)
			f.drive(test.reason, test.starts...)
		})
	}
}

func TestFailuresWithinTheBudgetStopNothing(t *testing.T) {
	f := newFixture(t, "maxFailures: 1\nfailedWhen: has(target.status.broken)")
	f.add("a", "b")
	f.drive(ReasonRunning, "a")
	f.set("a", broken)
	f.drive(ReasonRunning, "b")
	f.set("b", done)
	require.Equal(t, "1 succeeded, 1 failed and 0 skipped", f.drive(ReasonSucceeded).Message)
}

func TestARunOfTheOldRevisionEndsAndCountsAgainstMaxParallel(t *testing.T) {
	f := newFixture(t, "")
	f.add("a", "b")
	f.drive(ReasonRunning, "a")
	f.editSpec("revision: v3")
	f.drive(ReasonRunning)
	f.set("a", done)
	history := f.drive(ReasonRunning, "a").History
	require.Equal(t, []string{"v3", "", "v2", superseded}, []string{history[0].Revision, history[0].Result, history[1].Revision, history[1].Result})
	for i := range 20 {
		f.editSpec(fmt.Sprint("revision: r", i))
		history = f.drive(ReasonRunning).History
	}
	require.Len(t, history, 10)
}

func TestAVerdictCountsOnlyFromAStatusThatHasSeenThePatch(t *testing.T) {
	f := newFixture(t, "failedWhen: has(target.status.broken)")
	f.set("a", broken, "metadata: {generation: 2}\nstatus: {observedGeneration: 1}")
	f.drive(ReasonRunning, "a")
	f.drive(ReasonRunning)
	f.set("a", "status: {observedGeneration: 2}")
	f.drive(ReasonTooManyFailures)
}

func TestAPatchThatIsUndoneFailsAndIsNotSentAgain(t *testing.T) {
	for _, progress := range []string{"", done} {
		f := newFixture(t, "")
		f.add("a", "b")
		f.drive(ReasonRunning, "a")
		f.set("a", progress)
		f.editSpec("suspend: true")
		f.drive(ReasonSuspended)
		f.set("a", "spec: {version: v1}")
		require.Equal(t, "the patch was undone: spec.version has its old value again", f.drive(ReasonTooManyFailures).Failed[0].Cause)
	}
}

func TestADeselectedTargetKeepsItsPlaceUntilItsRunEnds(t *testing.T) {
	f := newFixture(t, "targets: {selector: {matchLabels: {ring: canary}}}")
	for _, name := range []string{"a", "b", "c"} {
		f.set(name, canary)
	}
	f.drive(ReasonRunning, "a")
	f.set("a", "metadata: {labels: null}")
	f.drive(ReasonRunning)
	f.set("a", done)
	f.drive(ReasonRunning, "b")
	f.Fleet.Remove(key("b"))
	f.drive(ReasonRunning, "c")
}

func TestATargetThatMustWaitIsPassedOver(t *testing.T) {
	other := Record{Phase: api.Running, Deadline: *stamp(noon.Add(30 * time.Minute))}
	f := newFixture(t, `windows: [{kind: Allow, schedule: "0 12 * * *", duration: 2h}]`+"\nstages: [{name: all, maxParallel: 9}]")
	f.set("busy", fmt.Sprintf("metadata: {annotations: {team.rollout.fleetops.dev/other: %q}}", other))
	f.set("garbled", "metadata: {annotations: {fleet.rollout.fleetops.dev/sites: '{'}}")
	f.set("lisbon", "metadata: {annotations: {fleetops.dev/time-zone: Europe/Lisbon}}")
	f.set("mars", "metadata: {annotations: {fleetops.dev/time-zone: Mars/Olympus}}")
	f.set("tokyo", "metadata: {annotations: {fleetops.dev/time-zone: Asia/Tokyo}}")
	waiting := fmt.Sprint(f.drive(ReasonRunning, "lisbon").Waiting)
	for _, cause := range []string{"rollout team/other", "cannot be read", `"Mars/Olympus" is not an IANA time zone`} {
		require.Contains(t, waiting, cause)
	}
	f.wait(30 * time.Minute)
	f.drive(ReasonRunning, "busy")
	f.set("busy", done)
	f.set("lisbon", done)
	require.Equal(t, noon.Add(15*time.Hour), f.drive(ReasonWindow).WaitingUntil.UTC())
}

func TestATemplateThatFailsForATargetStartsNothing(t *testing.T) {
	f := newFixture(t, "patch: 'spec: {version: {{ .Target.spec.wanted }} }'\nstages: [{name: all, maxParallel: 2}]")
	f.set("a", "spec: {wanted: v2}")
	f.add("b")
	status := f.drive(ReasonInvalid)
	require.Contains(t, status.Message, `spec.patch, for fleet/b: template line 1: there is no key "wanted"`)
	require.Empty(t, status.Places)
}

func TestTheStatusStaysUnder64KiB(t *testing.T) {
	stages := make([]string, 20)
	for i := range stages {
		stages[i] = fmt.Sprintf("{name: %s%02d, maxParallel: 100%%, selector: {matchLabels: {ring: '%[2]d'}}}", strings.Repeat("s", 61), i)
	}
	f := newFixture(t, "maxFailures: 100\nstages: ["+strings.Join(stages, ",")+"]")
	noisy := strings.Repeat("<", 5000)
	for i := range 10 {
		f.Rollout.Spec.Revision = noisy[:255] + fmt.Sprint(i)
		f.Rollout.Status = Schedule(f.Inputs).Status
	}
	for i := range 3000 {
		target := &Target{Key: key(fmt.Sprint(strings.Repeat("n", i%240), i)), Version: "123456789", Stage: i % 20, Note: noisy, Unhealthy: noisy}
		target.Record = &Record{Revision: f.Rollout.Spec.Revision, Sequence: 99, Phase: []api.Phase{api.Running, api.Failed, api.Succeeded}[i%3], Reason: noisy}
		f.Fleet.Set(target)
	}
	f.Invalid = noisy
	text, err := json.Marshal(Schedule(f.Inputs).Status)
	require.NoError(t, err)
	require.LessOrEqual(t, len(text), 64<<10)
}
