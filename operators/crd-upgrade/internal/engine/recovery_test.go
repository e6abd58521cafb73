package engine

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/operators/crd-upgrade/internal/api"
)

func TestACrashAtAnyRequestGivesExactlyOneAttempt(t *testing.T) {
	for crashAt := range 3 {
		for _, landed := range []bool{false, true} {
			w := baselined(t)
			w.launch(2)
			empty, creates := w.state, 0
			w.creating = func(api.Record) { creates++ }
			w.around = func(request func() error) error {
				if len(w.steps) != crashAt+1 {
					return request()
				}
				if landed {
					require.NoError(t, request())
				}
				return errInjected
			}
			_, err := w.reconcile(w.state, w.state)
			require.ErrorIs(t, err, errInjected)

			w.around = newFakeCluster().around
			_, err = w.reconcile(w.state, empty)
			require.NoError(t, err)
			w.expect(t, "", "Running lt:2 1/1")
			assert.Equal(t, 1, creates)
		}
	}
}

func TestANameWithoutOurLabelIsNotAdopted(t *testing.T) {
	w := baselined(t)
	w.launch(2)
	name := Name("roll", api.Record{OwnerUID: "owner", Revision: "lt:2", Run: 1, Attempt: 1}, "lt-2")
	w.store(Resource{Ref: api.Ref{APIVersion: "example.com/v1", Kind: "Roll", Namespace: "ns", Name: name}, Outcome: Success})
	result, err := w.reconcile(w.state, w.state)
	require.ErrorAs(t, err, new(RefusedError))
	assert.Equal(t, ReasonRefused, result.Problem.Reason)
	assert.Equal(t, api.Pending, w.owner.Record.Phase)
}

func TestARefusedAttemptIsDroppedOnceTheGroupIsReady(t *testing.T) {
	w := baselined(t)
	w.launch(2)
	w.refused = true
	_, err := w.reconcile(w.state, w.state)
	require.ErrorAs(t, err, new(RefusedError))
	w.refused, w.owner.Nodes = false, UpToDate
	w.expect(t, "read resource, Cancelled", "Cancelled lt:2 1/1")
}

func TestDeletion(t *testing.T) {
	for name, test := range map[string]struct {
		change        func(*Resource)
		steps, record string
	}{
		"unfinished":     {func(r *Resource) { r.Deleting = true }, "read resource, Cancelled, release", "Cancelled lt:2 1/1"},
		"vanished":       {func(r *Resource) { r.Deleting, r.Finalizers = true, nil }, "read resource, Cancelled", "Cancelled lt:2 1/1"},
		"another's name": {func(r *Resource) { r.UID, r.Finalizers, r.Outcome = "new", nil, Success }, "read resource, Cancelled", "Cancelled lt:2 1/1"},
		"after success":  {func(r *Resource) { r.Deleting, r.Outcome = true, Success }, "Succeeded, release", "Succeeded lt:2 1/1"},
		"after failure":  {func(r *Resource) { r.Deleting, r.Outcome = true, Failure }, "Retrying, release", "Retrying lt:2 1/1"},
	} {
		t.Run(name, func(t *testing.T) {
			w := running(t)
			w.change(w.owner.Record.Resource.Name, test.change)
			w.expect(t, test.steps, test.record)
		})
	}
}

func TestHistoryKeepsTheNewestFinishedOfOurOwn(t *testing.T) {
	w := baselined(t)
	w.config.HistoryLimit = 2
	for name, resource := range map[string]Resource{
		"a": {Run: 10, Attempt: 1, Outcome: Success}, "b": {Run: 9, Attempt: 10, Outcome: Failure}, "c": {Run: 9, Attempt: 2, Outcome: Failure}, "unfinished": {Run: 1},
	} {
		resource.Name, resource.OwnerUID = name, "owner"
		w.store(resource)
	}
	w.store(Resource{Ref: api.Ref{Name: "former"}, OwnerUID: "former", Outcome: Success})
	w.expect(t, "read resource, read owner, delete", "Baseline lt:1 0/0")
	assert.Len(t, w.resources, 4)
	assert.NotContains(t, w.resources, "c")
}

func TestCleanUp(t *testing.T) {
	for name, test := range map[string]struct {
		change        func(*Owner)
		steps, record string
	}{
		"owner gone":    {func(o *Owner) { *o = Owner{} }, "read owner, release", ""},
		"opted out":     {func(o *Owner) { o.Managed = false }, "remove record, release", ""},
		"recreated":     {func(o *Owner) { o.UID, o.Record = "new", nil }, "read owner, release, Baseline", "Baseline lt:2 0/0"},
		"another shard": {func(o *Owner) { *o = Owner{Elsewhere: true} }, "", ""},
		"a new source":  {func(o *Owner) { o.Source, o.Revision = "new", revision(7) }, "", "Running lt:2 1/1"},
	} {
		t.Run(name, func(t *testing.T) {
			w := running(t)
			w.edit(test.change)
			w.expect(t, test.steps, test.record)
			assert.Len(t, w.resources, 1)
		})
	}
}

func TestAnAttemptIsFollowedToItsEndBeforeANewSourceIsBaselined(t *testing.T) {
	for outcome, ended := range map[Outcome]string{Success: "Succeeded", Failure: "Failed"} {
		w := running(t)
		w.edit(func(o *Owner) { o.Source, o.Revision, o.Policy = "new", revision(7), Replace })
		w.expect(t, "", "Running lt:2 1/1")
		w.end(outcome)
		w.expect(t, ended+", release, Baseline", "Baseline lt:7 1/0")
	}
}

func TestAPredecessorsResourceIsAwaitedAndNeverDeleted(t *testing.T) {
	w := baselined(t)
	w.store(Resource{Ref: api.Ref{Name: "former"}, OwnerUID: "former", Related: true})
	w.launch(2)
	w.owner.Policy = Replace
	assert.Equal(t, ReasonWaiting, w.expect(t, "read resource, Pending", "Pending lt:2 1/1").Problem.Reason)
	w.change("former", func(r *Resource) { r.Outcome = Failure })
	w.expect(t, submit, "Running lt:2 1/1")
}

func TestAStoppedAttemptIsNotRetried(t *testing.T) {
	w := running(t)
	w.end(Stopped)
	w.expect(t, "Cancelled, release", "Cancelled lt:2 1/1")
}

func TestAFailuresMessageStaysInTheReason(t *testing.T) {
	w := running(t)
	w.change(w.owner.Record.Resource.Name, func(r *Resource) { r.Outcome, r.Message = Failure, "100%; no room" })
	w.expect(t, "Retrying, release", "Retrying lt:2 1/1")
	w.owner.MaxRetries = 0
	w.expect(t, "Failed", "Failed lt:2 1/1")
	assert.Equal(t, "attempt 1 failed (100%, no room), and no retries are left", w.owner.Record.Reason)
}
