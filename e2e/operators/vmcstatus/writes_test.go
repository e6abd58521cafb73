package vmcstatus

import (
	"fmt"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"fleetops.dev/e2e/cluster"
)

const foreignCondition = `{"lastTransitionTime":"2024-01-01T01:00:00+01:00","message":"","reason":"Kept","status":"True","type":"Ready"}`

func TestAHeartbeatExpiresWithNoOtherChange(t *testing.T) {
	r := prepare(t, plain, "--agent-timeout=2s")
	r.create(t, vmcs, "edge", nil, "")
	r.start(t)
	r.await(t, "edge", row{"Pending", "Unknown", "", "Imported", "True"})

	// On a slow machine a heartbeat may be stale before it is seen.
	cluster.Eventually(t, func(t cluster.T) {
		r.heartbeat(t, "edge", time.Now().Add(time.Second), "v1.31.4")
		cluster.Sleep(t, 300*time.Millisecond)
		r.shows(t, "edge", row{"Active", "True", "v1.31.4", "Imported", "True"})
	})
	r.await(t, "edge", row{"Inactive", "False", "v1.31.4", "Imported", "True"})
	require.Len(t, r.requests("list", "verrazzanomanagedclusters"), 1)
}

func TestAHeartbeatThatChangesNothingCausesNoRequest(t *testing.T) {
	r := begin(t, plain)
	r.createRunning(t, "prod", "v1.34.2")
	r.heartbeat(t, "prod", time.Now(), "v1.34.2+agent")
	r.await(t, "prod", row{"Provisioned", "True", "v1.34.2+agent", kubeadmOnDocker, "True"})
	// During an upgrade, the agent's version would be in a condition's message.
	r.Patch(t, r.controlPlane("prod"), "spec: {version: v1.34.2}")
	r.Await(t, r.vmc("prod"), ".status.kubernetes.desiredVersion", "v1.34.2")
	cluster.AwaitSilence(t, quiet, r.proxy.Calls)

	r.proxy.Reset()
	for i := range 5 {
		r.heartbeat(t, "prod", time.Now().Add(time.Duration(i)*time.Second), "v1.34.3+agent")
	}
	r.catchUp(t)
	for _, call := range r.proxy.Calls() {
		require.True(t, call.Name == sentinel || call.IsEvent(), call)
	}

	r.heartbeat(t, "prod", time.Now().Add(-4*time.Minute), "v1.34.3+agent")
	r.await(t, "prod", row{"Provisioned", "False", "v1.34.2", kubeadmOnDocker, "True"})
}

func TestOneLockedStatusPatchThatKeepsEverythingElse(t *testing.T) {
	r := prepare(t, plain)
	before := r.create(t, vmcs, "lost", nil, `
spec: {caSecret: ca}
status:
  state: Provisioned
  provider: Stale
  apiUrl: https://lost.example
  kubernetes: {version: v1.20.0, distribution: k3s}
  clusterRef: {name: lost}
  conditions: [`+foreignCondition+`]`)
	r.start(t)
	r.await(t, "lost", row{"Unknown", "Unknown", "", "", "ClusterNotFound"})
	r.catchUp(t)

	writes := r.writesTo("lost")
	require.Len(t, writes, 1)
	require.Equal(t, "patch status application/merge-patch+json", writes[0].Verb+" "+writes[0].Subresource+" "+writes[0].ContentType)
	require.Contains(t, string(writes[0].Body), `"resourceVersion":"`+before.GetResourceVersion()+`"`)

	after := r.Get(t, r.vmc("lost"))
	require.JSONEq(t, foreignCondition, after.Field(".status.conditions[0]"))
	require.JSONEq(t, `{"distribution":"k3s"}`, after.Field(".status.kubernetes"))
	require.Equal(t, "https://lost.example", after.Field(".status.apiUrl"))
	require.Equal(t, "ca", after.Field(".spec.caSecret"))
	require.Empty(t, after.GetFinalizers())
}

func TestAConflictIsRecomputed(t *testing.T) {
	r := begin(t, plain)
	r.createRunning(t, "prod", "v1.34.2")
	r.await(t, "prod", provisioned("v1.34.2"))

	release := r.proxy.HoldWatches(vmcPlural)
	r.proxy.Reset()
	r.heartbeat(t, "prod", time.Now(), "v1.34.2+agent")
	r.PatchStatus(t, r.controlPlane("prod"), running("v1.35.0"))
	cluster.Eventually(t, func(t cluster.T) { require.NotEmpty(t, r.writesTo("prod")) })
	require.Equal(t, "v1.34.2+agent", rowOf(r.Get(t, r.vmc("prod"))).Version)
	release()
	r.await(t, "prod", row{"Provisioned", "True", "v1.34.2+agent", kubeadmOnDocker, "True"})
}

func TestNothingIsLostWhileOthersWriteAtOnce(t *testing.T) {
	const rounds = 20
	r := begin(t, plain)
	r.createRunning(t, "prod", "v1.34.2")
	r.await(t, "prod", provisioned("v1.34.2"))

	var writers sync.WaitGroup
	writers.Go(func() {
		// Each of these changes Reachable, so the operator rewrites the list of conditions.
		for i := range rounds {
			at := time.Now().Add(time.Duration(i%2*2-1) * time.Hour).UTC().Format(time.RFC3339)
			r.PatchStatus(t, r.vmc("prod"), fmt.Sprintf("status: {lastAgentConnectTime: %q, prometheusHost: host-%d}", at, i))
		}
	})
	for i := range rounds {
		cluster.Eventually(t, func(t cluster.T) {
			vmc := r.Get(t, r.vmc("prod"))
			conditions, _, _ := unstructured.NestedSlice(vmc.Object, "status", "conditions")
			conditions = append(conditions, map[string]any{"type": "Other" + strconv.Itoa(i), "status": "True"})
			require.NoError(t, unstructured.SetNestedSlice(vmc.Object, conditions, "status", "conditions"))
			_, err := r.Client(t, vmcs, r.namespace).UpdateStatus(t.Context(), vmc.Unstructured, metav1.UpdateOptions{})
			require.NoError(t, err)
		})
	}
	writers.Wait()

	r.await(t, "prod", row{"Provisioned", "True", "v1.34.2", kubeadmOnDocker, "True"})
	vmc := r.Get(t, r.vmc("prod"))
	require.Equal(t, fmt.Sprint("host-", rounds-1), vmc.Field(".status.prometheusHost"))
	for i := range rounds {
		require.Equal(t, "True", condition(vmc, "Other"+strconv.Itoa(i), "status"), i)
	}
}

func TestAVMCThatCannotBeReadIsReportedAndNotWritten(t *testing.T) {
	r := prepare(t, plain)
	// The API server takes this for a time. Kubernetes' own clients do not.
	r.create(t, vmcs, "odd", nil, `status: {lastAgentConnectTime: "2024-01-01t00:00:00z"}`)
	r.start(t)
	require.Contains(t, r.AwaitEvent(t, r.vmc("odd"), "Unreadable").Note, "status.lastAgentConnectTime has an unexpected")
	r.catchUp(t)
	require.Empty(t, r.writesTo("odd"))
	r.heartbeat(t, "odd", time.Now(), "v1.31.4")
	r.Await(t, r.vmc("odd"), ".status.state", "Active")
}
