package admission

import (
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"github.com/valyala/fasthttp"
)

const (
	// requestTimeout is the longest that the API server can be set to wait.
	requestTimeout = 30 * time.Second
	// idleTimeout is above the API server's 90 s, so that it is the one to close
	// a connection: it does not retry a request that meets a closing one.
	idleTimeout = 5 * time.Minute
	// maxHeader leaves room for a bearer token.
	maxHeader = 16 << 10
)

// Server serves a handler over TLS, and can leave without failing a request.
type Server struct {
	http     *fasthttp.Server
	listener net.Listener
	draining atomic.Bool
}

// Listen binds address. certificate is asked at each handshake.
func Listen(address string, handler Handler, certificate func() (*tls.Certificate, error), log logr.Logger) (*Server, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("--webhook-bind-address: %w", err)
	}
	s := &Server{listener: tls.NewListener(listener, &tls.Config{
		MinVersion:                  tls.VersionTLS12,
		NextProtos:                  []string{"http/1.1"}, // The API server uses no other for a Service.
		DynamicRecordSizingDisabled: true,
		GetCertificate:              func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return certificate() },
	})}
	s.http = &fasthttp.Server{
		ReadTimeout: requestTimeout, WriteTimeout: requestTimeout, IdleTimeout: idleTimeout,
		ReadBufferSize:    maxHeader,
		StreamRequestBody: true, DisablePreParseMultipartForm: true, // The handler reads the body, and bounds it.
		NoDefaultDate: true, NoDefaultServerHeader: true,
		Logger: slog.NewLogLogger(logr.ToSlogHandler(log), slog.LevelInfo), SecureErrorLogMessage: true,
		ErrorHandler: func(exchange *fasthttp.RequestCtx, err error) {
			exchange.Error("the request is truncated or not HTTP/1.1: "+err.Error(), fasthttp.StatusBadRequest)
		},
		Handler: func(exchange *fasthttp.RequestCtx) {
			defer survive(exchange, log)
			handler.serve(exchange)
			if s.draining.Load() {
				exchange.SetConnectionClose()
			}
		},
	}
	return s, nil
}

// survive keeps one request's panic from ending every replica in turn.
func survive(exchange *fasthttp.RequestCtx, log logr.Logger) {
	if cause := recover(); cause != nil {
		log.Error(fmt.Errorf("%v", cause), "A request caused a panic", "stack", string(debug.Stack()))
		exchange.Error("mhc-webhook failed on this request; its log has the cause", fasthttp.StatusInternalServerError)
		exchange.SetConnectionClose()
	}
}

// Start serves. It returns when ctx ends, but requests are answered until Drain.
func (s *Server) Start(ctx context.Context) error {
	failed := make(chan error, 1)
	go func() { failed <- s.http.Serve(s.listener) }()
	select {
	case err := <-failed:
		return fmt.Errorf("serving the webhook: %w", err)
	case <-ctx.Done():
		s.draining.Store(true)
		return nil
	}
}

// Drain goes on answering for delay, while the Service drops this replica and
// each answer sends its caller elsewhere. Then it finishes what is under way.
func (s *Server) Drain(delay time.Duration) {
	time.Sleep(delay)
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	_ = s.http.ShutdownWithContext(ctx) // Callers that are still there have timed out themselves.
}
