package mhcwebhook_test

import (
	"bytes"
	"io"
	"net/http"
	"os"
	"path"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetops.dev/e2e/cluster"
	mhc "fleetops.dev/e2e/operators/mhcwebhook"
	"fleetops.dev/e2e/proxy"
)

func TestOnlyWritesThatNeedADefaultOrChangeTheSpecAreSent(t *testing.T) {
	t.Parallel()
	release := private(t)
	process := release.Start(t)
	mhc.AwaitAdmitting(t, local, release.Namespace)
	refs := map[cluster.Kind]cluster.Ref{}
	for kind, name := range map[cluster.Kind]string{mhc.V1Beta1: "first", mhc.V1Beta2: "second"} {
		check := healthy(kind, release.Namespace, name)
		check.Limit, check.Template = new(intstr.FromInt32(2)), &corev1.ObjectReference{APIVersion: "example.com/v1", Kind: "RebootTemplate", Name: "reboot"}
		refs[kind] = local.CreateObject(t, check.Object(t)).Ref()
	}
	process.Stop(t)

	both := []string{"metadata: {labels: null}", "metadata: {labels: {" + mhc.ClusterLabel + ": other}}"}
	for kind, needDefault := range map[cluster.Kind][]string{
		mhc.V1Beta1: {"spec: {nodeStartupTimeout: null}", "spec: {maxUnhealthy: null}", "spec: {remediationTemplate: {namespace: null}}"},
		mhc.V1Beta2: {"spec: {checks: {nodeStartupTimeoutSeconds: null}}", "spec: {checks: null}"},
	} {
		refusal := func(patch string) string {
			resource := "machinehealthchecks." + path.Base(kind.APIVersion) + ".cluster.x-k8s.io"
			return local.Kubectl(t, "", "patch", "-n", release.Namespace, resource, refs[kind].Name, "--type=merge", "-p", patch).Stderr
		}
		local.Patch(t, refs[kind], "metadata: {labels: {a: b}, finalizers: [example.com/hold]}")
		local.Patch(t, refs[kind], "metadata: {finalizers: null}")
		assert.Contains(t, refusal("spec: {selector: {matchLabels: {a: b}}}"), `failed calling webhook "validation.`)
		for _, patch := range append(needDefault, both...) {
			assert.Contains(t, refusal(patch), `failed calling webhook "default.`, patch)
		}
	}
}

func TestAReplicaThatLosesItsLeaseKeepsServingAndLeadsAgain(t *testing.T) {
	t.Parallel()
	release := private(t, quickRenewal)
	leader := release.Start(t)
	before := awaitServing(t, release, leader)
	finish := keepWriting(t, release)

	leader.Proxy.Intercept(func(request proxy.Request) proxy.Fault {
		return map[string]proxy.Fault{"leases": {Status: http.StatusInternalServerError}}[request.Resource]
	})
	cluster.Eventually(t, func(t cluster.T) {
		require.True(t, leader.Exited() || strings.Contains(leader.Log(), "Lost the Lease"))
	})
	require.True(t, leader.Ready())

	// Only a leader brings the Secret back.
	local.Delete(t, secretOf(release))
	cluster.Throughout(t, time.Second, func(t cluster.T) { require.False(t, local.Exists(t, secretOf(release))) })
	leader.Proxy.Intercept(func(proxy.Request) proxy.Fault { return proxy.Fault{} })
	assert.NotEqual(t, before["tls.crt"], awaitServing(t, release, leader)["tls.crt"])
	finish()
}

func TestCallersThatStallInLargeBodiesTakeLittleMemory(t *testing.T) {
	t.Parallel()
	release := private(t)
	process := release.Start(t)
	caller, check := mhc.CallerOf(t, local, release, process), healthy(mhc.V1Beta2, release.Namespace, "workers")
	review := check.Review(check.JSON(), nil)
	large := append(bytes.Repeat([]byte(" "), 6<<20), review...)
	var request bytes.Buffer
	require.NoError(t, caller.Request("validate", check.Kind, large).Write(&request))

	var callers sync.WaitGroup
	for range 22 {
		connection, err := caller.Dial()
		require.NoError(t, err)
		require.NoError(t, connection.SetDeadline(time.Now().Add(cluster.Patience)))
		callers.Go(func() {
			defer connection.Close()
			_, _ = connection.Write(request.Bytes()[:request.Len()-1]) // The server may give up first.
			_, err := io.Copy(io.Discard, connection)
			assert.NotErrorIs(t, err, os.ErrDeadlineExceeded, "the server waits for ever")
		})
	}
	assert.True(t, caller.Ask(t, "validate", check.Kind, review).Allowed)
	callers.Wait()
	assert.True(t, caller.Ask(t, "validate", check.Kind, large).Allowed)
	peak := cluster.PeakMemory(t, process.PID())
	t.Logf("peak memory: %d MiB", peak>>20)
	assert.Less(t, peak, int64(128<<20))
}
