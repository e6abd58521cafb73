package proxy_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/proxy"
)

const reader = `
apiVersion: v1
kind: ServiceAccount
metadata: {namespace: default, name: reader}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: reader}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects: [{kind: ServiceAccount, namespace: default, name: reader}]
`

// Both informers ask for protobuf.
func TestAnInformersWatchCanBeHeldAndExpired(t *testing.T) {
	c := cluster.Start(t)
	c.Create(t, reader)
	for name, object := range map[string]client.Object{
		"typed":         &corev1.ConfigMap{},
		"metadata only": &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"}},
	} {
		t.Run(name, func(t *testing.T) {
			p, namespace := c.NewProxy(t), c.Namespace(t)
			config := &rest.Config{Host: p.URL(), BearerToken: c.Token(t, "default", "reader"), TLSClientConfig: rest.TLSClientConfig{CAData: p.CA()}}
			config.ContentType = runtime.ContentTypeProtobuf
			informers, err := cache.New(config, cache.Options{DefaultNamespaces: map[string]cache.Config{namespace: {}}})
			require.NoError(t, err)
			go func() { _ = informers.Start(t.Context()) }() // It ends with the test.

			create := func(name string) {
				c.Create(t, "apiVersion: v1\nkind: ConfigMap\nmetadata: {namespace: "+namespace+", name: "+name+"}")
			}
			read := func(name string) error {
				return informers.Get(t.Context(), client.ObjectKey{Namespace: namespace, Name: name}, object)
			}
			create("listed")
			cluster.Eventually(t, func(t cluster.T) { require.NoError(t, read("listed")) })
			create("watched")
			cluster.Eventually(t, func(t cluster.T) { require.NoError(t, read("watched")) })

			release := p.HoldWatches("configmaps")
			create("held")
			cluster.Eventually(t, func(t cluster.T) { require.Equal(t, 1, p.Watches()["configmaps"].Held) })
			require.ErrorContains(t, read("held"), "not found")

			p.ExpireWatches("configmaps")
			cluster.Eventually(t, func(t cluster.T) { require.Equal(t, 1, p.Watches()["configmaps"].Expired) })
			release()
			cluster.Eventually(t, func(t cluster.T) { require.NoError(t, read("held")) })
		})
	}
}

// An API server streams lists only over a recent etcd, so this one is played.
func TestOnlyTheBookmarkThatEndsAStreamedListIsCounted(t *testing.T) {
	const events = `{"type":"ADDED","object":{}}
{"type":"BOOKMARK","object":{"metadata":{"annotations":{"k8s.io/initial-events-end":"true"}}}}
{"type":"BOOKMARK","object":{}}
`
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, events) }))
	defer upstream.Close()
	p, err := proxy.Start(&rest.Config{Host: upstream.URL})
	require.NoError(t, err)
	defer p.Close()

	caller, err := rest.HTTPClientFor(&rest.Config{TLSClientConfig: rest.TLSClientConfig{CAData: p.CA()}})
	require.NoError(t, err)
	response, err := caller.Get(p.URL() + "/api/v1/secrets?watch=true")
	require.NoError(t, err)
	defer response.Body.Close()
	relayed, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.Equal(t, events, string(relayed)) //nolint:testifylint // JSONEq takes only one document.
	require.Equal(t, proxy.WatchCounts{Events: 2, Lists: 1}, p.Watches()["secrets"])
}
