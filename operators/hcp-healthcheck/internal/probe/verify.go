package probe

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"slices"
	"time"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
)

// Trust holds the PEM bundles of authorities that are trusted for one control plane alone. Either may be empty.
type Trust struct{ RootCA, AdditionalBundle string }

func poolOf(bundle string) *x509.CertPool {
	pool := x509.NewCertPool()
	pool.AppendCertsFromPEM([]byte(bundle))
	return pool
}

// verify checks the chain and the name against one source of roots after another. So the
// shared roots need no copy for each probe, and a large bundle is parsed only if it is needed.
func (e *exchange) verify(state tls.ConnectionState) error {
	leaf := state.PeerCertificates[0]
	options := x509.VerifyOptions{DNSName: e.target.Host, Intermediates: x509.NewCertPool()}
	for _, intermediate := range state.PeerCertificates[1:] {
		options.Intermediates.AddCert(intermediate)
	}
	var failure error
	for _, source := range []struct {
		name  string
		roots func() *x509.CertPool
	}{
		{api.RootCAName, func() *x509.CertPool { return poolOf(e.trust.RootCA) }},
		{"the system roots or --extra-ca-file", func() *x509.CertPool { return e.prober.sharedRoots }},
		{"additionalTrustBundle", func() *x509.CertPool { return poolOf(e.trust.AdditionalBundle) }},
	} {
		options.Roots = source.roots()
		chains, err := leaf.Verify(options)
		if err == nil {
			e.verified = Session{Version: state.Version, Issuer: leaf.Issuer.CommonName, VerifiedBy: source.name, expiry: expiryOf(chains)}
			return nil
		}
		if failure == nil || errors.As(failure, new(x509.UnknownAuthorityError)) {
			failure = err
		}
	}
	return &tls.CertificateVerificationError{UnverifiedCertificates: state.PeerCertificates, Err: failure}
}

// expiryOf returns when the last of the chains breaks. Each breaks when its first certificate expires.
func expiryOf(chains [][]*x509.Certificate) (expiry time.Time) {
	for _, chain := range chains {
		first := slices.MinFunc(chain, func(a, b *x509.Certificate) int { return a.NotAfter.Compare(b.NotAfter) })
		if first.NotAfter.After(expiry) {
			expiry = first.NotAfter
		}
	}
	return expiry
}
