package hcphealthcheck

import (
	"crypto/rand"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
)

const etcdFails = "[+]ping ok\n[-]etcd failed: reason withheld\n[-]\x1b[31m failed\nlivez check failed\n"

func TestFailedChecksAreNamedAndChangingOnesCauseNoWrites(t *testing.T) {
	f := newFixture(t, http.StatusInternalServerError)
	process := f.ownOperator()
	f.body.Store(new(func() string { return etcdFails }))
	f.create(t, c)
	const want = "status 500 Internal Server Error; failed checks: etcd$"
	verdict := f.await(badStatus)
	assert.Regexp(t, want, verdict.Field(".data.message"))
	assert.Equal(t, "etcd", verdict.Field(".data.failedChecks"))
	assert.Regexp(t, want, c.AwaitEvent(t, f.ref(), "BadStatus").Note)
	assert.Regexp(t, "(?m)^Result: BadStatus: .*"+want, c.Command(t, name, "probe", f.namespace+"/main").Stdout)

	writes := len(f.writes(process))
	f.body.Store(new(func() string { return "[-]" + rand.Text() + " failed\n" }))
	f.awaitProbes(len(f.probed()) + 6)
	assert.Len(t, f.writes(process), writes)

	f.answer(http.StatusOK)
	assert.Empty(t, f.await(passed).Field(".data.failedChecks"))
	f.body.Store(new(func() string { return etcdFails }))
	f.answer(http.StatusInternalServerError)
	assert.Equal(t, "etcd", f.await(notLive).Field(".data.failedChecks"))
	assert.Regexp(t, want, c.AwaitEvent(t, f.ref(), "NotLive").Note)
	assert.Len(t, c.List(t, cluster.ConfigMaps, f.namespace, liveLabel+"=false"), 1)
}

func TestACertificateThatExpiresTomorrowShows(t *testing.T) {
	f := newFixture(t, http.StatusOK)
	renewed, tomorrow := f.certificate.Load(), time.Now().Add(20*time.Hour+30*time.Minute).UTC()
	f.certificate.Store(issue(&x509.Certificate{IPAddresses: []net.IP{net.ParseIP(loopback)}, NotAfter: tomorrow}, authority()))
	f.create(t, c)
	exported := func(t cluster.T) []float64 {
		return shared.Metrics(t).Values("hcp_healthcheck_certificate_expiry_timestamp_seconds", "namespace="+f.namespace)
	}
	assert.Equal(t, tomorrow.Format(time.RFC3339), f.await(passed).Field(".data.certificateExpiryTime"))
	cluster.Eventually(t, func(t cluster.T) { require.Equal(t, []float64{float64(tomorrow.Unix())}, exported(t)) })
	assert.Contains(t, c.Command(t, name, "probe", f.namespace+"/main").Must(t), "Note:   the certificate expires in 20h")
	assert.Regexp(t, `main +true +ProbesPassed +3 +true +20h `, c.Command(t, name, "list", "-n", f.namespace).Must(t))

	f.certificate.Store(renewed)
	cluster.Eventually(t, func(t cluster.T) { require.Greater(t, exported(t)[0], float64(tomorrow.AddDate(0, 6, 0).Unix())) })
	c.Delete(t, f.ref())
	cluster.Eventually(t, func(t cluster.T) { require.Empty(t, exported(t)) })
}

func TestAnAdditionalTrustBundleIsTrustedForItsControlPlaneAlone(t *testing.T) {
	const untrusted = "ready=false reason=TLSError count=0"
	f := newFixture(t, http.StatusOK)
	c.Delete(t, cluster.ConfigMaps.Ref(f.namespace, "root-ca"))
	process := f.ownOperator()
	other := f.plane
	other.name, f.trustBundle = "other", "company-ca"
	other.create(t, c)
	f.create(t, c)
	f.await(untrusted)

	bundle := c.Create(t, fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {namespace: %s, name: company-ca}, data: {ca-bundle.crt: %q}}",
		f.namespace, authorityPEM()))[0].Ref()
	f.await(passed)
	assert.Contains(t, c.Command(t, name, "probe", f.namespace+"/main").Must(t), "verified by additionalTrustBundle")
	awaitVerdict(t, c, other.ref(), untrusted)

	process.Proxy.Reset()
	f.awaitProbes(len(f.probed()) + 3)
	for _, request := range process.Proxy.Requests() {
		assert.NotEqual(t, bundle.Name, request.Name, "an unchanged bundle is not read again")
	}
	c.Patch(t, bundle, "data: {ca-bundle.crt: withdrawn}")
	f.await("ready=true reason=ProbesPassed count=3 live=false liveReason=TLSError")
}
