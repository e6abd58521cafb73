package vmcstatus

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
)

// createSilent makes a Cluster of which nothing reports the version. Discovery makes its VMC.
func (r *run) createSilent(t cluster.T, name, kubeconfig string) {
	r.createKubeconfig(t, name, kubeconfig)
	r.createCluster(t, name, nil)
}

func silent(resolved string) row {
	return row{"Provisioned", "Unknown", "", kubeadmOnDocker, resolved}
}

func serve(t *testing.T, handler http.HandlerFunc) (url string, requests *atomic.Int32) {
	requests = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		requests.Add(1)
		handler(w, request)
	}))
	t.Cleanup(server.Close)
	return server.URL, requests
}

func answerVersion(w http.ResponseWriter, _ *http.Request) {
	fmt.Fprint(w, `{"gitVersion": "v1.32.9"}`)
}

func TestTheVersionComesFromASecondAPIServerAndSurvivesARestart(t *testing.T) {
	r := begin(t, full)
	workload, err := other.Clientset.Discovery().ServerVersion()
	require.NoError(t, err)
	r.createSilent(t, "real", cluster.ReadFile(t, other.Kubeconfig))
	r.await(t, "real", provisioned(workload.GitVersion))

	r.restart(t)
	cluster.Eventually(t, func(t cluster.T) {
		require.Equal(t, 1.0, r.process.Metrics(t).Sum("vmc_status_version_probes_total", "result=success"))
	})
	r.catchUp(t)
	require.Empty(t, r.writesTo("real"))
	require.Len(t, r.requests("get", "secrets"), 1)
	require.Empty(t, append(r.requests("list", "secrets"), r.requests("watch", "secrets")...))
}

func TestNoProbeUnlessAskedForAndNeeded(t *testing.T) {
	r := prepare(t, full)
	url, requests := serve(t, answerVersion)
	r.createSilent(t, "silent", kubeconfigFor(url, "", ""))
	r.createControlPlane(t, "reporting", "v1.34.2")
	r.createSilent(t, "reporting", kubeconfigFor(url, "", ""))

	r.start(t, "--probe-version=false")
	r.await(t, "silent", silent("ControlPlaneNotFound"))
	require.Empty(t, r.requests("get", "secrets"))
	require.Zero(t, requests.Load())

	r.restart(t)
	r.await(t, "silent", provisioned("v1.32.9"))
	r.PatchStatus(t, r.cluster("silent"), "status: {phase: Failed}")
	r.Await(t, r.vmc("silent"), ".status.state", "Failed")
	r.shows(t, "reporting", provisioned("v1.34.2"))
	require.EqualValues(t, 1, requests.Load())
}

func TestAClusterThatHangsDelaysNothingElse(t *testing.T) {
	r := prepare(t, full, "--workers=1")
	hangs, _ := serve(t, func(_ http.ResponseWriter, request *http.Request) { <-request.Context().Done() })
	answers, _ := serve(t, answerVersion)
	// One after the other, these would take longer than a test waits.
	const hanging = 20
	for i := range hanging {
		r.createSilent(t, fmt.Sprint("hangs-", i), kubeconfigFor(hangs, "", ""))
	}
	r.createSilent(t, "works", kubeconfigFor(answers, "", ""))
	r.start(t)
	r.await(t, "works", provisioned("v1.32.9"))
	for i := range hanging {
		r.await(t, fmt.Sprint("hangs-", i), silent("ReadFailed"))
	}
	require.Contains(t, r.whyUnresolved(t, "hangs-0"), "did not answer within 5s")

	first := string(r.writesTo("hangs-0")[0].Body)
	require.Contains(t, first, `"state":"Provisioned"`)
	require.NotContains(t, first, "ReadFailed", "the other fields waited for the probe")
}

func TestAKubeconfigThatRunsOrReadsAnythingIsRefused(t *testing.T) {
	r := prepare(t, full)
	url, requests := serve(t, answerVersion)
	ran, pipe := filepath.Join(t.TempDir(), "ran"), filepath.Join(t.TempDir(), "pipe")
	// Opening a pipe blocks, so a probe that touched this one would never report.
	require.NoError(t, syscall.Mkfifo(pipe, 0o600))
	refused := map[string]string{
		"exec":                  kubeconfigFor(url, fmt.Sprintf("exec: {apiVersion: client.authentication.k8s.io/v1, interactiveMode: Never, command: touch, args: [%q]}", ran), ""),
		"auth-provider":         kubeconfigFor(url, "auth-provider: {name: oidc}", ""),
		"tokenFile":             kubeconfigFor(url, fmt.Sprintf("tokenFile: %q", pipe), ""),
		"client-certificate":    kubeconfigFor(url, fmt.Sprintf("client-certificate: %q", pipe), ""),
		"client-key":            kubeconfigFor(url, fmt.Sprintf("client-key: %q", pipe), ""),
		"certificate-authority": kubeconfigFor(url, "", fmt.Sprintf("certificate-authority: %q", pipe)),
	}
	for field, kubeconfig := range refused {
		r.createSilent(t, strings.ToLower(field), kubeconfig)
	}
	r.start(t)
	for field := range refused {
		r.await(t, strings.ToLower(field), silent("ReadFailed"))
		require.Contains(t, r.whyUnresolved(t, strings.ToLower(field)), "is refused because it has "+field+";")
	}
	require.Zero(t, requests.Load())
	_, err := os.Stat(ran)
	require.ErrorIs(t, err, os.ErrNotExist)

	r.Patch(t, cluster.Secrets.Ref(r.namespace, "exec-kubeconfig"), fmt.Sprintf("stringData: {value: %q}", kubeconfigFor(url, "", "")))
	r.await(t, "exec", provisioned("v1.32.9"))
}
