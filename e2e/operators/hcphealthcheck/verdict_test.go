package hcphealthcheck

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/proxy"
)

func TestNewVerdictIsOneWrite(t *testing.T) {
	f := newFixture(t, http.StatusOK)
	f.labels = unshared
	created := f.create(t, c)
	process := f.ownOperator("--successes=1")
	for _, condition := range []string{"create", "jsonpath={.data.ready}=true"} {
		c.Kubectl(t, "", "wait", "-n", f.namespace, "configmap/"+verdictOf(f.ref()).Name, "--for="+condition, "--timeout=80s").Must(t)
	}
	verdict := f.await("ready=true reason=ProbesPassed count=1 live=true")

	owner := created.AsOwner()
	owner.Controller = new(true)
	assert.Equal(t, []metav1.OwnerReference{owner}, verdict.GetOwnerReferences())
	assert.Equal(t, string(owner.UID), verdict.GetAnnotations()[ownerAnnotation])
	assert.Equal(t, name, verdict.GetLabels()["app.kubernetes.io/managed-by"])
	assert.Regexp(t, `^\d{4}-\d\d-\d\dT[\d:]{8}\.\d+Z$`, verdict.Field(".data.firstReadyTime"))
	assert.Len(t, f.writes(process), 1)
}

func TestDeletingIsWrittenButNeverCreated(t *testing.T) {
	f := newFixture(t, http.StatusOK)
	f.finalizers = []string{"example.com/hold"}
	f.create(t, c)
	f.await(passed)
	c.Delete(t, f.ref())
	f.await("ready=false reason=Deleting count=3")

	c.Delete(t, verdictOf(f.ref()))
	probes := len(f.probed())
	cluster.Throughout(t, quiet, func(t cluster.T) { require.False(t, c.Exists(t, verdictOf(f.ref()))) })
	assert.LessOrEqual(t, len(f.probed()), probes+1, "one may have been on its way")
}

func TestEarlierControlPlanesVerdictStartsAfresh(t *testing.T) {
	f := newFixture(t, http.StatusServiceUnavailable)
	earlier := metav1.OwnerReference{APIVersion: controlPlanes.APIVersion, Kind: controlPlanes.Kind, Name: f.name, UID: "earlier", Controller: new(true)}
	leaveCount(t, c, f.ref(), "999", earlier)
	f.create(t, c)
	assert.Equal(t, []metav1.OwnerReference{earlier}, f.await(badStatus).GetOwnerReferences())
	f.answer(http.StatusOK)
	f.await(passed)
}

func TestCollectingARestoredVerdictRestartsNoStreak(t *testing.T) {
	f := newFixture(t, http.StatusOK)
	backedUp := metav1.OwnerReference{APIVersion: controlPlanes.APIVersion, Kind: controlPlanes.Kind, Name: f.name, UID: "backed-up", Controller: new(true)}
	leaveCount(t, c, f.ref(), "3", backedUp)
	f.ownOperator("--monitor-interval=0")
	restored := f.create(t, c)
	before := f.await("ready=true reason=ProbesPassed count=3")

	// As the garbage collector does, since the owner is gone.
	c.Delete(t, verdictOf(f.ref()))
	after := f.await("ready=true reason=ProbesPassed count=3")
	assert.Equal(t, before.Field(".data"), after.Field(".data"))
	assert.Equal(t, restored.GetUID(), after.GetOwnerReferences()[0].UID)
	assert.Len(t, f.probed(), 3)
}

func TestUnownedBypassIsAdoptedWithNoProbe(t *testing.T) {
	f := newFixture(t, http.StatusServiceUnavailable)
	f.ownOperator("--monitor-interval=0")
	leaveCount(t, c, f.ref(), "999")
	f.create(t, c)
	assert.Empty(t, f.await("ready=true reason=ProbesPassed count=999").GetOwnerReferences())
	assert.Empty(t, f.probed())
}

