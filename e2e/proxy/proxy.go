// Package proxy sits between an operator and the API server, on loopback. It
// records every request and can fail, lose or delay any of them, so that faults
// need no hook in the operator.
package proxy

import (
	"bytes"
	"context"
	"encoding/json"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
)

// Fault is what happens to one request. The zero value lets it through.
type Fault struct {
	// Status answers with that code, and the API server never sees the request.
	Status int
	// Hang neither forwards nor answers, until the caller gives up.
	Hang bool
	// Abandoned runs when a hang has ended.
	Abandoned func()
	// Until keeps the request waiting until it is closed.
	Until <-chan struct{}
	// Landed runs once the API server has answered, before the caller hears.
	Landed func()
	// LoseReply breaks the connection instead of passing the answer on.
	LoseReply bool
}

// Proxy forwards to one API server with the caller's own token.
type Proxy struct {
	server    *httptest.Server
	upstream  *url.URL
	transport http.RoundTripper
	closing   context.Context
	close     context.CancelFunc
	watches   watches

	mu        sync.Mutex
	requests  []*Request
	intercept func(Request) Fault
}

// Start listens in front of the API server of config.
func Start(config *rest.Config) (*Proxy, error) {
	transport, err := rest.TransportFor(rest.AnonymousClientConfig(config))
	if err != nil {
		return nil, err
	}
	upstream, err := url.Parse(config.Host)
	if err != nil {
		return nil, err
	}
	p := &Proxy{upstream: upstream, transport: transport, watches: watches{counts: map[string]WatchCounts{}}}
	p.closing, p.close = context.WithCancel(context.Background())
	p.server = httptest.NewUnstartedServer(http.HandlerFunc(p.serve))
	p.server.EnableHTTP2 = true
	p.server.Config.ErrorLog = log.New(io.Discard, "", 0)
	p.server.StartTLS()
	return p, nil
}

// URL is where the proxy listens.
func (p *Proxy) URL() string { return p.server.URL }

// CA is the PEM certificate that the proxy serves with.
func (p *Proxy) CA() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: p.server.Certificate().Raw})
}

// Close ends every request and stops listening.
func (p *Proxy) Close() {
	p.close()
	p.server.CloseClientConnections()
	p.server.Close()
}

// Intercept has decide pick the fault of each later request; nil ends that.
// Calls never overlap, and must not use the Proxy.
func (p *Proxy) Intercept(decide func(Request) Fault) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.intercept = decide
}

// HoldRequests keeps each later request that matches waiting until release is called. It takes the place of any Intercept.
func (p *Proxy) HoldRequests(matches func(Request) bool) (release func()) {
	released := make(chan struct{})
	p.Intercept(func(request Request) (fault Fault) {
		if matches(request) {
			fault.Until = released
		}
		return fault
	})
	return sync.OnceFunc(func() { close(released) })
}

// Requests returns all requests since the last Reset, oldest first.
func (p *Proxy) Requests() []Request {
	p.mu.Lock()
	defer p.mu.Unlock()
	requests := make([]Request, len(p.requests))
	for i, request := range p.requests {
		requests[i] = *request
	}
	return requests
}

// Writes returns the Requests that would change an object, Events and Leases aside.
func (p *Proxy) Writes() []Request {
	return slices.DeleteFunc(p.Requests(), func(r Request) bool { return !r.IsWrite() })
}

// Calls returns the Requests that a quiet operator does not make: all but watches and Leases.
func (p *Proxy) Calls() []Request {
	return slices.DeleteFunc(p.Requests(), func(r Request) bool { return r.Verb == "watch" || r.IsLease() })
}

// Reset forgets the requests so far.
func (p *Proxy) Reset() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.requests = nil
}

func (p *Proxy) serve(w http.ResponseWriter, incoming *http.Request) {
	body, err := io.ReadAll(incoming.Body)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	incoming.Body = io.NopCloser(bytes.NewReader(body))
	request := describe(incoming, body)

	var fault Fault
	p.mu.Lock()
	if p.intercept != nil {
		fault = p.intercept(request)
	}
	p.requests = append(p.requests, &request)
	p.mu.Unlock()

	ctx := incoming.Context()
	if request.IsWrite() {
		// A write that is under way lands, and is counted, even if its sender dies.
		ctx = context.WithoutCancel(ctx)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(p.closing, cancel)()

	if fault.Until != nil {
		select {
		case <-fault.Until:
		case <-ctx.Done():
		}
	}
	switch {
	case fault.Status != 0:
		refuse(w, request, fault.Status)
	case fault.Hang:
		select {
		case <-incoming.Context().Done():
		case <-p.closing.Done():
		}
		if fault.Abandoned != nil {
			fault.Abandoned()
		}
		panic(http.ErrAbortHandler)
	default:
		p.forward(w, incoming.WithContext(ctx), &request, fault)
	}
}

func (p *Proxy) forward(w http.ResponseWriter, incoming *http.Request, request *Request, fault Fault) {
	if request.Verb == "watch" {
		incoming = incoming.Clone(incoming.Context())
		askForJSON(incoming.Header)
	}
	forwarder := httputil.ReverseProxy{
		Rewrite:      func(out *httputil.ProxyRequest) { out.SetURL(p.upstream) },
		Transport:    p.transport,
		ErrorLog:     p.server.Config.ErrorLog,
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
		ModifyResponse: func(response *http.Response) error {
			p.mu.Lock()
			request.Status = response.StatusCode
			p.mu.Unlock()
			if fault.Landed != nil {
				fault.Landed()
			}
			if fault.LoseReply {
				return http.ErrAbortHandler
			}
			if request.Verb == "watch" && request.Succeeded() {
				response.Body = p.watches.relay(incoming.Context(), request.Resource, response.Body)
			}
			return nil
		},
	}
	forwarder.ServeHTTP(w, incoming)
}

func refuse(w http.ResponseWriter, request Request, code int) {
	// "patch" makes a 409 a conflict; "post" would claim that the object exists.
	status := apierrors.NewGenericServerResponse(code, "patch", schema.GroupResource{Resource: request.Resource}, request.Name, "injected fault", 0, false).Status()
	status.APIVersion, status.Kind = "v1", "Status"
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	_ = json.NewEncoder(w).Encode(status)
}
