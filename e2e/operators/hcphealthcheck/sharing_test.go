package hcphealthcheck

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
)

const ownCountAnnotation = "fleetops.dev/successful-probes"

var routeMonitors = cluster.CRD{Group: "monitoring.openshift.io", Versions: []string{"v1alpha1"}, Kind: "RouteMonitor", Plural: "routemonitors"}

// It adds a CRD to the shared cluster, so it is not parallel.
func TestBesideRouteMonitorOperatorEachKeepsItsOwnCount(t *testing.T) {
	f := serialFixture(t, http.StatusOK)
	process := f.ownOperator()
	f.create(t, c)
	before := f.await(passed)
	process.Proxy.Reset()
	theirs := func(plane cluster.Ref) string { return c.Get(t, verdictOf(plane)).GetAnnotations()[countAnnotation] }

	c.InstallCRDs(t, routeMonitors)
	c.Await(t, verdictOf(f.ref()), ".data.countKey", ownCountAnnotation)
	editCount(t, c, f.ref(), "null")
	cluster.Throughout(t, quiet, func(t cluster.T) { verdictIs(t, c, f.ref(), passed) })
	assert.Equal(t, before.Field(".data.lastSuccessTime"), f.await(passed).Field(".data.lastSuccessTime"))

	// Their successes pass no streak of ours, and our failures reset none of theirs.
	f.answer(http.StatusServiceUnavailable)
	second := f.plane
	second.name = "second"
	leaveCount(t, c, second.ref(), "4")
	second.create(t, c)
	awaitVerdict(t, c, second.ref(), badStatus)
	c.Patch(t, verdictOf(f.ref()), "metadata: {annotations: {"+ownCountAnnotation+": null}}")
	f.await(badStatus)
	f.answer(http.StatusOK)
	f.await(passed)
	awaitVerdict(t, c, second.ref(), passed)
	assert.Equal(t, []string{"", "4"}, []string{theirs(f.ref()), theirs(second.ref())})
	for _, write := range f.writes(process) {
		assert.NotContains(t, string(write.Body), countAnnotation)
	}

	c.RemoveCRDs(t, routeMonitors)
	cluster.Eventually(t, func(t cluster.T) { require.Equal(t, "3", theirs(f.ref())) })
	assert.NotContains(t, f.await(passed).GetAnnotations(), ownCountAnnotation)
}

func TestTwoReleasesThatSawDifferentFailuresComeToRest(t *testing.T) {
	f := newFixture(t, http.StatusServiceUnavailable)
	first := f.ownOperator("--interval=1h")
	f.create(t, c)
	f.await(badStatus)
	writes := len(f.writes(first))
	f.answer(http.StatusInternalServerError)
	second := f.ownOperator("--interval=1h")

	cluster.Eventually(t, func(t cluster.T) { require.NotEmpty(t, f.writes(second)) })
	cluster.Throughout(t, quiet, func(t cluster.T) {
		require.Len(t, f.writes(first), writes)
		require.Len(t, f.writes(second), 1)
	})
	assert.Contains(t, f.await(badStatus).Field(".data.message"), "status 500")
}
