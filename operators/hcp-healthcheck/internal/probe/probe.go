// Package probe asks an API server for /livez.
package probe

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"time"

	"github.com/spf13/pflag"
	"golang.org/x/net/http/httpproxy"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/operators/hcp-healthcheck/internal/rules"
)

const (
	maxBodyBytes   = 64 << 10
	maxHeaderBytes = 16 << 10
	bufferBytes    = 1 << 10
)

// A probe carries no secret, so a post-quantum key would only cost CPU, and memory while a target hangs.
var curves = []tls.CurveID{tls.X25519, tls.CurveP256, tls.CurveP384, tls.CurveP521}

var systemRoots = x509.SystemCertPool

// Options are the flags of everything that probes.
type Options struct {
	Timeout     time.Duration
	ExtraCAFile string
}

// AddFlags adds --timeout and --extra-ca-file.
func (o *Options) AddFlags(flags *pflag.FlagSet) {
	flags.DurationVar(&o.Timeout, "timeout", 10*time.Second, "limit for one probe, from the name look-up to the last byte")
	flags.StringVar(&o.ExtraCAFile, "extra-ca-file", "", "PEM file of authorities to trust besides the system's and each control plane's root-ca")
}

// Prober makes probes. It is safe for concurrent use.
type Prober struct {
	timeout time.Duration
	// sharedRoots are the system's and those of --extra-ca-file.
	sharedRoots *x509.CertPool
	proxyFor    func(*url.URL) (*url.URL, error)
}

// New checks the options, and reads the trusted roots and the proxy variables.
func New(options Options) (*Prober, error) {
	if options.Timeout <= 0 {
		return nil, fmt.Errorf("--timeout must be above 0, not %s", options.Timeout)
	}
	roots, err := systemRoots()
	if err != nil {
		return nil, fmt.Errorf("reading the system's certificate authorities: %w", err)
	}
	if options.ExtraCAFile != "" {
		extra, err := os.ReadFile(options.ExtraCAFile)
		if err != nil {
			return nil, fmt.Errorf("--extra-ca-file: %w", err)
		}
		if !roots.AppendCertsFromPEM(extra) {
			return nil, fmt.Errorf("--extra-ca-file: %s holds no PEM certificate", options.ExtraCAFile)
		}
	}
	return &Prober{timeout: options.Timeout, sharedRoots: roots, proxyFor: httpproxy.FromEnvironment().ProxyFunc()}, nil
}

// Result is all that one probe found out.
type Result struct {
	rules.Outcome
	// Proxy is nil for a direct connection.
	Proxy *url.URL
	// TLS is nil unless the handshake succeeded.
	TLS *Session
	// Status is 0 if no answer came.
	Status int
}

// Session describes a verified TLS connection.
type Session struct {
	Version uint16
	Issuer  string
	// VerifiedBy names the roots that vouched for it.
	VerifiedBy string

	expiry time.Time
}

// Probe makes one request on a connection of its own.
func (p *Prober) Probe(ctx context.Context, target rules.Target, trust Trust) Result {
	ctx, cancel := context.WithTimeout(ctx, p.timeout)
	defer cancel()
	e := &exchange{prober: p, target: target, trust: trust}
	e.Started = time.Now()
	// Closing at the deadline can prompt a stalled server to end its answer, which is too late.
	err := cmp.Or(e.run(ctx), ctx.Err())
	e.Ended = time.Now()
	if e.Failure = e.diagnose(ctx, err); e.Failure.Found() {
		e.Failure.Message = target.String() + ": " + e.Failure.Message
	}
	return e.Result
}

// exchange is one probe in the making.
type exchange struct {
	Result
	prober    *Prober
	target    rules.Target
	trust     Trust
	connected bool
	verified  Session
}

func (e *exchange) run(ctx context.Context) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, e.target.URL(), nil)
	if err != nil {
		return err
	}
	request.Header.Set("User-Agent", api.Operator)
	if e.target.ClusterIP == "" {
		if e.Proxy, err = e.prober.proxyFor(request.URL); err != nil {
			return err
		}
	}
	// A connection outside any pool follows no redirect, repeats no request, and ends with ctx.
	connection, err := e.transport().NewClientConn(ctx, "https", e.target.Authority())
	if err != nil {
		return err
	}
	defer connection.Close()
	e.TLS, e.CertificateExpiry = new(e.verified), e.verified.expiry

	response, err := connection.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	e.Status = response.StatusCode
	body := io.LimitReader(response.Body, maxBodyBytes)
	switch e.Status {
	case http.StatusOK:
		_, err = io.Copy(io.Discard, body)
	case http.StatusInternalServerError:
		e.FailedChecks = failedChecks(body)
	}
	return err
}

func (e *exchange) transport() *http.Transport {
	config := &tls.Config{
		ServerName:       e.target.Host,
		CurvePreferences: curves,
		// verify takes the place of the built-in check, which knows only one pool of roots.
		InsecureSkipVerify: true,
		VerifyConnection:   e.verify,
	}
	return &http.Transport{
		Proxy:           http.ProxyURL(e.Proxy),
		TLSClientConfig: config,
		// For the first hop. The Transport's own handshake would take a second goroutine.
		DialTLSContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			if e.Proxy != nil {
				return (&tls.Dialer{Config: &tls.Config{RootCAs: e.prober.sharedRoots}}).DialContext(ctx, network, address)
			}
			plain, err := new(net.Dialer).DialContext(ctx, network, e.target.Address())
			if err != nil {
				return nil, err
			}
			e.connected = true
			return tls.Client(plain, config), nil
		},
		DisableCompression:     true,
		MaxResponseHeaderBytes: maxHeaderBytes,
		ReadBufferSize:         bufferBytes,
		WriteBufferSize:        bufferBytes,
	}
}
