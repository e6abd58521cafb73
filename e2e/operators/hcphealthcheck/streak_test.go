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
	f := newFixture(t, http.StatusServiceUnavailable)
	f.create(t, c)
	f.await(badStatus)
	setAvailable(t, c, f.ref(), metav1.ConditionUnknown)
	f.await(notAvailable)

	f.answer(http.StatusOK)
	probes, writes := len(f.probed()), len(f.writes(shared))
	cluster.Throughout(t, quiet, func(t cluster.T) { verdictIs(t, c, f.ref(), notAvailable) })
	assert.LessOrEqual(t, len(f.probed()), probes+1, "one may have been on its way")

	setAvailable(t, c, f.ref(), metav1.ConditionTrue)
	f.await(passed)
	assert.Len(t, f.writes(shared), writes+3, "one for each probe")
}

func TestUpstreamsCountOfThreeNeedsTwoProbes(t *testing.T) {
	f := newFixture(t, http.StatusOK)
	f.labels = unshared
	owner := f.create(t, c).AsOwner()
	owner.Controller, owner.BlockOwnerDeletion = new(true), new(true)
	leaveCount(t, c, f.ref(), "3", owner)
	f.ownOperator("--successes=5", "--monitor-interval=0")

	verdict := f.await("ready=true reason=ProbesPassed count=5")
	assert.Equal(t, []metav1.OwnerReference{owner}, verdict.GetOwnerReferences())
	cluster.Throughout(t, quiet, func(t cluster.T) { require.Len(t, f.probed(), 2) })
}

func TestNeitherEventsNorARestartAddProbes(t *testing.T) {
	f := newFixture(t, http.StatusOK)
	first := f.ownOperator("--interval=1h")
	f.create(t, c)
	f.await(firstProbePassed)
	touch := func() {
		for i := range 10 {
			c.Patch(t, f.ref(), fmt.Sprintf(`metadata: {annotations: {touched: "%d"}}`, i))
		}
		c.Patch(t, verdictOf(f.ref()), "data: {reason: Edited}")
		f.await(firstProbePassed)
	}
	touch()

	first.Kill()
	second := f.ownOperator("--interval=1h")
	touch()
	cluster.Throughout(t, quiet, func(t cluster.T) { require.Len(t, f.probed(), 1) })
	assert.Len(t, f.writes(second), 1, "only the edit is undone")
}

func TestBypassSurvivesARunningProbe(t *testing.T) {
	f := newFixture(t, hang)
	process := f.ownOperator("--monitor-interval=0", "--timeout=1h")
	f.create(t, c)
	f.await("ready=false reason=Probing count=0")
	f.awaitProbes(1)

	// The operator learns of the edit only after its write is refused.
	release := process.Proxy.HoldWatches("configmaps")
	editCount(t, c, f.ref(), `"999"`)
	f.answer(http.StatusInternalServerError)
	cluster.Eventually(t, func(t cluster.T) {
		require.True(t, slices.ContainsFunc(f.writes(process), func(write proxy.Request) bool { return write.Status == http.StatusConflict }))
	})
	release()
	f.await("ready=true reason=ProbesPassed count=999")
	assert.Len(t, f.probed(), 1)
}

func TestRemovingTheCountRestartsTheStreak(t *testing.T) {
	f := readyFixture(t)
	firstReady := f.await(passed).Field(".data.firstReadyTime")
	f.answer(http.StatusForbidden)
	editCount(t, c, f.ref(), "null")
	assert.Contains(t, f.await(badStatus).Field(".data.message"), f.address.String()+"/livez: status 403")

	f.answer(http.StatusOK)
	assert.Equal(t, firstReady, f.await(passed).Field(".data.firstReadyTime"))
}

func TestAgeShortensTheStreakWithNoEvent(t *testing.T) {
	f := newFixture(t, http.StatusOK)
	f.ownOperator("--skip-age=3s", "--interval=1h", "--monitor-interval=0")
	f.create(t, c)
	f.await("ready=true reason=AssumedByAge count=1")
	assert.Len(t, f.probed(), 1)
}