func TestForeignConfigMapIsLeftAloneUntilItGoes(t *testing.T) {
	f := newFixture(t, http.StatusOK)
	leaveCount(t, c, f.ref(), "2", metav1.OwnerReference{APIVersion: "apps/v1", Kind: "Deployment", Name: "other", UID: "other", Controller: new(true)})
	f.create(t, c)
	assert.Contains(t, c.AwaitEvent(t, f.ref(), "VerdictConflict").Note, "Deployment other")
	c.Patch(t, f.ref(), "metadata: {annotations: {touched: once}}")
	cluster.Throughout(t, quiet, func(t cluster.T) { require.Empty(t, f.writes(shared)) })
	f.awaitEvents("Warning VerdictConflict")
	assert.Empty(t, f.probed())

	c.Delete(t, verdictOf(f.ref()))
	f.await(passed)
}

func TestEditsAreUndoneAndOtherKeysKept(t *testing.T) {
	f := readyFixture(t)
	message := f.await(passed).Field(".data.message")
	c.Patch(t, verdictOf(f.ref()), `
metadata: {labels: {app.kubernetes.io/managed-by: null, fleetops.dev/ready: "false", team: blue}, annotations: {ticket: "7"}}
data: {ready: "false", reason: Timeout, message: edited, note: kept}`)
	verdict := f.await(passed)
	assert.Equal(t, map[string]string{"app.kubernetes.io/managed-by": name, readyLabel: "true", liveLabel: "true", "team": "blue"}, verdict.GetLabels())
	assert.Equal(t, []string{message, "kept", "7"}, []string{verdict.Field(".data.message"), verdict.Field(".data.note"), verdict.GetAnnotations()["ticket"]})

	f.answer(http.StatusServiceUnavailable)
	c.Delete(t, verdictOf(f.ref()))
	f.await(badStatus)
}

func TestRepeatedFailureWritesNothingEvenAfterARestart(t *testing.T) {
	f := newFixture(t, http.StatusServiceUnavailable)
	process := f.ownOperator()
	f.create(t, c)
	before := f.await(badStatus)
	f.awaitProbes(len(f.probed()) + 3)
	process.Kill()

	process = f.ownOperator()
	f.awaitProbes(len(f.probed()) + 3)
	assert.Empty(t, f.writes(process))
	assert.Equal(t, before.GetResourceVersion(), f.await(badStatus).GetResourceVersion())
}

func TestFailedWritesLoseNoProbeAndCountNoneTwice(t *testing.T) {
	f := newFixture(t, http.StatusOK)
	process := f.ownOperator("--monitor-interval=0")
	var writes atomic.Int64
	process.Proxy.Intercept(func(request proxy.Request) proxy.Fault {
		if !request.IsWrite() {
			return proxy.Fault{}
		}
		return []proxy.Fault{{LoseReply: true}, {Status: http.StatusInternalServerError}, {Status: http.StatusConflict}}[writes.Add(1)%3]
	})
	f.create(t, c)
	f.await("ready=true reason=ProbesPassed count=3")
	c.AwaitEvent(t, f.ref(), "ProbesPassed")
	assert.Len(t, f.probed(), 3)
}

func TestUndecodableControlPlaneFailsAlone(t *testing.T) {
	f := newFixture(t, http.StatusOK)
	f.labels = unshared
	// HyperShift's CRD admits this CIDR and its Go type does not, which would keep a plain informer from syncing.
	f.machineNetwork = "999.0.0.0/8"
	f.create(t, c)
	bad := f.plane
	bad.name = "bad"
	broken := bad.create(t, c)
	require.NoError(t, unstructured.SetNestedField(broken.Object, "six", "status", "controlPlaneEndpoint", "port"))
	c.Store(t, broken)
	f.ownOperator()

	f.await(passed)
	assert.Contains(t, c.AwaitEvent(t, bad.ref(), "Unreadable").Note, "status.controlPlaneEndpoint.port")
	assert.False(t, c.Exists(t, verdictOf(bad.ref())))

	c.Delete(t, bad.ref())
	bad.create(t, c)
	awaitVerdict(t, c, bad.ref(), passed)
}

