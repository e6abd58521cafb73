package admission

import (
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
)

const (
	// requestTimeout is the longest that the API server can be set to wait.
	requestTimeout = 30 * time.Second
	// idleTimeout is above the API server's 90 s, so that it is the one to close
	// a connection: it does not retry a request that meets a closing one.
	idleTimeout = 5 * time.Minute
)

// Server serves a handler over TLS, and can leave without failing a request.
type Server struct {
	http     *http.Server
	listener net.Listener
	draining atomic.Bool
}

// Listen binds address. certificate is asked at each handshake.
func Listen(address string, handler http.Handler, certificate func() (*tls.Certificate, error), log logr.Logger) (*Server, error) {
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
	s.http = &http.Server{
		ReadTimeout: requestTimeout, WriteTimeout: requestTimeout, IdleTimeout: idleTimeout,
		ErrorLog: slog.NewLogLogger(logr.ToSlogHandler(log), slog.LevelInfo),
		Handler: http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			if s.draining.Load() {
				w.Header().Set("Connection", "close")
			}
			handler.ServeHTTP(w, request)
		}),
	}
	return s, nil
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
	_ = s.http.Shutdown(ctx) // Callers that are still there have timed out themselves.
}
