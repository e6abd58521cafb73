package released_test

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/proxy"
)

const count = `.metadata.annotations.routemonitor\.managed\.openshift\.io/successful-healthchecks`

// storedReasons has the reason of each verdict. Its namespace is "hosted-" and the key.
var storedReasons = map[string]string{
	"passed": "ProbesPassed", "adopted": "ProbesPassed", "not-live": "ProbesPassed", "old": "AssumedByAge", "skipped": "Skipped",
	"deleting": "Deleting", "not-available": "NotAvailable", "no-endpoint": "NoEndpoint", "probing": "Probing",
	"timeout": "Timeout", "tls-error": "TLSError", "bad-status": "BadStatus", "unreachable": "Unreachable",
	"vpc-pending": "VpcEndpointPending", "vpc-failed": "VpcEndpointFailed", "vpc-unknown": "VpcEndpointUnknown",
}

func verdict(state string) cluster.Ref {
	return cluster.ConfigMaps.Ref("hosted-"+state, "main-kube-apiserver-rmo-healthcheck")
}

func controlPlane(state string) cluster.Ref {
	return cluster.HostedControlPlanes.Stored().Ref("hosted-"+state, "main")
}

// hostedServers stand in for the API servers of the capture. Each fails as it did then, until they are mended.
type hostedServers struct {
	mended atomic.Bool
	// ports has today's port for each captured one.
	ports  map[string]string
	rootCA []byte
}

func startHostedServers(t *testing.T) *hostedServers {
	servers := &hostedServers{ports: map[string]string{}}
	for capturedPort, answer := range map[string]http.HandlerFunc{
		"11001": func(http.ResponseWriter, *http.Request) {},
		"11002": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
		"11003": func(_ http.ResponseWriter, request *http.Request) { <-request.Context().Done() },
		"11004": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			if !servers.mended.Load() {
				answer(w, request)
			}
		}))
		server.Config.ErrorLog = log.New(io.Discard, "", 0)
		server.StartTLS()
		t.Cleanup(server.Close)
		servers.ports[capturedPort] = strconv.Itoa(server.Listener.Addr().(*net.TCPAddr).Port)
		servers.rootCA = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	}
	return servers
}

func (s *hostedServers) replacePorts(text string) string {
	return regexp.MustCompile(`\b1100[1-4]\b`).ReplaceAllStringFunc(text, func(port string) string { return s.ports[port] })
}

func (s *hostedServers) trustIn(t *testing.T, state string) {
	c.Create(t, fmt.Sprintf("apiVersion: v1\nkind: ConfigMap\nmetadata: {namespace: hosted-%s, name: root-ca}\ndata: {ca.crt: %q}", state, s.rootCA))
}

func TestVerdictsCarryOn(t *testing.T) {
	t.Parallel()
	servers := startHostedServers(t)
	before := restore(t, servers.replacePorts(fixture(t, "verdicts.yaml", 0)))
	for state, reason := range storedReasons {
		require.Equal(t, reason, before[verdict(state)].Field(".data.reason"), state)
		if state != "tls-error" {
			servers.trustIn(t, state)
		}
	}
	release := c.Install(t, "hcp-healthcheck", "monitorInterval: 500ms")

	// While nothing changes, a verdict only gains the new keys. The unfinished streak waits out its interval.
	checking := launch(t, release, "--watch-label-selector=checks!=skipped", "--interval=1h")
	skipping := launch(t, release, "--watch-label-selector=checks=skipped", "--skip-infrastructure-health-check")
	awaitSum(t, checking, 4, "hcp_healthcheck_ready")
	awaitSum(t, skipping, 1, "hcp_healthcheck_ready")
	cluster.Eventually(t, func(t cluster.T) {
		metrics := checking.Metrics(t)
		require.Len(t, metrics.Values("hcp_healthcheck_ready"), len(storedReasons)-1)
		for _, result := range []string{"Success", "BadStatus", "TLSError", "Unreachable"} {
			require.Positive(t, metrics.Sum("hcp_healthcheck_probes_total", "result="+result), result)
		}
	})
	for state := range storedReasons {
		if before[verdict(state)].Field(".data.live") == "" {
			continue
		}
		cluster.Eventually(t, func(t cluster.T) {
			require.NotEmpty(t, c.Get(t, verdict(state)).Field(".data.certificateExpiryTime"), state)
		})
	}
	for _, write := range landed(t, checking, func(proxy.Request) bool { return true }) {
		require.NotRegexp(t, `"(ready|reason|live|liveReason|firstReadyTime|lastSuccessTime|fleetops.dev/ready)":|null`, string(write.Body), write.Namespace)
		require.NotEmpty(t, before[verdict(strings.TrimPrefix(write.Namespace, "hosted-"))].Field(".data.live"), write.Namespace)
	}
	require.Empty(t, skipping.Proxy.Writes())
	for ref := range before {
		if ref.Of != cluster.ConfigMaps {
			before.requireUnchanged(t, ref)
		}
	}
	require.Equal(t, "1", c.Get(t, verdict("old")).Field(count), "that it was live counts as its one good probe")
	checking.Stop(t)
	skipping.Stop(t)
	upgraded := stored{}
	for _, state := range []string{"passed", "adopted", "old", "deleting"} {
		upgraded[verdict(state)] = c.Get(t, verdict(state))
	}

	// Once every cause is gone, each becomes ready.
	servers.mended.Store(true)
	servers.trustIn(t, "tls-error")
	c.PatchStatus(t, controlPlane("no-endpoint"), "status: {controlPlaneEndpoint: {host: 127.0.0.1, port: "+servers.ports["11001"]+"}}")
	c.PatchStatus(t, controlPlane("not-available"), "status: {conditions: "+before[controlPlane("passed")].Field(".status.conditions")+"}")
	for _, endpoint := range c.List(t, cluster.VpcEndpoints.Stored(), "") {
		c.PatchStatus(t, endpoint.Ref(), "status: {status: available}")
	}
	process := launch(t, release, "--interval=100ms")
	for state := range storedReasons {
		if state == "old" || state == "deleting" {
			continue
		}
		c.Await(t, verdict(state), ".data.reason", "ProbesPassed")
		now, then := c.Await(t, verdict(state), ".data.live", "true"), before[verdict(state)]
		require.Equal(t, then.GetUID(), now.GetUID(), state)
		require.Equal(t, "5", now.Field(count), state)
		if first := then.Field(".data.firstReadyTime"); first != "" {
			require.Equal(t, first, now.Field(".data.firstReadyTime"), state)
		}
		if then.Field(count) == "5" {
			require.Equal(t, then.Field(".data.lastSuccessTime"), now.Field(".data.lastSuccessTime"), "%s repeated its streak", state)
		}
	}
	require.Equal(t, "3", before[verdict("probing")].Field(count))
	toStreak := landed(t, process, func(write proxy.Request) bool { return write.Namespace == "hosted-probing" })
	require.Len(t, toStreak, 2, "one write for each probe that the streak lacked")
	upgraded.requireAllUnchanged(t)
}