func TestNameThatLeavesNoRoomForTheSuffixIsReported(t *testing.T) {
	f := newFixture(t, http.StatusOK)
	f.name = strings.Repeat("n", 240)
	f.create(t, c)
	assert.Contains(t, c.AwaitEvent(t, f.ref(), "VerdictNotWritten").Note, "no more than 253")
}

func TestOnlyVerdictsAreWrittenAndOnlyNamedObjectsCached(t *testing.T) {
	f := newFixture(t, http.StatusOK)
	process := f.ownOperator()
	f.create(t, c)
	paused := c.Patch(t, f.ref(), "spec: {pausedUntil: 'true'}")
	f.await(passed)
	editCount(t, c, f.ref(), "null")
	f.await(passed)
	assert.Equal(t, paused, c.Get(t, f.ref()))

	for _, request := range process.Proxy.Requests() {
		if request.IsWrite() {
			assert.Equal(t, "configmaps", request.Resource)
		}
		if (request.Verb == "list" || request.Verb == "watch") && (request.Resource == "configmaps" || request.Resource == "services") {
			assert.Regexp(t, `fieldSelector=metadata.name|labelSelector=app.kubernetes.io%2Fmanaged-by`, request.URI)
		}
	}
	for _, right := range []string{"get secrets", "patch hostedcontrolplanes", "delete configmaps", "list services"} {
		assert.False(t, release.Can(t, append(strings.Fields(right), "-n", f.namespace)...), right)
	}
}

func TestOneEventForEachReasonAndMetricsThatGoWithTheControlPlane(t *testing.T) {
	f := newFixture(t, http.StatusServiceUnavailable)
	f.labels = unshared
	f.awsAccess = "Public"
	f.create(t, c)
	setVpcEndpoint(t, c, f.namespace, "rejected")
	process := f.ownOperator("--monitor-interval=0")
	f.await(badStatus)
	f.awaitProbes(3)
	assert.Equal(t, []float64{0}, process.Metrics(t).Values("hcp_healthcheck_ready", "namespace="+f.namespace, "name=main"))

	f.answer(http.StatusOK)
	f.await("ready=false reason=VpcEndpointFailed count=3")
	setVpcEndpoint(t, c, f.namespace, "available")
	f.await("ready=true reason=ProbesPassed count=3")
	f.awaitEvents("Warning BadStatus", "Normal Probing", "Warning VpcEndpointFailed", "Normal ProbesPassed")

	metrics := process.Metrics(t)
	assert.Equal(t, []float64{1}, metrics.Values("hcp_healthcheck_ready"))
	assert.EqualValues(t, 3, metrics.Sum("hcp_healthcheck_probes_total", "result=Success"))
	assert.EqualValues(t, len(f.probed())-3, metrics.Sum("hcp_healthcheck_probes_total", "result=BadStatus"))
	assert.EqualValues(t, len(f.probed()), metrics.Sum("hcp_healthcheck_probe_duration_seconds"))

	c.Delete(t, f.ref())
	cluster.Eventually(t, func(t cluster.T) { require.Empty(t, process.Metrics(t).Values("hcp_healthcheck_ready")) })
}

func TestAvailabilityAndVpcEndpointStayInForce(t *testing.T) {
	f := newFixture(t, http.StatusOK)
	f.awsAccess = "PublicAndPrivate"
	setVpcEndpoint(t, c, f.namespace, "pending")
	f.create(t, c)
	f.await(vpcPending)
	setVpcEndpoint(t, c, f.namespace, "Available")
	ready := f.await(passed)
	_, err := time.Parse(time.RFC3339, ready.Field(".data.firstReadyTime"))
	require.NoError(t, err)

	setVpcEndpoint(t, c, f.namespace, "partial")
	f.await("ready=false reason=VpcEndpointUnknown count=3 live=true")
	setAvailable(t, c, f.ref(), metav1.ConditionFalse)
	f.await("ready=false reason=NotAvailable count=3 live=true")
	setVpcEndpoint(t, c, f.namespace, "available")
	setAvailable(t, c, f.ref(), metav1.ConditionTrue)
	assert.Equal(t, ready.Field(".data"), f.await(passed).Field(".data"))
}
