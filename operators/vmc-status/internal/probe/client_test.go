package probe

import (
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func kubeconfig(cluster, user string) []byte {
	return fmt.Appendf(nil, "current-context: a\ncontexts: [{name: a, context: {cluster: a, user: a}}]\nclusters: [{name: a, cluster: {%s}}]\nusers: [{name: a, user: {%s}}]", cluster, user)
}

// serveTLS returns the server and the fields of a kubeconfig's cluster that trusts it.
func serveTLS(t *testing.T, handler http.HandlerFunc) (*httptest.Server, string) {
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	ca := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	return server, fmt.Sprintf("certificate-authority-data: %s, server: %s", base64.StdEncoding.EncodeToString(ca), server.URL)
}

func ask(t *testing.T, cluster, user string) string {
	client, err := newClient(kubeconfig(cluster, user))
	require.NoError(t, err)
	version, err := client.version(t.Context())
	if err != nil {
		return describe(err)
	}
	return version
}

func echo(w http.ResponseWriter, request *http.Request) {
	fmt.Fprintf(w, `{"gitVersion": "%s [%s] [%s]"}`, request.URL.Path, request.Header.Get("Authorization"), request.Header.Get("Impersonate-User"))
}

func TestOnlyAllowedFieldsReachTheCluster(t *testing.T) {
	_, trusted := serveTLS(t, echo)
	assert.Equal(t, "/k8s/c-1/version [Bearer secret] []", ask(t, trusted+"/k8s/c-1", "token: secret, as: root"))

	plain := httptest.NewServer(http.HandlerFunc(echo))
	defer plain.Close()
	assert.Equal(t, "/version [] []", ask(t, "server: "+plain.URL, "token: secret"))
}

func TestARedirectIsNotFollowed(t *testing.T) {
	var requests atomic.Int32
	_, trusted := serveTLS(t, func(w http.ResponseWriter, request *http.Request) {
		requests.Add(1)
		http.Redirect(w, request, "/elsewhere", http.StatusFound)
	})
	require.Equal(t, "the cluster answered /version with status 302", ask(t, trusted, "token: secret"))
	require.EqualValues(t, 1, requests.Load())
}

func TestFailuresAreNamedWithoutPortsOrTimes(t *testing.T) {
	for _, body := range []string{"<html>", "{}", `{"gitVersion": 1}`, `{"gitVersion": "` + strings.Repeat("v", 300) + `"}`, strings.Repeat(" ", 1<<20) + `{"gitVersion": "v1"}`} {
		_, trusted := serveTLS(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) })
		assert.Equal(t, "the cluster's answer to /version has no usable gitVersion", ask(t, trusted, ""))
	}
	server, trusted := serveTLS(t, echo)
	assert.Equal(t, "the cluster's certificate does not verify against the kubeconfig", ask(t, "server: "+server.URL, ""))
	server.Close()
	assert.Equal(t, "the cluster refused the connection", ask(t, trusted, ""))
}

func TestUnusableKubeconfigsAreRefusedWithoutQuotingThem(t *testing.T) {
	const server = "server: 'https://127.0.0.1:1'"
	for want, text := range map[string][]byte{
		"is not a kubeconfig":          []byte("users: hunter2"),
		"has no current-context":       []byte("current-context: hunter2"),
		"has a server that is not":     kubeconfig("server: 'file:///hunter2'", ""),
		"that cannot be used":          kubeconfig(server, "client-certificate-data: aHVudGVyMg==, client-key-data: aHVudGVyMg=="),
		"has both a token and a":       kubeconfig(server, "token: hunter2, username: a, password: hunter2"),
		"because it has tokenFile":     kubeconfig(server, "token: hunter2}}, {name: unused, user: {tokenFile: hunter2"),
		"has a proxy-url that is not ": kubeconfig(server+", proxy-url: '://hunter2'", ""),
	} {
		_, err := newClient(text)
		require.ErrorContains(t, err, want)
		require.NotContains(t, err.Error(), "hunter2")
	}
}
