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

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/proxy"
)

func TestNewVerdictIsOneWrite(t *testing.T) {
	s := newSite(t, http.StatusOK)
	s.labels = unshared
	created := s.create(t, c)
	process := s.ownOperator("--successes=1")
	for _, condition := range []string{"create", "jsonpath={.data.ready}=true"} {
		c.Kubectl(t, "", "wait", "-n", s.namespace, "configmap/"+verdictOf(s.ref()).Name, "--for="+condition, "--timeout=80s").Must(t)
	}
	verdict := s.await("ready=true reason=ProbesPassed count=1 live=true")

	owner := created.AsOwner()
	owner.Controller = new(true)
	assert.Equal(t, []metav1.OwnerReference{owner}, verdict.GetOwnerReferences())
	assert.Equal(t, string(owner.UID), verdict.GetAnnotations()[ownerAnnotation])
	assert.Equal(t, name, verdict.GetLabels()["app.kubernetes.io/managed-by"])
	assert.Regexp(t, `^\d{4}-\d\d-\d\dT[\d:]{8}\.\d+Z$`, verdict.Field(".data.firstReadyTime"))
	assert.Len(t, s.writes(process), 1)
}

func TestDeletingIsWrittenButNeverCreated(t *testing.T) {
	s := newSite(t, http.StatusOK)
	s.finalizers = []string{"example.com/hold"}
	s.create(t, c)
	s.await(passed)
	c.Delete(t, s.ref())
	s.await("ready=false reason=Deleting count=3")

	c.Delete(t, verdictOf(s.ref()))
	probes := len(s.probed())
	cluster.Throughout(t, quiet, func(t cluster.T) { require.False(t, c.Exists(t, verdictOf(s.ref()))) })
	assert.LessOrEqual(t, len(s.probed()), probes+1, "one may have been on its way")
}

func TestEarlierControlPlanesVerdictStartsAfresh(t *testing.T) {
	s := newSite(t, http.StatusServiceUnavailable)
	earlier := metav1.OwnerReference{APIVersion: controlPlanes.APIVersion, Kind: controlPlanes.Kind, Name: s.name, UID: "earlier", Controller: new(true)}
	leaveCount(t, c, s.ref(), "999", earlier)
	s.create(t, c)
	assert.Equal(t, []metav1.OwnerReference{earlier}, s.await(badStatus).GetOwnerReferences())
	s.answer(http.StatusOK)
	s.await(passed)
}

func TestUnownedBypassIsAdoptedWithNoProbe(t *testing.T) {
	s := newSite(t, http.StatusServiceUnavailable)
	s.ownOperator("--monitor-interval=0")
	leaveCount(t, c, s.ref(), "999")
	s.create(t, c)
	assert.Empty(t, s.await("ready=true reason=ProbesPassed count=999").GetOwnerReferences())
	assert.Empty(t, s.probed())
}

func TestForeignConfigMapIsLeftAloneUntilItGoes(t *testing.T) {
	s := newSite(t, http.StatusOK)
	leaveCount(t, c, s.ref(), "2", metav1.OwnerReference{APIVersion: "apps/v1", Kind: "Deployment", Name: "other", UID: "other", Controller: new(true)})
	s.create(t, c)
	assert.Contains(t, c.AwaitEvent(t, s.ref(), "VerdictConflict").Note, "Deployment other")
	c.Patch(t, s.ref(), "metadata: {annotations: {stirred: once}}")
	cluster.Throughout(t, quiet, func(t cluster.T) { require.Empty(t, s.writes(shared)) })
	s.awaitEvents("Warning VerdictConflict")
	assert.Empty(t, s.probed())

	c.Delete(t, verdictOf(s.ref()))
	s.await(passed)
}

func TestEditsAreUndoneAndOtherKeysKept(t *testing.T) {
	s := readySite(t)
	message := s.await(passed).Field(".data.message")
	c.Patch(t, verdictOf(s.ref()), `
metadata: {labels: {app.kubernetes.io/managed-by: null, fleetops.dev/ready: "false", team: blue}, annotations: {ticket: "7"}}
data: {ready: "false", reason: Timeout, message: edited, note: kept}`)
	verdict := s.await(passed)
	assert.Equal(t, map[string]string{"app.kubernetes.io/managed-by": name, readyLabel: "true", "team": "blue"}, verdict.GetLabels())
	assert.Equal(t, []string{message, "kept", "7"}, []string{verdict.Field(".data.message"), verdict.Field(".data.note"), verdict.GetAnnotations()["ticket"]})

	s.answer(http.StatusServiceUnavailable)
	c.Delete(t, verdictOf(s.ref()))
	s.await(badStatus)
}

func TestRepeatedFailureWritesNothingEvenAfterARestart(t *testing.T) {
	s := newSite(t, http.StatusServiceUnavailable)
	process := s.ownOperator()
	s.create(t, c)
	before := s.await(badStatus)
	s.awaitProbes(len(s.probed()) + 3)
	process.Kill()

	process = s.ownOperator()
	s.awaitProbes(len(s.probed()) + 3)
	assert.Empty(t, s.writes(process))
	assert.Equal(t, before.GetResourceVersion(), s.await(badStatus).GetResourceVersion())
}