func TestAgeOpensNoGateForAControlPlaneThatNeverAnswered(t *testing.T) {
	f := newFixture(t, http.StatusInternalServerError)
	f.ownOperator("--skip-age=1ms")
	f.create(t, c)
	f.awaitProbes(4)
	assert.Empty(t, f.await(badStatus).Field(".data.firstReadyTime"))
	f.answer(http.StatusOK)
	f.await("ready=true reason=AssumedByAge count=1 live=true")
}

func TestAVerdictThatRestedOnAgeAloneLastsUntilItsFirstProbe(t *testing.T) {
	for status, want := range map[int]string{http.StatusOK: "ready=true reason=AssumedByAge count=1", http.StatusInternalServerError: badStatus} {
		t.Run(http.StatusText(status), func(t *testing.T) {
			f := newFixture(t, hang)
			f.labels = unshared
			f.create(t, c)
			leaveCount(t, c, f.ref(), "0")
			c.Patch(t, verdictOf(f.ref()), `data: {ready: "true", reason: AssumedByAge,
  message: "The control plane is older than --skip-age, so it needs no streak of good probes"}`)
			process := f.ownOperator("--skip-age=1ms", "--monitor-interval=0", "--timeout=1h")
			f.awaitProbes(1)
			f.await("ready=true reason=AssumedByAge count=0")
			for _, write := range f.writes(process) {
				assert.NotContains(t, string(write.Body), "false")
			}
			f.answer(status)
			f.await(want)
		})
	}
}

func TestTrustFollowsTheRootCA(t *testing.T) {
	f := newFixture(t, http.StatusOK)
	rootCA := cluster.ConfigMaps.Ref(f.namespace, "root-ca")
	c.Patch(t, rootCA, "data: {ca.crt: broken}")
	f.ownOperator()
	f.create(t, c)
	assert.Contains(t, f.await("ready=false reason=TLSError count=0").Field(".data.message"), "root-ca")
	assert.Empty(t, f.probed())

	c.Patch(t, rootCA, fmt.Sprintf("data: {ca.crt: %q}", authorityPEM()))
	f.await(passed)
}

func TestChartsExtraCAIsTrusted(t *testing.T) {
	f := newFixture(t, http.StatusOK)
	c.Delete(t, cluster.ConfigMaps.Ref(f.namespace, "root-ca"))
	values := fmt.Sprintf("{extraCA: %q, watchNamespaces: [%s], vpcEndpointName: '', configMapSuffix: second}", authorityPEM(), f.namespace)
	c.InstallChart(t, cluster.Chart{Operator: name, Release: "extra-ca", Values: []string{Suite.Values, values}}).Start(t)
	f.awsAccess = "Public"
	f.create(t, c)
	c.Await(t, cluster.ConfigMaps.Ref(f.namespace, f.name+"-second"), ".data.reason", "ProbesPassed")
	f.await("ready=false reason=TLSError count=0")
}

func TestSkipCallsAllReadyWithNoProbe(t *testing.T) {
	f := newFixture(t, http.StatusOK)
	f.ownOperator("--skip-infrastructure-health-check")
	f.awsAccess = "Public"
	f.create(t, c)
	f.await("ready=true reason=Skipped count=0")
	cluster.Throughout(t, quiet, func(t cluster.T) { require.Empty(t, f.probed()) })
}

func TestLiveFollowsTheAPIServerAndNothingElseMoves(t *testing.T) {
	f := readyFixture(t)
	before, writes := f.await(passed), len(f.writes(shared))
	f.answer(http.StatusBadGateway)
	f.await("ready=true reason=ProbesPassed count=3 live=false liveReason=BadStatus")
	assert.Contains(t, c.AwaitEvent(t, f.ref(), "NotLive").Note, "status 502")
	assert.Equal(t, []float64{0}, shared.Metrics(t).Values("hcp_healthcheck_live", "namespace="+f.namespace))

	f.answer(http.StatusOK)
	assert.Equal(t, before.Field(".data"), f.await(passed).Field(".data"))
	f.awaitProbes(len(f.probed()) + 2)
	assert.Len(t, f.writes(shared), writes+2, "one for each change of live")
	assert.Equal(t, []float64{1}, shared.Metrics(t).Values("hcp_healthcheck_live", "namespace="+f.namespace))
}
