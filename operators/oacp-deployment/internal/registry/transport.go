package registry

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net/http"
	"sync/atomic"
)

// guardedTransport refuses plain HTTP, which the library would otherwise
// fall back to for any private address, sending the credential in the clear.
type guardedTransport struct {
	base     *http.Transport
	insecure bool
	// failure is the last error of a connection.
	failure atomic.Pointer[error]
}

func newTransport(bundle string, insecure bool) *guardedTransport {
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	roots.AppendCertsFromPEM([]byte(bundle))
	base := http.DefaultTransport.(*http.Transport).Clone()
	base.TLSClientConfig = &tls.Config{RootCAs: roots, InsecureSkipVerify: insecure, MinVersion: tls.VersionTLS12}
	return &guardedTransport{base: base, insecure: insecure}
}

func (t *guardedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme != "https" && !t.insecure {
		return nil, errors.New("plain HTTP needs insecure = true in registries.conf")
	}
	response, err := t.base.RoundTrip(request)
	if err != nil {
		t.failure.Store(&err)
	}
	return response, err
}
