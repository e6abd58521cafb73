package probe

import (
	"crypto/x509"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
)

func TestOnlyPlainNamesAreTakenFromAnAnswer(t *testing.T) {
	long := strings.Repeat("a", 100)
	for body, want := range map[string]string{
		"[+]ping ok\n[-]poststarthook/crd-informer-synced failed: reason withheld\n[-]etcd failed: reason withheld\nlivez check failed\n": "etcd, poststarthook/crd-informer-synced",
		"[-]etcd failed: at 10:00:01\r\n[-]etcd failed: at 10:00:02\r\n":                                                                  "etcd",
		"[-]\x1b[31mred failed\n[-]{{.x}} failed\n[-]a b failed\n[-]::notice:: failed\n<b>[-]etcd failed":                                 "",
		"[-]" + long + " failed\n[-]" + long[1:] + "b failed\n":                                                                           long + " and more",
		"[-]" + long + "a failed": "",
	} {
		assert.Equal(t, want, failedChecks(strings.NewReader(body)), body)
	}
}

func TestAFailureWhoseBodyStallsIsStillABadStatus(t *testing.T) {
	ca := newAuthority(t)
	target := serve(t, ca.forLoopback(t), func(w http.ResponseWriter, request *http.Request) {
		w.WriteHeader(http.StatusInternalServerError)
		_, _ = io.WriteString(w, "[-]etcd failed: reason withheld\n")
		w.(http.Flusher).Flush()
		<-request.Context().Done()
	})
	result := newProber(t, Options{Timeout: 2 * time.Second}).Probe(t.Context(), target, ca.trust())
	assert.Equal(t, api.BadStatus, result.Failure.Reason)
	assert.Equal(t, "etcd", result.FailedChecks)
}

func TestExpiryIsThatOfTheChainsFirstCertificateToExpire(t *testing.T) {
	root := newAuthority(t)
	intermediate := root.sign(t, x509.Certificate{IsCA: true, BasicConstraintsValid: true, NotAfter: time.Now().Add(30 * time.Minute)})
	result := newProber(t, Options{Timeout: patient}).Probe(t.Context(), serve(t, intermediate.forLoopback(t), ok), root.trust())
	assert.Equal(t, intermediate.Leaf.NotAfter, result.CertificateExpiry, result.Failure)
}

func TestAnAdditionalBundleIsTrustedForItsProbeAlone(t *testing.T) {
	own, additional := newAuthority(t), newAuthority(t)
	prober, target := newProber(t, Options{Timeout: patient}), serve(t, additional.forLoopback(t), ok)
	assert.Zero(t, prober.Probe(t.Context(), target, Trust{RootCA: own.pem(), AdditionalBundle: additional.pem()}).Failure)
	assert.Equal(t, api.TLSError, prober.Probe(t.Context(), target, own.trust()).Failure.Reason)
}
