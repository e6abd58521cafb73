package probe

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"fleetops.dev/operators/hcp-healthcheck/internal/rules"
)

const patient = time.Minute

type identity struct{ tls.Certificate }

func newAuthority(t *testing.T) identity { return identity{}.authority(t) }

func (i identity) authority(t *testing.T) identity {
	return i.sign(t, x509.Certificate{Subject: pkix.Name{CommonName: rand.Text()}, IsCA: true, BasicConstraintsValid: true})
}

func (i identity) forLoopback(t *testing.T) identity {
	return i.sign(t, x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1), net.IPv6loopback}})
}

// sign returns a certificate with its chain. The zero identity signs a root.
func (i identity) sign(t *testing.T, template x509.Certificate) identity {
	public, private, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	if template.NotAfter.IsZero() {
		template.NotAfter = time.Now().Add(time.Hour)
	}
	if i.Leaf == nil {
		i.Leaf, i.PrivateKey = &template, private
	}
	der, err := x509.CreateCertificate(rand.Reader, &template, i.Leaf, public, i.PrivateKey)
	require.NoError(t, err)
	leaf, err := x509.ParseCertificate(der)
	require.NoError(t, err)
	return identity{tls.Certificate{Certificate: append([][]byte{der}, i.Certificate.Certificate...), PrivateKey: private, Leaf: leaf}}
}

func (i identity) pem() string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: i.Leaf.Raw}))
}

func (i identity) trust() Trust { return Trust{RootCA: i.pem()} }

func newProber(t *testing.T, options Options) *Prober {
	prober, err := New(options)
	require.NoError(t, err)
	prober.proxyFor = func(*url.URL) (*url.URL, error) { return nil, nil }
	return prober
}

func ok(http.ResponseWriter, *http.Request) {}

func serve(t *testing.T, as identity, handler http.HandlerFunc, edits ...func(*httptest.Server)) rules.Target {
	server := httptest.NewUnstartedServer(handler)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{as.Certificate}}
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	for _, edit := range edits {
		edit(server)
	}
	server.StartTLS()
	t.Cleanup(server.Close)
	return targetOf(server.Listener)
}

// serveTCP closes each connection when handle returns.
func serveTCP(t *testing.T, handle func(*net.TCPConn)) rules.Target {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			connection, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer connection.Close()
				handle(connection.(*net.TCPConn))
			}()
		}
	}()
	return targetOf(listener)
}

func targetOf(listener net.Listener) rules.Target {
	address := listener.Addr().(*net.TCPAddr)
	return rules.Target{Host: address.IP.String(), Port: address.Port}
}
