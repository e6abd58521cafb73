package oacpdeployment

import (
	"crypto/sha256"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
)

// imageRegistry is on loopback, and wants a token. Its manifest for a tag is that tag, and release 4.99 hangs.
type imageRegistry struct {
	*httptest.Server
	manifests, hung atomic.Int32
}

func startRegistry(t *testing.T) *imageRegistry {
	r := new(imageRegistry)
	r.Server = httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		_, password, _ := request.BasicAuth()
		tag, isManifest := strings.CutPrefix(request.URL.Path, "/v2/mirror/release/manifests/")
		switch {
		case password != "right":
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
		case !isManifest:
			w.WriteHeader(http.StatusNotFound)
		case strings.HasPrefix(tag, "4.99."):
			r.hung.Add(1)
			<-request.Context().Done()
		default:
			r.manifests.Add(1)
			fmt.Fprintf(w, "%q", tag)
		}
	}))
	t.Cleanup(r.Close)
	return r
}

func TestDigestsAreResolvedOnceThroughTheMirrorAndAHungRegistryDelaysNobody(t *testing.T) {
	first, registry := newSite(t), startRegistry(t)
	host := registry.Listener.Addr().String()
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: registry.Certificate().Raw})
	local.Create(t, fmt.Sprintf(`
apiVersion: v1
kind: ConfigMap
metadata: {namespace: %[1]s, name: mirrors}
data:
  registries.conf: "registry = [{location = '%[2]s/source', mirror = [{location = '%[2]s/mirror'}]}]"
  ca-bundle.crt: %[3]q
---
apiVersion: v1
kind: Secret
metadata: {namespace: %[1]s, name: right}
stringData: {.dockerconfigjson: '{"auths": {"%[2]s": {"username": "me", "password": "right"}}}'}
---
apiVersion: v1
kind: Secret
metadata: {namespace: %[1]s, name: wrong}
stringData: {.dockerconfigjson: '{"auths": {"%[2]s": {"username": "me", "password": "wrong"}}}'}
`, first.namespace, host, authority))
	create := func(name, release, secret string) site {
		s := site{
			namespace: first.namespace, name: first.name + "-" + name, release: release, config: useMirrors + ", pullSecretRef: {name: " + secret + "}",
			annotations: "cluster.x-k8s.io/release-image-repository-override: '" + host + "/source/release'",
		}
		s.create(t, local)
		return s
	}
	awaitDigest := func(s site) {
		local.Await(t, s.install(), imageSetName, s.name)
		requireField(t, local, s.imageSet(), releaseImage, fmt.Sprintf("%s/source/release@sha256:%x", host, sha256.Sum256(fmt.Appendf(nil, "%q", s.release+"-x86_64"))))
	}

	require.False(t, release.Can(t, "get", "secrets", "-n", first.namespace))
	resolving := local.InstallChart(t, cluster.Chart{Operator: operator, Release: "digests", Values: []string{noElection, "resolveDigests: true", "workers: 1"}})
	process := start(t, resolving, first)
	hung := create("hung", "4.99.0", "right")
	cluster.Eventually(t, func(t cluster.T) { require.Positive(t, registry.hung.Load()) })

	var sites []site
	for i := range 9 {
		sites = append(sites, create(fmt.Sprint(i), fmt.Sprint("4.19.", i%3), "right"))
	}
	for _, s := range sites {
		awaitDigest(s)
	}
	require.False(t, local.Exists(t, hung.install()) || local.Exists(t, hung.imageSet()))
	require.Equal(t, int32(3), registry.manifests.Load())

	refused := create("refused", "4.19.0", "wrong")
	require.Contains(t, local.AwaitEvent(t, refused.deployment(), "Failed").Note, "401 Unauthorized")
	require.False(t, local.Exists(t, refused.install()))
	local.Patch(t, refused.controlPlane(), "spec: {config: {pullSecretRef: {name: right}}}")
	awaitDigest(refused)

	process.Stop(t)
	awaitOutcome(t, start(t, resolving, first), "Current", 10)
	require.Equal(t, int32(3), registry.manifests.Load(), "a restart asks for no digest that is recorded")
}
