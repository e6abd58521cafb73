package probe

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"syscall"
	"time"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
)

// diagnose names the cause of a failure. Go's own texts hold source ports,
// resolvers and the current time, which would make each repeat look like a new failure.
func (e *exchange) diagnose(ctx context.Context, err error) api.Finding {
	// A dial can notice the deadline a moment before ctx does.
	deadline, _ := ctx.Deadline()
	switch {
	case err == nil && e.Status == http.StatusOK:
		return api.Finding{}
	case e.Status != 0 && e.Status != http.StatusOK:
		return api.Finding{Reason: api.BadStatus, Message: "status " + StatusLine(e.Status)}
	case !time.Now().Before(deadline):
		return api.Finding{Reason: api.Timeout, Message: fmt.Sprintf("no %s within %s", e.awaited(), e.prober.timeout)}
	}
	if operation, is := errors.AsType[*net.OpError](err); is && operation.Op == "proxyconnect" {
		return api.Finding{Reason: api.Unreachable, Message: "proxy " + e.Proxy.Host + ": " + e.cause(operation.Err).Message}
	}
	return e.cause(err)
}

// StatusLine is a status code with its usual text, never the server's.
func StatusLine(code int) string {
	return strings.TrimSpace(fmt.Sprint(code, " ", http.StatusText(code)))
}

func (e *exchange) awaited() string {
	switch {
	case e.TLS != nil:
		return "complete answer"
	case e.connected:
		return "TLS handshake"
	case e.Proxy != nil:
		return "connection through proxy " + e.Proxy.Host
	}
	return "connection"
}

func (e *exchange) cause(err error) api.Finding {
	if message := e.tlsCause(err); message != "" {
		return api.Finding{Reason: api.TLSError, Message: message}
	}
	message := innermost(err).Error()
	switch lookup, isLookup := errors.AsType[*net.DNSError](err); {
	case isLookup && lookup.IsNotFound:
		message = "no such host"
	case isLookup:
		message = "the name look-up failed"
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET), errors.Is(err, syscall.EPIPE):
		message = "the server closed the connection"
	case errors.As(err, new(*os.SyscallError)):
	case e.TLS != nil:
		message = "no valid HTTP answer"
	case e.Proxy != nil:
		message = "the proxy refused: " + message
	}
	return api.Finding{Reason: api.Unreachable, Message: message}
}

func (e *exchange) tlsCause(err error) string {
	if invalid, is := errors.AsType[x509.CertificateInvalidError](err); is && invalid.Reason == x509.Expired {
		return "a certificate has expired or is not valid yet"
	}
	if mismatch, is := errors.AsType[x509.HostnameError](err); is {
		return "the certificate is not valid for " + mismatch.Host
	}
	switch text := innermost(err).Error(); {
	case errors.As(err, new(x509.UnknownAuthorityError)):
		if !x509.NewCertPool().AppendCertsFromPEM([]byte(e.trust.RootCA)) {
			return "the certificate's authority is unknown, and ConfigMap root-ca is missing or has no certificate in ca.crt"
		}
		if e.trust.AdditionalBundle != "" {
			return "the certificate's authority is not in root-ca, additionalTrustBundle, the system roots or --extra-ca-file"
		}
		return "the certificate's authority is not in root-ca, the system roots or --extra-ca-file"
	case errors.As(err, new(tls.RecordHeaderError)):
		return "the server does not speak TLS"
	case errors.As(err, new(*tls.CertificateVerificationError)), strings.HasPrefix(text, "tls: "):
		return text
	}
	return ""
}

func innermost(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}
