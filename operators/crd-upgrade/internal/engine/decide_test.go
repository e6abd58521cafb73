package engine

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/pkg/report"
)

// expect reconciles from fresh caches, and asserts the requests made and the record left.
func (w *fakeCluster) expect(t *testing.T, steps, record string) Result {
	t.Helper()
	result, err := w.reconcile(w.state, w.state)
	require.NoError(t, err)
	require.Equal(t, steps, strings.Join(w.steps, ", "))
	var got string
	if r := w.owner.Record; r != nil {
		got = fmt.Sprintf("%s %s %d/%d", r.Phase, r.Revision, r.Run, r.Attempt)
	}
	require.Equal(t, record, got)
	return result
}

const submit = "Pending, create, Running"

func (w *fakeCluster) launch(version int) {
	w.edit(func(o *Owner) { o.Revision, o.Nodes = revision(version), Outdated })
}

func (w *fakeCluster) end(outcome Outcome) {
	w.change(w.owner.Record.Resource.Name, func(r *Resource) { r.Outcome = outcome })
}

func baselined(t *testing.T) *fakeCluster {
	w := newFakeCluster()
	w.expect(t, "Baseline", "Baseline lt:1 0/0")
	return w
}

func running(t *testing.T) *fakeCluster {
	w := baselined(t)
	w.launch(2)
	w.expect(t, submit, "Running lt:2 1/1")
	return w
}

func retrying(t *testing.T) *fakeCluster {
	w := running(t)
	w.end(Failure)
	w.expect(t, "Retrying, release", "Retrying lt:2 1/1")
	return w
}

func TestAGroupThatIsNotHandedOverIsIgnored(t *testing.T) {
	w := newFakeCluster()
	w.owner.Managed = false
	w.launch(2)
	w.expect(t, "", "")
}

func TestAHoldStopsRunsAndRetriesButNotFollowing(t *testing.T) {
	w := running(t)
	w.owner.Hold = "it is paused"
	w.end(Failure)
	w.expect(t, "Retrying, release", "Retrying lt:2 1/1")
	w.now = w.now.Add(time.Hour)
	w.expect(t, "Retrying", "Retrying lt:2 1/1")
	assert.Contains(t, w.owner.Record.Reason, "; revision lt:2 waits, because it is paused")
	w.owner.Hold = ""
	w.expect(t, submit, "Running lt:2 1/2")
}

func TestWithoutARevisionEvenARequestWaits(t *testing.T) {
	w := newFakeCluster()
	w.owner.Revision = Revision{}
	w.expect(t, "", "")

	w = baselined(t)
	w.owner.Revision, w.owner.Nodes, w.owner.Request = Revision{}, Outdated, "go"
	w.expect(t, "", "Baseline lt:1 0/0")
	w.owner.Revision = revision(1)
	w.expect(t, submit, "Running lt:1 1/1")
}

func TestTheFirstRevisionAndTokenNeverRun(t *testing.T) {
	w := newFakeCluster()
	w.owner.Request, w.owner.Nodes = "old", Outdated
	assert.Equal(t, ReasonHeld, w.expect(t, "Baseline", "Baseline lt:1 0/0").Problem.Reason)
	w.owner.Nodes = UpToDate
	assert.Zero(t, w.expect(t, "", "Baseline lt:1 0/0"))
}

func TestWhatIsDue(t *testing.T) {
	versioned := func(value string) Revision { return Revision{Value: value, Versioned: true} }
	for name, test := range map[string]struct {
		revision Revision
		nodes    Nodes
		request  string
		want     bool
	}{
		"higher version, Locked":        {versioned("lt:12"), Outdated, "", true},
		"versions are numbers":          {versioned("lt:100"), Outdated, "", true},
		"a suffix is not the value":     {versioned("other-lt:11"), Outdated, "", true},
		"lower version of another name": {versioned("new:1"), Outdated, "", true},
		"lower version":                 {versioned("lt:9"), Outdated, "", false},
		"same revision":                 {versioned("lt:11"), Outdated, "", false},
		"Ready":                         {versioned("lt:12"), UpToDate, "", false},
		"another state":                 {versioned("lt:12"), Changing, "", false},
		"new token in any state":        {versioned("lt:11"), UpToDate, "new", true},
		"new token on a lower version":  {versioned("lt:9"), Changing, "new", true},
		"used token":                    {versioned("lt:11"), Outdated, "used", false},
		"a trigger may go down":         {Revision{Value: "lt:9"}, NotReported, "", true},
	} {
		owner := Owner{Record: &api.Record{Revision: "lt:11", Request: "used"}, Revision: test.revision, Nodes: test.nodes, Request: test.request}
		assert.Equal(t, test.want, owner.Due(), name)
	}
}

