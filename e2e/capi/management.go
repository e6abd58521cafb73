// Package capi turns the local cluster into a management cluster: it runs
// Cluster API's real managers with their webhooks, and makes workload clusters
// that exist only in the memory of the Dev provider.
package capi

import (
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/util/cert"

	"fleetops.dev/e2e/cluster"
)

// Management is the local cluster with Cluster API running in it.
type Management struct{ *cluster.Cluster }

// manager is one of Cluster API's programs. Its manifests are in a folder of a module that hack/capi pins.
type manager struct {
	tool, module, folder string
	args                 []string
}

const (
	coreModule = "sigs.k8s.io/cluster-api"
	testModule = coreModule + "/test"

	topologyGate = "--feature-gates=ClusterTopology=true"
	// inMemoryDebugAddress is where the Dev provider always listens. It has no flag for that.
	inMemoryDebugAddress = "127.0.0.1:19000"
)

var (
	devProvider = manager{"capi-dev", testModule, "infrastructure/docker", []string{topologyGate}}
	managers    = []manager{
		{"capi-core", coreModule, "core", []string{topologyGate}},
		{"capi-control-plane", coreModule, "controlplane/kubeadm", []string{topologyGate}},
		{"capi-bootstrap", coreModule, "bootstrap/kubeadm", nil},
		devProvider,
	}
)

// Start runs a management cluster until t ends. Of the named CRDs, it installs
// those that Cluster API does not bring itself.
func Start(t cluster.T, crds ...cluster.CRD) *Management {
	t.Helper()
	listener, err := net.Listen("tcp", inMemoryDebugAddress)
	require.NoError(t, err, "the in-memory provider has fixed ports, so a machine can run only one of these suites at a time")
	require.NoError(t, listener.Close())

	m := &Management{cluster.Start(t)}
	certDir, caBundle := writeServingCertificate(t)

	// Each manager watches the kinds of the others, so all CRDs come first.
	webhooks := make([]string, len(managers))
	cluster.Parallel(t, len(managers), len(managers), func(t cluster.T, i int) {
		webhooks[i] = cluster.FreeAddress(t)
		m.installManifests(t, managers[i], webhooks[i], caBundle)
	})
	for _, crd := range crds {
		if !m.Exists(t, cluster.Definitions.Ref("", crd.Name())) {
			m.InstallCRDs(t, crd)
		}
	}
	for i, manager := range managers {
		m.startManager(t, manager, webhooks[i], certDir)
	}

	// Cluster API leaves part of a deletion to the garbage collector.
	m.StartDaemon(t, "kube-controller-manager", []string{
		"--controllers=garbage-collector-controller,namespace-controller", "--leader-elect=false", "--secure-port=0",
	}, nil)
	return m
}

func writeServingCertificate(t cluster.T) (dir string, caBundle []byte) {
	t.Helper()
	chain, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	require.NoError(t, err)
	dir = cluster.TempDir(t)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "tls.crt"), chain, 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "tls.key"), key, 0o600))
	return dir, chain
}

var probeClient = &http.Client{Timeout: 10 * time.Second, Transport: &http.Transport{DisableKeepAlives: true}}

// startManager returns once the manager's webhooks answer.
func (m *Management) startManager(t cluster.T, manager manager, webhookAddress, certDir string) {
	t.Helper()
	_, webhookPort, err := net.SplitHostPort(webhookAddress)
	require.NoError(t, err)
	health := cluster.FreeAddress(t)
	args := append([]string{
		"--webhook-port=" + webhookPort, "--webhook-cert-dir=" + certDir, "--health-addr=" + health, "--diagnostics-address=0", "--v=0",
	}, manager.args...)
	// The Dev provider also has a Docker backend, which must not find the user's daemon.
	env := []string{"POD_IP=127.0.0.1", "DOCKER_HOST=unix://" + filepath.Join(certDir, "no-docker.sock")}
	exited := m.StartDaemon(t, manager.tool, args, env)

	ended := false
	cluster.Eventually(t, func(t cluster.T) {
		select {
		case <-exited:
			ended = true
		default:
			response, err := probeClient.Get("http://" + health + "/readyz")
			require.NoError(t, err, manager.tool)
			defer response.Body.Close()
			require.Equal(t, http.StatusOK, response.StatusCode, manager.tool)
		}
	})
	require.False(t, ended, "%s exited", manager.tool)
}
