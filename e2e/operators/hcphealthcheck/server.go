package hcphealthcheck

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
)

const (
	loopback = "127.0.0.1"
	// hang, as a status, keeps the request waiting until another status is set.
	hang = 0
)

// issue signs a certificate with authority, or with its own key for nil.
func issue(template *x509.Certificate, authority *tls.Certificate) *tls.Certificate {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		panic(err)
	}
	if authority == nil {
		authority = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), cmp.Or(template.NotAfter, time.Now().AddDate(1, 0, 0))
	der, err := x509.CreateCertificate(rand.Reader, template, authority.Leaf, key.Public(), authority.PrivateKey)
	if err != nil {
		panic(err)
	}
	leaf, err := x509.ParseCertificate(der)
	if err != nil {
		panic(err)
	}
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}
}

// authority signs every server's certificate, as a hosted cluster's root CA does.
var authority = sync.OnceValue(func() *tls.Certificate {
	return issue(&x509.Certificate{Subject: pkix.Name{CommonName: "root-ca"}, IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign}, nil)
})

func authorityPEM() string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: authority().Certificate[0]}))
}

// server stands in for a hosted API server.
type server struct {
	address     netip.AddrPort
	certificate atomic.Pointer[tls.Certificate]
	// body, if set, gives the text of each answer.
	body atomic.Pointer[func() string]

	mu      sync.Mutex
	status  int
	changed chan struct{}
	probes  []time.Time
}

// startServer listens on a loopback address. Its certificate has the names, or with none that address.
func startServer(t cluster.T, ip string, status int, names ...string) *server {
	t.Helper()
	require.True(t, net.ParseIP(ip).IsLoopback(), ip)
	template := &x509.Certificate{DNSNames: names}
	if len(names) == 0 {
		template.IPAddresses = []net.IP{net.ParseIP(ip)}
	}
	s := &server{status: status, changed: make(chan struct{})}
	s.certificate.Store(issue(template, authority()))
	listener, err := tls.Listen("tcp", net.JoinHostPort(ip, "0"), &tls.Config{
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return s.certificate.Load(), nil },
	})
	require.NoError(t, err)
	s.address = netip.MustParseAddrPort(listener.Addr().String())
	routes := http.NewServeMux()
	routes.Handle("GET /livez", s)
	web := &http.Server{Handler: routes, ErrorLog: log.New(io.Discard, "", 0)}
	go func() { _ = web.Serve(listener) }() // It ends with Close.
	t.Cleanup(func() { _ = web.Close() })
	return s
}

func (s *server) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	s.mu.Lock()
	s.probes = append(s.probes, time.Now())
	s.mu.Unlock()
	for {
		s.mu.Lock()
		status, changed := s.status, s.changed
		s.mu.Unlock()
		if status != hang {
			w.WriteHeader(status)
			if body := s.body.Load(); body != nil {
				_, _ = io.WriteString(w, (*body)())
			}
			return
		}
		select {
		case <-changed:
		case <-request.Context().Done():
			return
		}
	}
}

// answer sets the status of waiting and later probes.
func (s *server) answer(status int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.changed)
	s.status, s.changed = status, make(chan struct{})
}

// probed returns when each probe arrived.
func (s *server) probed() []time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.probes)
}