func TestFailedWritesLoseNoProbeAndCountNoneTwice(t *testing.T) {
	s := newSite(t, http.StatusOK)
	process := s.ownOperator("--monitor-interval=0")
	var writes atomic.Int64
	process.Proxy.Intercept(func(request proxy.Request) proxy.Fault {
		if !request.IsWrite() {
			return proxy.Fault{}
		}
		return []proxy.Fault{{LoseReply: true}, {Status: http.StatusInternalServerError}, {Status: http.StatusConflict}}[writes.Add(1)%3]
	})
	s.create(t, c)
	s.await("ready=true reason=ProbesPassed count=3")
	c.AwaitEvent(t, s.ref(), "ProbesPassed")
	assert.Len(t, s.probed(), 3)
}

// HyperShift's CRD admits this CIDR and its Go type does not, which would keep a plain informer from syncing.
func TestUndecodableControlPlaneFailsAlone(t *testing.T) {
	s := newSite(t, http.StatusOK)
	s.labels = unshared
	bad := s.plane
	bad.name, bad.machineNetwork = "bad", "999.0.0.0/8"
	bad.create(t, c)
	s.create(t, c)
	s.ownOperator()

	s.await(passed)
	assert.Contains(t, c.AwaitEvent(t, bad.ref(), "Unreadable").Note, "spec.networking.machineNetwork.0.cidr")
	assert.False(t, c.Exists(t, verdictOf(bad.ref())))

	c.Delete(t, bad.ref())
	bad.machineNetwork = "10.0.0.0/8"
	bad.create(t, c)
	awaitVerdict(t, c, bad.ref(), passed)
}

func TestNameThatLeavesNoRoomForTheSuffixIsReported(t *testing.T) {
	s := newSite(t, http.StatusOK)
	s.name = strings.Repeat("n", 240)
	s.create(t, c)
	assert.Contains(t, c.AwaitEvent(t, s.ref(), "VerdictNotWritten").Note, "no more than 253")
}

func TestOnlyVerdictsAreWrittenAndOnlyNamedObjectsCached(t *testing.T) {
	s := newSite(t, http.StatusOK)
	process := s.ownOperator()
	s.create(t, c)
	paused := c.Patch(t, s.ref(), "spec: {pausedUntil: 'true'}")
	s.await(passed)
	editCount(t, c, s.ref(), "null")
	s.await(passed)
	assert.Equal(t, paused, c.Get(t, s.ref()))

	for _, request := range process.Proxy.Requests() {
		if request.IsWrite() {
			assert.Equal(t, "configmaps", request.Resource)
		}
		if (request.Verb == "list" || request.Verb == "watch") && (request.Resource == "configmaps" || request.Resource == "services") {
			assert.Regexp(t, `fieldSelector=metadata.name|labelSelector=app.kubernetes.io%2Fmanaged-by`, request.URI)
		}
	}
	for _, right := range []string{"get secrets", "patch hostedcontrolplanes", "delete configmaps", "list services"} {
		assert.False(t, release.Can(t, append(strings.Fields(right), "-n", s.namespace)...), right)
	}
}

func TestOneEventForEachReasonAndMetricsThatGoWithTheControlPlane(t *testing.T) {
	s := newSite(t, http.StatusServiceUnavailable)
	s.labels = unshared
	s.awsAccess = "Public"
	s.create(t, c)
	setVpcEndpoint(t, c, s.namespace, "rejected")
	process := s.ownOperator("--monitor-interval=0")
	s.await(badStatus)
	s.awaitProbes(3)
	assert.Equal(t, []float64{0}, process.Metrics(t).Values("hcp_healthcheck_ready", "namespace="+s.namespace, "name=main"))

	s.answer(http.StatusOK)
	s.await("ready=false reason=VpcEndpointFailed count=3")
	setVpcEndpoint(t, c, s.namespace, "available")
	s.await("ready=true reason=ProbesPassed count=3")
	s.awaitEvents("Warning BadStatus", "Normal Probing", "Warning VpcEndpointFailed", "Normal ProbesPassed")

	metrics := process.Metrics(t)
	assert.Equal(t, []float64{1}, metrics.Values("hcp_healthcheck_ready"))
	assert.EqualValues(t, 3, metrics.Sum("hcp_healthcheck_probes_total", "result=Success"))
	assert.EqualValues(t, len(s.probed())-3, metrics.Sum("hcp_healthcheck_probes_total", "result=BadStatus"))
	assert.EqualValues(t, len(s.probed()), metrics.Sum("hcp_healthcheck_probe_duration_seconds"))

	c.Delete(t, s.ref())
	cluster.Eventually(t, func(t cluster.T) { require.Empty(t, process.Metrics(t).Values("hcp_healthcheck_ready")) })
}

func TestAvailabilityAndVpcEndpointStayInForce(t *testing.T) {
	s := newSite(t, http.StatusOK)
	s.awsAccess = "PublicAndPrivate"
	s.create(t, c)
	s.await(vpcPending)
	setVpcEndpoint(t, c, s.namespace, "Available")
	ready := s.await(passed)
	_, err := time.Parse(time.RFC3339, ready.Field(".data.firstReadyTime"))
	require.NoError(t, err)

	setVpcEndpoint(t, c, s.namespace, "partial")
	s.await("ready=false reason=VpcEndpointUnknown count=3 live=true")
	setAvailable(t, c, s.ref(), metav1.ConditionFalse)
	s.await("ready=false reason=NotAvailable count=3 live=true")
	setVpcEndpoint(t, c, s.namespace, "available")
	setAvailable(t, c, s.ref(), metav1.ConditionTrue)
	assert.Equal(t, ready.Field(".data"), s.await(passed).Field(".data"))
}
