package rollout

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"fleetops.dev/operators/crd-upgrade/internal/api"
)

func newPacing(t *testing.T, names ...string) *fixture {
	f := newFixture(t, "{targets: {apiVersion: fleetops.dev/v1alpha1, kind: UpgradeTrigger}, revision: null, patch: null, doneWhen: null}")
	for _, name := range names {
		f.set(name, "metadata: {annotations: {fleetops.dev/rollout: sites}}")
		f.setRun(name, api.Baseline, 0, "")
	}
	return f
}

func (f *fixture) setRun(name string, phase api.Phase, run int, queued api.Queued) {
	f.set(name, fmt.Sprintf("status: {ownerUID: %s, revision: r, phase: %s, run: %d, queued: %q, reason: it is so, resource: {kind: Job, name: j}}", name, phase, run, queued))
}

func (f *fixture) admits(name string) bool {
	owner := Decode(f.Fleet.Get(key(name)).JSON)
	return GateOf(owner).Admits(ownRun(owner))
}

func TestAWaveGathersRunsAndCloses(t *testing.T) {
	f := newPacing(t, "a", "b", "c")
	f.drive(ReasonNothingDue)
	f.setRun("b", api.Baseline, 0, api.QueuedAndReady)
	require.Equal(t, "1", f.drive(ReasonGathering).Revision)
	f.setRun("a", api.Baseline, 0, api.QueuedAndReady)
	f.wait(2 * time.Minute)
	f.drive(ReasonRunning, "a")
	require.True(t, f.admits("a"))
	require.False(t, f.admits("b"))

	f.setRun("a", api.Succeeded, 1, "")
	require.False(t, f.admits("a"), "a permit is for one run")
	f.drive(ReasonRunning, "b")
	f.setRun("b", api.Baseline, 0, "")
	f.drive(ReasonSucceeded)
	require.False(t, f.admits("b"), "a permit that is not needed is taken back")

	f.Rollout.Status = api.RolloutStatus{}
	f.setRun("c", api.Baseline, 0, api.QueuedAndHeld)
	require.Equal(t, "2", f.drive(ReasonGathering).Revision)
	f.wait(2 * time.Minute)
	f.drive(ReasonTargetsNotReady)
}

func TestARetryAsksAFailedOwnerForAnotherRun(t *testing.T) {
	f := newPacing(t, "a")
	f.setRun("a", api.Baseline, 0, api.QueuedAndReady)
	f.drive(ReasonGathering)
	f.wait(2 * time.Minute)
	f.drive(ReasonRunning, "a")
	f.setRun("a", api.Failed, 1, "")
	require.Equal(t, "Job j: it is so", f.drive(ReasonTooManyFailures).Failed[0].Cause)
	f.Rollout.Status = api.RolloutStatus{}
	f.drive(ReasonTooManyFailures)

	f.wait(2 * time.Minute)
	f.Rollout.Annotations = map[string]string{"fleetops.dev/run-request": "1"}
	f.drive(ReasonRunning, "a")
	require.True(t, GateOf(Decode(f.Fleet.Get(key("a")).JSON)).Again)
	f.setRun("a", api.Pending, 2, "")
	require.True(t, f.admits("a"), "a run that has submitted nothing keeps its permit")
}

func TestAFailedOwnerWithANewRunDueEndsTheHalt(t *testing.T) {
	f := newPacing(t, "a")
	f.setRun("a", api.Baseline, 0, api.QueuedAndReady)
	f.drive(ReasonGathering)
	f.wait(2 * time.Minute)
	f.drive(ReasonRunning, "a")
	f.setRun("a", api.Failed, 1, "")
	f.drive(ReasonTooManyFailures)
	f.setRun("a", api.Failed, 1, api.QueuedAndReady)
	f.drive(ReasonRunning, "a")
}

func TestAnApprovalIsForOneWave(t *testing.T) {
	f := newPacing(t, "a")
	f.editSpec("stages: [{name: all, approval: true}]")
	for run := range 2 {
		f.setRun("a", api.Succeeded, run, api.QueuedAndReady)
		f.drive(ReasonGathering)
		f.wait(2 * time.Minute)
		f.drive(ReasonApproval)
		f.editSpec(fmt.Sprintf("approved: {all: '%d'}", run+1))
		f.drive(ReasonRunning, "a")
		f.setRun("a", api.Succeeded, run+1, "")
		f.drive(ReasonSucceeded)
	}
}