func TestATokenWithANewRevisionIsOneRun(t *testing.T) {
	w := baselined(t)
	w.launch(2)
	w.owner.Request = "go"
	w.expect(t, submit, "Running lt:2 1/1")
	w.end(Success)
	w.expect(t, "Succeeded, release", "Succeeded lt:2 1/1")

	w.owner.Request = ""
	w.launch(3)
	w.expect(t, submit, "Running lt:3 2/1")
	w.owner.Request = "go"
	assert.False(t, w.owner.Due(), "a token that is put back is not new")
}

func TestAnEndedRunStaysEndedWithoutItsResource(t *testing.T) {
	w := running(t)
	w.owner.MaxRetries = 0
	w.end(Failure)
	w.expect(t, "Failed, release", "Failed lt:2 1/1")
	clear(w.resources)
	w.owner.MaxRetries = 5
	w.expect(t, "", "Failed lt:2 1/1")
}

func TestNames(t *testing.T) {
	record := api.Record{OwnerUID: "uid", Revision: "lt:2", Run: 1, Attempt: 1}
	names := map[string]bool{}
	for _, other := range []api.Record{record, {OwnerUID: "uid2", Revision: "lt:2", Run: 1, Attempt: 1}, {OwnerUID: "uid", Revision: "lt:3", Run: 1, Attempt: 1},
		{OwnerUID: "uid", Revision: "lt:2", Run: 11, Attempt: 1}, {OwnerUID: "uid", Revision: "lt:2", Run: 1, Attempt: 11}} {
		names[Name("roll", other, "lt-2")] = true
	}
	assert.Len(t, names, 5)
	assert.Regexp(t, `^roll-[0-9a-f]{8}-lt-2$`, Name("roll", record, "lt-2"))
	assert.Regexp(t, `^a{49}-[0-9a-f]{8}-lt-2$`, Name(strings.Repeat("a", 80), record, "lt-2"))
	assert.Regexp(t, `^a{48}-[0-9a-f]{8}-lt-2$`, Name(strings.Repeat("a", 48)+".b", record, "lt-2"))
}

func TestInvalidCreatesAndDeletesNothingAndIsCheckedEachMinute(t *testing.T) {
	for name, invalidate := range map[string]func(*fakeCluster, bool){
		"template": func(w *fakeCluster, on bool) { w.unrenderable = on },
		"rights":   func(w *fakeCluster, on bool) { w.denied = on },
		"fields":   func(w *fakeCluster, on bool) { w.owner.Invalid = map[bool]string{true: "missing"}[on] },
	} {
		t.Run(name, func(t *testing.T) {
			w := running(t)
			w.store(Resource{Ref: api.Ref{Name: "old"}, OwnerUID: "owner", Outcome: Success})
			w.owner.Policy, w.config.HistoryLimit = Replace, 0
			w.launch(3)
			invalidate(w, true)
			result := w.expect(t, "Running", "Running lt:2 1/1")
			assert.Equal(t, ReasonInvalid, result.Problem.Reason)
			assert.Equal(t, time.Minute, result.Again)
			w.expect(t, "", "Running lt:2 1/1")

			invalidate(w, false)
			w.config.HistoryLimit = 3
			w.expect(t, "read resource, Pending, release, delete, read resource, "+submit, "Running lt:3 2/1")
		})
	}
}

