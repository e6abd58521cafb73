package hcphealthcheck

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/proxy"
)

const (
	firstProbePassed = "ready=false reason=Probing count=1"
	notAvailable     = "ready=false reason=NotAvailable count=0"
	quiet            = 600 * time.Millisecond
)

func TestNoProbeUntilAvailable(t *testing.T) {
	s := newSite(t, http.StatusServiceUnavailable)
	s.create(t, c)
	s.await(badStatus)
	setAvailable(t, c, s.ref(), metav1.ConditionUnknown)
	s.await(notAvailable)

	s.answer(http.StatusOK)
	probes, writes := len(s.probed()), len(s.writes(shared))
	cluster.Throughout(t, quiet, func(t cluster.T) { verdictIs(t, c, s.ref(), notAvailable) })
	assert.LessOrEqual(t, len(s.probed()), probes+1, "one may have been on its way")

	setAvailable(t, c, s.ref(), metav1.ConditionTrue)
	s.await(passed)
	assert.Len(t, s.writes(shared), writes+3, "one for each probe")
}

func TestUpstreamsCountOfThreeNeedsTwoProbes(t *testing.T) {
	s := newSite(t, http.StatusOK)
	s.labels = unshared
	owner := s.create(t, c).AsOwner()
	owner.Controller, owner.BlockOwnerDeletion = new(true), new(true)
	leaveCount(t, c, s.ref(), "3", owner)
	s.ownOperator("--successes=5", "--monitor-interval=0")

	verdict := s.await("ready=true reason=ProbesPassed count=5")
	assert.Equal(t, []metav1.OwnerReference{owner}, verdict.GetOwnerReferences())
	cluster.Throughout(t, quiet, func(t cluster.T) { require.Len(t, s.probed(), 2) })
}

func TestNeitherEventsNorARestartAddProbes(t *testing.T) {
	s := newSite(t, http.StatusOK)
	first := s.ownOperator("--interval=1h")
	s.create(t, c)
	s.await(firstProbePassed)
	stir := func() {
		for i := range 10 {
			c.Patch(t, s.ref(), fmt.Sprintf(`metadata: {annotations: {stirred: "%d"}}`, i))
		}
		c.Patch(t, verdictOf(s.ref()), "data: {reason: Edited}")
		s.await(firstProbePassed)
	}
	stir()

	first.Kill()
	second := s.ownOperator("--interval=1h")
	stir()
	cluster.Throughout(t, quiet, func(t cluster.T) { require.Len(t, s.probed(), 1) })
	assert.Len(t, s.writes(second), 1, "only the edit is undone")
}

func TestBypassSurvivesAProbeInFlight(t *testing.T) {
	s := newSite(t, hang)
	process := s.ownOperator("--monitor-interval=0", "--timeout=1h")
	s.create(t, c)
	s.await("ready=false reason=Probing count=0")
	s.awaitProbes(1)

	// The operator learns of the edit only after its write is refused.
	release := process.Proxy.HoldWatches("configmaps")
	editCount(t, c, s.ref(), `"999"`)
	s.answer(http.StatusInternalServerError)
	cluster.Eventually(t, func(t cluster.T) {
		require.True(t, slices.ContainsFunc(s.writes(process), func(write proxy.Request) bool { return write.Status == http.StatusConflict }))
	})
	release()
	s.await("ready=true reason=ProbesPassed count=999")
	assert.Len(t, s.probed(), 1)
}

func TestRemovingTheCountRestartsTheStreak(t *testing.T) {
	s := readySite(t)
	firstReady := s.await(passed).Field(".data.firstReadyTime")
	s.answer(http.StatusForbidden)
	editCount(t, c, s.ref(), "null")
	assert.Contains(t, s.await(badStatus).Field(".data.message"), s.address.String()+"/livez: status 403")

	s.answer(http.StatusOK)
	assert.Equal(t, firstReady, s.await(passed).Field(".data.firstReadyTime"))
}

func TestAgePassesTheStreakWithNoEvent(t *testing.T) {
	s := newSite(t, http.StatusServiceUnavailable)
	s.ownOperator("--skip-age=3s", "--interval=1h", "--monitor-interval=0")
	s.create(t, c)
	s.await("ready=true reason=AssumedByAge count=0")
	assert.LessOrEqual(t, len(s.probed()), 1)
}

func TestTrustFollowsTheRootCA(t *testing.T) {
	s := newSite(t, http.StatusOK)
	rootCA := cluster.ConfigMaps.Ref(s.namespace, "root-ca")
	c.Patch(t, rootCA, "data: {ca.crt: broken}")
	s.ownOperator()
	s.create(t, c)
	assert.Contains(t, s.await("ready=false reason=TLSError count=0").Field(".data.message"), "root-ca")
	assert.Empty(t, s.probed())

	c.Patch(t, rootCA, fmt.Sprintf("data: {ca.crt: %q}", authorityPEM()))
	s.await(passed)
}

func TestChartsExtraCAIsTrusted(t *testing.T) {
	s := newSite(t, http.StatusOK)
	c.Delete(t, cluster.ConfigMaps.Ref(s.namespace, "root-ca"))
	values := fmt.Sprintf("{extraCA: %q, watchNamespaces: [%s], vpcEndpointName: '', configMapSuffix: second}", authorityPEM(), s.namespace)
	c.InstallChart(t, cluster.Chart{Operator: name, Release: "extra-ca", Values: []string{Suite.Values, values}}).Start(t)
	s.awsAccess = "Public"
	s.create(t, c)
	c.Await(t, cluster.ConfigMaps.Ref(s.namespace, s.name+"-second"), ".data.reason", "ProbesPassed")
	s.await("ready=false reason=TLSError count=0")
}

func TestSkipCallsAllReadyWithNoProbe(t *testing.T) {
	s := newSite(t, http.StatusOK)
	s.ownOperator("--skip-infrastructure-health-check")
	s.awsAccess = "Public"
	s.create(t, c)
	s.await("ready=true reason=Skipped count=0")
	cluster.Throughout(t, quiet, func(t cluster.T) { require.Empty(t, s.probed()) })
}

func TestLiveFollowsTheAPIServerAndNothingElseMoves(t *testing.T) {
	s := readySite(t)
	before, writes := s.await(passed), len(s.writes(shared))
	s.answer(http.StatusBadGateway)
	s.await("ready=true reason=ProbesPassed count=3 live=false liveReason=BadStatus")
	assert.Contains(t, c.AwaitEvent(t, s.ref(), "NotLive").Note, "status 502")
	assert.Equal(t, []float64{0}, shared.Metrics(t).Values("hcp_healthcheck_live", "namespace="+s.namespace))

	s.answer(http.StatusOK)
	assert.Equal(t, before.Field(".data"), s.await(passed).Field(".data"))
	s.awaitProbes(len(s.probed()) + 2)
	assert.Len(t, s.writes(shared), writes+2, "one for each change of live")
	assert.Equal(t, []float64{1}, shared.Metrics(t).Values("hcp_healthcheck_live", "namespace="+s.namespace))
}
