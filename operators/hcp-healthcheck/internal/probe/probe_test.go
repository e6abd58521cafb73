package probe

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/operators/hcp-healthcheck/internal/rules"
)

func TestOneAnonymousGetOnAConnectionOfItsOwn(t *testing.T) {
	ca := newAuthority(t)
	var requests, opened, closed atomic.Int64
	target := serve(t, ca.forLoopback(t), func(_ http.ResponseWriter, request *http.Request) {
		requests.Add(1)
		assert.Equal(t, "GET /livez", request.Method+" "+request.RequestURI)
		assert.Equal(t, http.Header{"User-Agent": {"hcp-healthcheck"}}, request.Header)
	}, func(server *httptest.Server) {
		server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
			switch state {
			case http.StateNew:
				opened.Add(1)
			case http.StateClosed:
				closed.Add(1)
			}
		}
	})
	prober := newProber(t, Options{Timeout: patient})
	for range 3 {
		require.Zero(t, prober.Probe(t.Context(), target, ca.trust()).Failure)
	}
	assert.Eventually(t, func() bool { return closed.Load() == 3 }, patient, time.Millisecond)
	assert.Equal(t, []int64{3, 3}, []int64{requests.Load(), opened.Load()})
}

func TestEndlessBodyIsNotReadToItsEnd(t *testing.T) {
	ca := newAuthority(t)
	target := serve(t, ca.forLoopback(t), func(w http.ResponseWriter, request *http.Request) {
		_, _ = w.Write(make([]byte, 64<<10))
		w.(http.Flusher).Flush()
		<-request.Context().Done()
	})
	assert.Zero(t, newProber(t, Options{Timeout: patient}).Probe(t.Context(), target, ca.trust()).Failure)
}

// The whole message is compared, so a time or a source port in it would show.
func TestFailuresNameTheTargetAndAStableCause(t *testing.T) {
	ca := newAuthority(t)
	trusted := ca.forLoopback(t)
	status := func(code int) rules.Target {
		return serve(t, trusted, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(code)
		})
	}
	drain := func(connection *net.TCPConn) { _, _ = io.Copy(io.Discard, connection) }
	// A bound port on which nothing listens: the local end of a connection.
	idle, err := net.Dial("tcp", serveTCP(t, drain).Address())
	require.NoError(t, err)
	t.Cleanup(func() { _ = idle.Close() })

	for name, test := range map[string]struct {
		target rules.Target
		reason api.Reason
		cause  string
	}{
		"an error":        {status(http.StatusServiceUnavailable), api.BadStatus, "status 503 Service Unavailable"},
		"not quite 200":   {status(http.StatusNoContent), api.BadStatus, "status 204 No Content"},
		"a redirect":      {status(http.StatusFound), api.BadStatus, "status 302 Found"},
		"a silent peer":   {serveTCP(t, drain), api.Timeout, "no TLS handshake within 2s"},
		"nothing listens": {rules.Target{Host: "127.0.0.1", Port: idle.LocalAddr().(*net.TCPAddr).Port}, api.Unreachable, "connection refused"},
		"closed at once":  {serveTCP(t, func(*net.TCPConn) {}), api.Unreachable, "the server closed the connection"},
		"another name":    {serve(t, ca.sign(t, x509.Certificate{DNSNames: []string{"localhost"}}), ok), api.TLSError, "the certificate is not valid for 127.0.0.1"},
		"another chain":   {serve(t, newAuthority(t).forLoopback(t), ok), api.TLSError, "the certificate's authority is not in root-ca, the system roots or --extra-ca-file"},
		"expired": {serve(t, ca.sign(t, x509.Certificate{IPAddresses: trusted.Leaf.IPAddresses, NotAfter: time.Now().Add(-time.Minute)}), ok),
			api.TLSError, "a certificate has expired or is not valid yet"},
		"a stalled body": {serve(t, trusted, func(w http.ResponseWriter, request *http.Request) {
			w.(http.Flusher).Flush()
			<-request.Context().Done()
		}), api.Timeout, "no complete answer within 2s"},
		"huge headers": {serve(t, trusted, func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Filler", strings.Repeat("x", 65<<10)) }),
			api.Unreachable, "no valid HTTP answer"},
		"a reset": {serveTCP(t, func(connection *net.TCPConn) { _, _ = connection.Read(make([]byte, 1)); _ = connection.SetLinger(0) }),
			api.Unreachable, "the server closed the connection"},
		"plain text": {serveTCP(t, func(connection *net.TCPConn) {
			_, _ = connection.Write([]byte("HTTP/1.1 400 No\r\n\r\n"))
			drain(connection)
		}),
			api.TLSError, "the server does not speak TLS"},
		"an old protocol": {serve(t, trusted, ok, func(server *httptest.Server) { server.TLS.MaxVersion = tls.VersionTLS11 }),
			api.TLSError, "tls: protocol version not supported"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			options := Options{Timeout: patient}
			if test.reason == api.Timeout {
				options.Timeout = 2 * time.Second
			}
			want := api.Finding{Reason: test.reason, Message: test.target.URL() + ": " + test.cause}
			assert.Equal(t, want, newProber(t, options).Probe(t.Context(), test.target, ca.trust()).Failure)
		})
	}
}

func TestLookUpFailuresHoldNoResolverOrPort(t *testing.T) {
	for want, err := range map[string]*net.DNSError{
		"no such host":            {Err: "no such host", Server: "127.0.0.53:53", IsNotFound: true},
		"the name look-up failed": {Err: "read udp 127.0.0.1:40001->127.0.0.53:53: i/o timeout", IsTimeout: true},
	} {
		assert.Equal(t, api.Finding{Reason: api.Unreachable, Message: want}, new(exchange).cause(&net.OpError{Op: "dial", Err: err}))
	}
}

func TestIPv6(t *testing.T) {
	ca := newAuthority(t)
	// This form needs no IPv6 on the machine, and still needs brackets.
	target := serve(t, ca.forLoopback(t), ok)
	target.Host = "::ffff:127.0.0.1"
	assert.Zero(t, newProber(t, Options{Timeout: patient}).Probe(t.Context(), target, ca.trust()).Failure)
}

func TestEachSourceOfTrustIsEnough(t *testing.T) {
	own, extra, system := newAuthority(t), newAuthority(t), newAuthority(t)
	file := filepath.Join(t.TempDir(), "extra.pem")
	require.NoError(t, os.WriteFile(file, []byte(strings.ReplaceAll("A comment\n"+extra.pem(), "\n", "\r\n")), 0o600))
	systemRoots = func() (*x509.CertPool, error) {
		pool := x509.NewCertPool()
		pool.AddCert(system.Leaf)
		return pool, nil
	}
	prober := newProber(t, Options{Timeout: patient, ExtraCAFile: file})
	systemRoots = x509.SystemCertPool
	for name, test := range map[string]struct {
		signer identity
		rootCA string
		want   api.Reason
	}{
		"root-ca":                      {own, own.pem(), ""},
		"root-ca, by an intermediate":  {own.authority(t), newAuthority(t).pem() + own.pem(), ""},
		"the extra file":               {extra, own.pem(), ""},
		"the extra file, root-ca lost": {extra, "", ""},
		"the system, root-ca broken":   {system, "-----BEGIN CERTIFICATE-----\nbroken", ""},
		"another control plane's":      {own, newAuthority(t).pem(), api.TLSError},
	} {
		result := prober.Probe(t.Context(), serve(t, test.signer.forLoopback(t), ok), Trust{RootCA: test.rootCA})
		assert.Equal(t, test.want, result.Failure.Reason, "%s: %s", name, result.Failure.Message)
	}
}
