package certs

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"slices"
	"time"

	certutil "k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

// clockSkew is how far behind an API server's clock may be.
const clockSkew = time.Hour

// pair is a certificate and its key, in PEM.
type pair struct{ certificate, key []byte }

// issue makes a serving certificate under a CA of its own. The CA's key is
// dropped, so it can never sign anything else.
func issue(host string, now time.Time, lifetime time.Duration) (serving pair, ca *x509.Certificate, err error) {
	caKey, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return pair{}, nil, err
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return pair{}, nil, err
	}
	authority := &x509.Certificate{
		Subject:   pkix.Name{CommonName: fmt.Sprintf("mhc-webhook-ca@%d", now.Unix())},
		NotBefore: now.Add(-clockSkew), NotAfter: now.Add(lifetime),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	der, err := x509.CreateCertificate(rand.Reader, authority, authority, caKey.Public(), caKey)
	if err != nil {
		return pair{}, nil, err
	}
	if ca, err = x509.ParseCertificate(der); err != nil {
		return pair{}, nil, err
	}
	der, err = x509.CreateCertificate(rand.Reader, &x509.Certificate{
		Subject: pkix.Name{CommonName: "mhc-webhook"}, DNSNames: []string{host},
		NotBefore: ca.NotBefore, NotAfter: ca.NotAfter,
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}, ca, key.Public(), caKey)
	if err != nil {
		return pair{}, nil, err
	}
	serving.certificate = encode(der)
	serving.key, err = keyutil.MarshalPrivateKeyToPEM(key)
	return serving, ca, err
}

func encode(der []byte) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: certutil.CertificateBlockType, Bytes: der})
}

// verified is a pair that a client with the bundle would accept.
type verified struct {
	*tls.Certificate
	ca *x509.Certificate
}

// verify returns nil for a pair that is absent, damaged, expired, for another host or from another CA.
func (p pair) verify(host string, trusted bundle, now time.Time) *verified {
	certificate, err := tls.X509KeyPair(p.certificate, p.key)
	if err != nil {
		return nil
	}
	roots := x509.NewCertPool()
	for _, ca := range trusted {
		roots.AddCert(ca)
	}
	chains, err := certificate.Leaf.Verify(x509.VerifyOptions{DNSName: host, Roots: roots, CurrentTime: now})
	if err != nil {
		return nil
	}
	return &verified{&certificate, chains[0][len(chains[0])-1]}
}

type bundle []*x509.Certificate

// parseBundle returns each unexpired certificate of the texts once. A text that does not parse has none.
func parseBundle(now time.Time, texts ...[]byte) (all bundle) {
	for _, text := range texts {
		certificates, _ := certutil.ParseCertsPEM(text)
		for _, certificate := range certificates {
			if !now.After(certificate.NotAfter) && !slices.ContainsFunc(all, certificate.Equal) {
				all = append(all, certificate)
			}
		}
	}
	return all
}

func (b bundle) encode() (text []byte) {
	for _, ca := range b {
		text = append(text, encode(ca.Raw)...)
	}
	return text
}
