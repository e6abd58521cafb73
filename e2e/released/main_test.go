package released_test

import (
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators"
	"fleetops.dev/e2e/proxy"
)

const (
	noElection = "leaderElection: {enabled: false}"
	// quietTime is how long an operator is watched for a write that it must not make.
	quietTime = time.Second
)

var c *cluster.Cluster

func TestMain(m *testing.M) {
	cluster.TestMain(m, func(t cluster.T) { c = cluster.Start(t, operators.CRDs(operators.All)...) })
}

var timestamp = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d`)

// fixture returns a file's text as if it had been captured age ago. Its first line says when it was.
func fixture(t *testing.T, name string, age time.Duration) string {
	t.Helper()
	const layout = "2006-01-02T15:04:05"
	parse := func(text string) time.Time {
		moment, err := time.Parse(layout, text)
		require.NoError(t, err)
		return moment
	}
	text := cluster.ReadFile(t, "testdata/0.1.0/"+name)
	shift := time.Since(parse(timestamp.FindString(text))) - age
	return timestamp.ReplaceAllStringFunc(text, func(moment string) string { return parse(moment).Add(shift).Format(layout) })
}

// stored holds objects as they were before today's chart and binary came.
type stored map[cluster.Ref]cluster.Object

func restore(t *testing.T, manifests string) stored {
	t.Helper()
	objects := stored{}
	for _, object := range cluster.Parse(t, manifests) {
		objects[object.Ref()] = c.Store(t, object)
	}
	return objects
}

// requireUnchanged compares whole objects, because a new CRD can prune a field without any write.
func (s stored) requireUnchanged(t *testing.T, refs ...cluster.Ref) {
	t.Helper()
	for _, ref := range refs {
		require.Contains(t, s, ref)
		require.Equal(t, s[ref].Object, c.Get(t, ref).Object, ref.String())
	}
}

func (s stored) requireAllUnchanged(t *testing.T) {
	t.Helper()
	for ref := range s {
		s.requireUnchanged(t, ref)
	}
}

func launch(t *testing.T, release *cluster.Release, args ...string) *cluster.Process {
	t.Helper()
	process := release.Launch(t, cluster.Replica{Args: args})
	process.AwaitReady(t)
	return process
}

// awaitSum waits for a metric, to know that the operator has looked at every object.
func awaitSum(t *testing.T, process *cluster.Process, want float64, metric string, labels ...string) {
	t.Helper()
	cluster.Eventually(t, func(t cluster.T) { require.Equal(t, want, process.Metrics(t).Sum(metric, labels...), metric) })
}

func requireNoWrites(t *testing.T, process *cluster.Process) {
	t.Helper()
	cluster.Throughout(t, quietTime, func(t cluster.T) { require.Empty(t, process.Proxy.Writes()) })
}

// landed waits for the operator to rest, and returns the writes that succeeded and match.
func landed(t *testing.T, process *cluster.Process, matches func(proxy.Request) bool) []proxy.Request {
	t.Helper()
	cluster.AwaitSilence(t, quietTime, process.Proxy.Writes)
	return slices.DeleteFunc(process.Proxy.Writes(), func(write proxy.Request) bool { return !write.Succeeded() || !matches(write) })
}

func awaitGone(t *testing.T, ref cluster.Ref) {
	t.Helper()
	cluster.Eventually(t, func(t cluster.T) { require.False(t, c.Exists(t, ref), "%s is still there", ref) })
}
