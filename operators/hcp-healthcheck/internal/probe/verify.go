package probe

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
)

// verify checks the chain and the name against the control plane's own roots,
// and then against the shared ones, which so need no copy for each probe.
func (e *exchange) verify(state tls.ConnectionState) error {
	leaf := state.PeerCertificates[0]
	options := x509.VerifyOptions{DNSName: e.target.Host, Intermediates: x509.NewCertPool(), Roots: x509.NewCertPool()}
	for _, intermediate := range state.PeerCertificates[1:] {
		options.Intermediates.AddCert(intermediate)
	}
	options.Roots.AppendCertsFromPEM([]byte(e.rootCA))
	_, ownErr := leaf.Verify(options)
	if ownErr != nil {
		options.Roots = e.prober.sharedRoots
		if _, err := leaf.Verify(options); err != nil {
			if !errors.As(ownErr, new(x509.UnknownAuthorityError)) {
				err = ownErr
			}
			return &tls.CertificateVerificationError{UnverifiedCertificates: state.PeerCertificates, Err: err}
		}
	}
	e.verified = Session{Version: state.Version, Issuer: leaf.Issuer.CommonName, NotAfter: leaf.NotAfter, ByRootCA: ownErr == nil}
	return nil
}
