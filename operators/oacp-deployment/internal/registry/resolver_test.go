package registry_test

import (
	"crypto/sha256"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/operators/oacp-deployment/internal/mirror"
	"fleetops.dev/operators/oacp-deployment/internal/registry"
)

// server is a registry on loopback whose manifest for a tag is that tag.
type server struct {
	host, bundle string
	manifests    atomic.Int32
}

func serve(t *testing.T, withTLS bool) *server {
	s := new(server)
	listener := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		_, tag, isManifest := strings.Cut(request.URL.Path, "/manifests/")
		if _, password, _ := request.BasicAuth(); password != "right" {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			http.Error(w, "the server's own words", http.StatusUnauthorized)
			return
		}
		switch {
		case tag == "hangs":
			<-request.Context().Done()
		case isManifest:
			s.manifests.Add(1)
			fmt.Fprintf(w, "%q", tag)
		}
	}))
	listener.Config.ErrorLog = log.New(io.Discard, "", 0)
	if withTLS {
		listener.StartTLS()
		s.bundle = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: listener.Certificate().Raw}))
	} else {
		listener.Start()
	}
	t.Cleanup(listener.Close)
	s.host = listener.Listener.Addr().String()
	return s
}

func (s *server) source(tag string) []mirror.Source {
	return []mirror.Source{{Image: s.host + "/team/release:" + tag}}
}

func secret(scope, password string, more ...string) []byte {
	return fmt.Appendf(nil, `{"auths": {%q: {"username": "me", "password": %q}%s}}`, scope, password, strings.Join(more, ""))
}

func digestOf(tag string) string {
	return fmt.Sprintf("sha256:%x", sha256.Sum256(fmt.Appendf(nil, "%q", tag)))
}

func TestAThousandClustersOnThreeReleasesCostThreeLookUps(t *testing.T) {
	s, resolver := serve(t, true), registry.NewResolver(time.Minute)
	var clusters sync.WaitGroup
	for i := range 1000 {
		clusters.Go(func() {
			tag := fmt.Sprint("4.19.", i%3)
			digest, err := resolver.Resolve(t.Context(), s.source(tag), s.bundle, secret(s.host, "right", fmt.Sprintf(`, "site-%d.example": {}`, i)))
			assert.NoError(t, err)
			assert.Equal(t, digestOf(tag), digest)
		})
	}
	clusters.Wait()
	require.Equal(t, int32(3), s.manifests.Load())

	_, err := resolver.Resolve(t.Context(), s.source("4.19.0"), s.bundle, secret(s.host, "wrong"))
	require.EqualError(t, err, s.host+"/team/release:4.19.0: the registry answered 401 Unauthorized", "an answer is not lent to another credential")
}

func TestTheCredentialIsTheOneThatMatchesBest(t *testing.T) {
	s := serve(t, true)
	for name, test := range map[string]struct {
		secret []byte
		want   string
	}{
		"a URL":            {secret("https://"+s.host+"/v2/", "right"), ""},
		"the longer":       {secret(s.host+"/team", "right", fmt.Sprintf(`, %q: {"auth": "bWU6d3Jvbmc="}`, s.host)), ""},
		"base64":           {fmt.Appendf(nil, `{"auths": {%q: {"auth": "bWU6cmlnaHQ="}}}`, s.host), ""},
		"half a path part": {secret(s.host+"/te", "right"), "401"},
		"none":             {nil, "401"},
		"not JSON":         {[]byte("right"), "not a valid .dockerconfigjson"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := registry.NewResolver(time.Minute).Resolve(t.Context(), s.source("1"), s.bundle, test.secret)
			if test.want == "" {
				require.NoError(t, err)
			} else {
				require.ErrorContains(t, err, test.want)
			}
		})
	}
}

func TestOnlyAnInsecureSourceMayLackVerifiedTLS(t *testing.T) {
	for _, withTLS := range []bool{true, false} {
		s, resolver := serve(t, withTLS), registry.NewResolver(time.Minute)
		sources := s.source("1")
		_, err := resolver.Resolve(t.Context(), sources, "", secret(s.host, "right"))
		require.Error(t, err)
		require.Zero(t, s.manifests.Load())

		digest, err := resolver.Resolve(t.Context(), append(sources, mirror.Source{Image: sources[0].Image, Insecure: true}), "", secret(s.host, "right"))
		require.NoError(t, err)
		require.Equal(t, digestOf("1"), digest)
	}
}

func TestASourceThatHangsIsGivenUp(t *testing.T) {
	s := serve(t, true)
	_, err := registry.NewResolver(100*time.Millisecond).Resolve(t.Context(), s.source("hangs"), s.bundle, secret(s.host, "right"))
	require.ErrorContains(t, err, "did not answer in time")
}
