// Package admission answers the API server's AdmissionReviews.
//
// It does not use controller-runtime's webhook package, which decodes each
// object whole, after the review, and finds a patch by diffing two encodings.
package admission

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"

	"fleetops.dev/operators/mhc-webhook/internal/mhc"
	"fleetops.dev/operators/mhc-webhook/internal/rules"
)

const (
	// maxBody holds an update: two objects at the API server's limit, and the rest.
	maxBody = 7 << 20
	// maxPooled keeps one large request from pinning its memory.
	maxPooled = 256 << 10
)

// The two kinds of webhook, as paths and metrics name them.
const (
	mutate   = "mutate"
	validate = "validate"
)

// Config says how requests are judged.
type Config struct {
	Policy *rules.Policy
	// Neighbours is nil if other objects are not looked at.
	Neighbours rules.Neighbours
	Log        logr.Logger
	Registry   prometheus.Registerer
}

// NewHandler serves both webhooks for both API versions.
func NewHandler(config Config) http.Handler {
	mux, metrics := http.NewServeMux(), newMetrics(config.Registry)
	for _, webhook := range []string{mutate, validate} {
		register[mhc.V1Beta1Spec](mux, webhook, config, metrics)
		register[mhc.V1Beta2Spec](mux, webhook, config, metrics)
	}
	return mux
}

type endpoint[S mhc.VersionedSpec] struct {
	Config
	webhook string
	version *mhc.Version
	metrics endpointMetrics
}

func register[S mhc.VersionedSpec](mux *http.ServeMux, webhook string, config Config, metrics metrics) {
	var spec S
	version := spec.Version()
	metrics.expect(version.Name, config.Policy.Levels)
	mux.Handle(fmt.Sprintf("POST /%s-cluster-x-k8s-io-%s-machinehealthcheck", webhook, version.Name),
		&endpoint[S]{Config: config, webhook: webhook, version: version, metrics: metrics.of(webhook, version.Name)})
}

var (
	buffers  = sync.Pool{New: func() any { return new(bytes.Buffer) }}
	jsonType = []string{"application/json"}
)

func (e *endpoint[S]) ServeHTTP(w http.ResponseWriter, incoming *http.Request) {
	began := time.Now()
	buffer := buffers.Get().(*bytes.Buffer)
	defer func() {
		if buffer.Reset(); buffer.Cap() <= maxPooled {
			buffers.Put(buffer)
		}
	}()

	var answer outcome
	_, err := buffer.ReadFrom(http.MaxBytesReader(w, incoming.Body, maxBody))
	switch _, tooLarge := errors.AsType[*http.MaxBytesError](err); {
	case tooLarge:
		answer.refuse(http.StatusRequestEntityTooLarge, "the request body is over 7 MiB")
	case err != nil:
		answer.refuse(http.StatusBadRequest, "the request body is truncated: %v", err)
	default:
		answer = e.review(buffer.Bytes())
	}

	w.Header()["Content-Type"] = jsonType
	w.Header()["Date"] = nil
	// An answer that names no request is no verdict, so it goes out as an HTTP error.
	if answer.UID == "" {
		w.WriteHeader(int(answer.Status.Code))
	}
	// This fails only if the caller has gone.
	_ = json.MarshalWrite(w, &reply{APIVersion: reviewVersion, Kind: reviewKind, Response: &answer.response}, mhc.JSONOptions)
	e.metrics.record(&answer, time.Since(began))
	if !answer.Allowed {
		e.Log.Info("Denied", "version", e.version.Name, "operation", answer.operation, "object", answer.object, "reason", fmt.Sprintf("%.2000s", answer.Status.Message))
	}
}
