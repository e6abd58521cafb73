package probe

import (
	"crypto/x509"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/operators/hcp-healthcheck/internal/rules"
)

func useProxy(prober *Prober, scheme, address string) {
	prober.proxyFor = func(*url.URL) (*url.URL, error) { return &url.URL{Scheme: scheme, Host: address}, nil }
}

// tunnelTo is a proxy that counts its tunnels, and opens them only to target.
func tunnelTo(t *testing.T, target rules.Target, tunnels *atomic.Int64) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		if request.Method != http.MethodConnect || request.Host != target.Address() {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		tunnels.Add(1)
		far, err := net.Dial("tcp", target.Address())
		if !assert.NoError(t, err) {
			return
		}
		defer far.Close()
		near, _, err := http.NewResponseController(w).Hijack()
		if !assert.NoError(t, err) {
			return
		}
		defer near.Close()
		_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(near, far) }()
		_, _ = io.Copy(far, near)
	}
}

// Only the choice is checked: loopback, the one place a test may connect to, is never proxied.
func TestProxyVariablesAreRead(t *testing.T) {
	t.Setenv("HTTPS_PROXY", "http://127.0.0.1:3128")
	t.Setenv("NO_PROXY", "direct.invalid")
	t.Setenv("https_proxy", "")
	t.Setenv("no_proxy", "")
	prober, err := New(Options{Timeout: patient})
	require.NoError(t, err)
	for host, proxied := range map[string]bool{"api.invalid:6443": true, "direct.invalid:443": false} {
		proxy, err := prober.proxyFor(&url.URL{Scheme: "https", Host: host})
		require.NoError(t, err)
		assert.Equal(t, proxied, proxy != nil, host)
	}
}

func TestEndpointIsProbedThroughTheProxyAndStillVerified(t *testing.T) {
	ca, proxyCA := newAuthority(t), newAuthority(t)
	target := serve(t, ca.forLoopback(t), ok)
	var tunnels atomic.Int64
	plain := httptest.NewServer(tunnelTo(t, target, &tunnels))
	t.Cleanup(plain.Close)
	secure := serve(t, proxyCA.forLoopback(t), tunnelTo(t, target, &tunnels))

	for scheme, address := range map[string]string{"http": plain.Listener.Addr().String(), "https": secure.Address()} {
		prober := newProber(t, Options{Timeout: patient})
		prober.sharedRoots.AddCert(proxyCA.Leaf)
		useProxy(prober, scheme, address)
		assert.Zero(t, prober.Probe(t.Context(), target, ca.trust()).Failure, scheme)
		assert.Equal(t, api.TLSError, prober.Probe(t.Context(), target, Trust{}).Failure.Reason, scheme)
		assert.Contains(t, prober.Probe(t.Context(), secure, Trust{}).Failure.Message, "the proxy refused: Forbidden", scheme)
	}
	assert.EqualValues(t, 4, tunnels.Load())

	distrusting := newProber(t, Options{Timeout: patient})
	useProxy(distrusting, "https", secure.Address())
	failure := distrusting.Probe(t.Context(), target, ca.trust()).Failure
	assert.Equal(t, api.Unreachable, failure.Reason)
	assert.Contains(t, failure.Message, "proxy "+secure.Address())
}

func TestServiceIsDialledByIPWithItsNameAndNoProxy(t *testing.T) {
	ca := newAuthority(t)
	const name = "kube-apiserver.ns.svc"
	prober := newProber(t, Options{Timeout: patient})
	useProxy(prober, "http", serveTCP(t, func(*net.TCPConn) { t.Error("the proxy was used") }).Address())
	probe := func(as identity) api.Reason {
		target := serve(t, as, func(_ http.ResponseWriter, request *http.Request) { assert.Equal(t, name, request.TLS.ServerName) })
		target.Host, target.ClusterIP = name, target.Host
		return prober.Probe(t.Context(), target, ca.trust()).Failure.Reason
	}
	assert.Empty(t, probe(ca.sign(t, x509.Certificate{DNSNames: []string{name}})))
	assert.Equal(t, api.TLSError, probe(ca.forLoopback(t)))
}