func TestForbidRunsOnlyTheNewestAndNeverRetriesTheSuperseded(t *testing.T) {
	w := running(t)
	w.launch(3)
	problem := w.expect(t, "Running", "Running lt:2 1/1").Problem
	assert.Equal(t, report.Problem{Reason: ReasonWaiting, Message: "revision lt:3 waits for " + w.owner.Record.Resource.String()}, problem)
	assert.Contains(t, w.owner.Record.Reason, problem.Message)
	w.launch(4)
	w.end(Failure)
	w.expect(t, "Failed, release, "+submit, "Running lt:4 2/1")
}

func TestARunThatWaitedForUpstream(t *testing.T) {
	for name, test := range map[string]struct {
		request       string
		nodes         Nodes
		steps, record string
	}{
		"runs if nodes are still outdated": {"", Outdated, submit, "Running lt:2 1/1"},
		"is dropped if the group is Ready": {"", UpToDate, "Cancelled", "Cancelled lt:2 1/1"},
		"runs anyway if it was requested":  {"go", UpToDate, submit, "Running lt:2 1/1"},
	} {
		t.Run(name, func(t *testing.T) {
			w := baselined(t)
			w.store(Resource{Ref: api.Ref{Name: "theirs"}, Upstream: true})
			w.launch(2)
			w.owner.Policy, w.owner.Request = Replace, test.request
			w.expect(t, "Pending", "Pending lt:2 1/1")
			w.change("theirs", func(r *Resource) { r.Outcome = Success })
			w.owner.Nodes = test.nodes
			w.expect(t, test.steps, test.record)
		})
	}
}

func TestAllowSubmitsAtOnce(t *testing.T) {
	w := running(t)
	w.owner.Policy = Allow
	w.launch(3)
	w.expect(t, "Pending, release, create, Running", "Running lt:3 2/1")
	assert.Len(t, w.resources, 2)
}

func TestAttemptsAndWaits(t *testing.T) {
	for maxRetries, want := range map[int32]string{0: "", 3: "10s 20s 40s", -1: "10s 20s 40s 1m20s 2m40s 5m0s 5m0s 5m0s"} {
		w := running(t)
		w.owner.MaxRetries, w.config.HistoryLimit = maxRetries, 100
		var waits []string
		for attempt := 1; attempt <= 8; attempt++ {
			w.end(Failure)
			if attempt == int(maxRetries)+1 {
				w.expect(t, "Failed, release", fmt.Sprint("Failed lt:2 1/", attempt))
				break
			}
			wait := w.expect(t, "Retrying, release", fmt.Sprint("Retrying lt:2 1/", attempt)).Again
			waits = append(waits, wait.String())
			w.now = w.now.Add(wait - time.Second)
			require.Equal(t, time.Second, w.expect(t, "", fmt.Sprint("Retrying lt:2 1/", attempt)).Again)
			w.now = w.now.Add(time.Second)
			w.expect(t, submit, fmt.Sprint("Running lt:2 1/", attempt+1))
		}
		assert.Equal(t, want, strings.Join(waits, " "))
		assert.Len(t, w.resources, len(waits)+1)
	}
}

func TestWhatStopsARetry(t *testing.T) {
	for name, test := range map[string]struct {
		change        func(*fakeCluster)
		steps, record string
	}{
		"a newer revision":            {func(w *fakeCluster) { w.launch(3) }, "Cancelled, " + submit, "Running lt:3 2/1"},
		"a Ready group":               {func(w *fakeCluster) { w.owner.Nodes = UpToDate }, "Failed", "Failed lt:2 1/1"},
		"fewer retries":               {func(w *fakeCluster) { w.owner.MaxRetries = 0 }, "Failed", "Failed lt:2 1/1"},
		"a revision that is not due":  {func(w *fakeCluster) { w.launch(1) }, "Retrying", "Retrying lt:2 1/1"},
		"not a terminating precursor": {func(w *fakeCluster) { w.change(w.owner.Record.Resource.Name, terminate) }, submit, "Running lt:2 1/2"},
	} {
		t.Run(name, func(t *testing.T) {
			w := retrying(t)
			w.now = w.now.Add(time.Minute)
			test.change(w)
			w.expect(t, test.steps, test.record)
		})
	}
}

func terminate(r *Resource) { r.Deleting, r.Finalizers = true, append(r.Finalizers, otherFinalizer) }
