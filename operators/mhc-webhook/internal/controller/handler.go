// Package controller answers the API server's AdmissionReviews.
//
// It uses controller-runtime's webhook server, but not its admission package, which
// decodes each object whole, after the review, and finds a patch by diffing two encodings.
package controller

import (
	"bytes"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"

	"fleetops.dev/operators/mhc-webhook/internal/api"
	"fleetops.dev/operators/mhc-webhook/internal/rules"
	"fleetops.dev/pkg/report"
)

const (
	// maxPooled keeps one large request from pinning its memory.
	maxPooled       = 256 << 10
	maxLoggedReason = 2000
)

// The two kinds of webhook, as paths and metrics name them.
const (
	mutate   = "mutate"
	validate = "validate"
)

// Webhooks is what the endpoints share.
type Webhooks struct {
	Policy *rules.Policy
	// Lookup is nil if other objects are not looked at.
	Lookup rules.Lookup
	Log    logr.Logger

	// draining closes each connection after its next answer, which sends the caller to another replica.
	draining atomic.Bool
	bodies   bodyReader
}

// Mux serves both webhooks for both API versions.
func (w *Webhooks) Mux(registry prometheus.Registerer) *http.ServeMux {
	w.bodies = newBodyReader()
	mux, metrics := http.NewServeMux(), newRequestMetrics(registry)
	for _, webhook := range []string{mutate, validate} {
		register[api.V1Beta1Spec](mux, webhook, w, metrics)
		register[api.V1Beta2Spec](mux, webhook, w, metrics)
	}
	return mux
}

type endpoint[S api.VersionedSpec] struct {
	*Webhooks
	webhook string
	version *api.Version
	metrics endpointMetrics
}

func register[S api.VersionedSpec](mux *http.ServeMux, webhook string, shared *Webhooks, metrics requestMetrics) {
	var spec S
	version := spec.Version()
	metrics.expect(version.Name, shared.Policy.Levels)
	mux.Handle(fmt.Sprintf("POST /%s-cluster-x-k8s-io-%s-machinehealthcheck", webhook, version.Name),
		&endpoint[S]{Webhooks: shared, webhook: webhook, version: version, metrics: metrics.of(webhook, version.Name)})
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// ServeHTTP implements http.Handler.
func (e *endpoint[S]) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	began, buffer := time.Now(), buffers.Get().(*bytes.Buffer)
	defer func() {
		buffer.Reset()
		if buffer.Cap() <= maxPooled {
			buffers.Put(buffer)
		}
	}()

	var answer outcome
	release, err := e.bodies.read(w, request, buffer)
	defer release()
	if err != nil {
		answer.refuse(statusOf(err), "%v", err)
	} else {
		answer = e.review(buffer.Bytes())
	}

	w.Header().Set("Content-Type", "application/json")
	w.Header()["Date"] = nil // No caller reads it.
	if err != nil || e.draining.Load() {
		w.Header().Set("Connection", "close")
	}
	// An answer that names no request is no verdict, so it goes out as an HTTP error.
	if answer.UID == "" {
		w.WriteHeader(int(answer.Status.Code))
	}
	// A write fails only if the caller has gone.
	_ = json.MarshalWrite(w, &reply{APIVersion: reviewVersion, Kind: reviewKind, Response: &answer.response}, api.JSONOptions)
	e.metrics.record(&answer, time.Since(began))
	if !answer.Allowed {
		e.Log.Info("Denied", "version", e.version.Name, "operation", answer.operation, "object", answer.object,
			"reason", report.Truncate(answer.Status.Message, maxLoggedReason))
	}
}
