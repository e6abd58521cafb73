package cluster

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func connectTo(t *testing.T, kubeconfig string) error {
	t.Setenv("KUBECONFIG", kubeconfig)
	return Try(t.Context(), func(t T) { ConnectThrowaway(t) })
}

// serveNamespaces returns the kubeconfig of a server that fails the test on any request but listing namespaces.
func serveNamespaces(t *testing.T, status int, names []string) string {
	var list corev1.NamespaceList
	for _, name := range names {
		list.Items = append(list.Items, corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}})
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		assert.Equal(t, "GET /api/v1/namespaces", request.Method+" "+request.URL.Path)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		assert.NoError(t, json.NewEncoder(w).Encode(list))
	}))
	t.Cleanup(server.Close)
	path := filepath.Join(t.TempDir(), "kubeconfig")
	kubeconfig := "current-context: a\ncontexts: [{name: a, context: {cluster: a}}]\nclusters: [{name: a, cluster: {server: %q}}]\n"
	require.NoError(t, os.WriteFile(path, fmt.Appendf(nil, kubeconfig, server.URL), 0o600))
	return path
}

func TestOnlyAFreshClusterCountsAsThrowaway(t *testing.T) {
	const fresh = "default kube-node-lease kube-public kube-system "
	for _, test := range []struct{ name, namespaces, refusal string }{
		{"plain Kubernetes", fresh, ""},
		{"kind", fresh + "local-path-storage", ""},
		{"one workload", fresh + "local-path-storage payments", "(payments)"},
		{"an installed fleet", fresh + "fleetops", "(fleetops)"},
		{"a name that looks built in", fresh + "kube-flannel", "(kube-flannel)"},
		{"a name that starts like a fresh one", fresh + "default-backend", "(default-backend)"},
		{"as many as are named", fresh + "a b c d e", "(a, b, c, d, e)"},
		{"more than are named", fresh + "a b c d e f g", "(a, b, c, d, e, and 2 more)"},
	} {
		t.Run(test.name, func(t *testing.T) {
			err := connectTo(t, serveNamespaces(t, http.StatusOK, strings.Fields(test.namespaces)))
			if test.refusal == "" {
				require.NoError(t, err)
				return
			}
			require.ErrorContains(t, err, "it has namespaces that a fresh install does not "+test.refusal)
		})
	}
}

func TestAClusterThatHidesItsNamespacesIsRefused(t *testing.T) {
	require.ErrorContains(t, connectTo(t, serveNamespaces(t, http.StatusForbidden, nil)), "listing the namespaces")
}

func TestKubeconfigMustNameOneFile(t *testing.T) {
	fresh := serveNamespaces(t, http.StatusOK, nil)
	for kubeconfig, message := range map[string]string{
		"":                  "Set it to the one kubeconfig file",
		fresh + ":" + fresh: "Set it to the one kubeconfig file",
		fresh + "-missing":  "no such file",
	} {
		require.ErrorContains(t, connectTo(t, kubeconfig), message)
	}
}
