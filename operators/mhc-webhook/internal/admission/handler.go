// Package admission answers the API server's AdmissionReviews.
//
// It does not use controller-runtime's webhook package, which decodes each
// object whole, after the review, and finds a patch by diffing two encodings.
// It is served by fasthttp, because net/http cost as much as judging a small write.
package admission

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/valyala/fasthttp"

	"fleetops.dev/operators/mhc-webhook/internal/mhc"
	"fleetops.dev/operators/mhc-webhook/internal/rules"
)

const (
	// maxBody holds an update: two objects at the API server's limit, and the rest.
	maxBody = 7 << 20
	// maxDiscarded is how much more is read of a body that is refused for its size.
	maxDiscarded = 64 << 20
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

// Handler holds the endpoint of each path.
type Handler map[string]func(*fasthttp.RequestCtx)

// NewHandler serves both webhooks for both API versions.
func NewHandler(config Config) Handler {
	handler, metrics := Handler{}, newMetrics(config.Registry)
	for _, webhook := range []string{mutate, validate} {
		register[mhc.V1Beta1Spec](handler, webhook, config, metrics)
		register[mhc.V1Beta2Spec](handler, webhook, config, metrics)
	}
	return handler
}

func (h Handler) serve(exchange *fasthttp.RequestCtx) {
	switch endpoint := h[string(exchange.Path())]; {
	case endpoint == nil:
		exchange.Error("no webhook has this path", http.StatusNotFound)
	case !exchange.IsPost():
		exchange.Error("a webhook takes only POST", http.StatusMethodNotAllowed)
	default:
		endpoint(exchange)
		return
	}
	exchange.SetConnectionClose() // The body is unread.
}

type endpoint[S mhc.VersionedSpec] struct {
	Config
	webhook string
	version *mhc.Version
	metrics endpointMetrics
}

func register[S mhc.VersionedSpec](handler Handler, webhook string, config Config, metrics metrics) {
	var spec S
	version := spec.Version()
	metrics.expect(version.Name, config.Policy.Levels)
	e := &endpoint[S]{Config: config, webhook: webhook, version: version, metrics: metrics.of(webhook, version.Name)}
	handler[fmt.Sprintf("/%s-cluster-x-k8s-io-%s-machinehealthcheck", webhook, version.Name)] = e.serve
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func (e *endpoint[S]) serve(exchange *fasthttp.RequestCtx) {
	began, buffer := time.Now(), buffers.Get().(*bytes.Buffer)
	defer func() {
		if buffer.Reset(); buffer.Cap() <= maxPooled {
			buffers.Put(buffer)
		}
	}()

	var answer outcome
	switch err := readBody(exchange, buffer); {
	case errors.Is(err, errTooLarge):
		answer.refuse(http.StatusRequestEntityTooLarge, "%v", err)
		exchange.SetConnectionClose()
	case err != nil:
		answer.refuse(http.StatusBadRequest, "the request body is truncated: %v", err)
		exchange.SetConnectionClose()
	default:
		answer = e.review(buffer.Bytes())
	}

	exchange.SetContentType("application/json")
	// An answer that names no request is no verdict, so it goes out as an HTTP error.
	if answer.UID == "" {
		exchange.SetStatusCode(int(answer.Status.Code))
	}
	// This writes to memory.
	_ = json.MarshalWrite(exchange, &reply{APIVersion: reviewVersion, Kind: reviewKind, Response: &answer.response}, mhc.JSONOptions)
	e.metrics.record(&answer, time.Since(began))
	if !answer.Allowed {
		e.Log.Info("Denied", "version", e.version.Name, "operation", answer.operation, "object", answer.object, "reason", fmt.Sprintf("%.2000s", answer.Status.Message))
	}
}

var errTooLarge = errors.New("the request body is over 7 MiB")

func readBody(exchange *fasthttp.RequestCtx, into *bytes.Buffer) error {
	body := exchange.RequestBodyStream()
	if body == nil {
		return nil
	}
	size, err := into.ReadFrom(io.LimitReader(body, maxBody+1))
	if size > maxBody {
		// A caller that is still sending would get a reset in place of the answer.
		_, _ = io.CopyN(io.Discard, body, maxDiscarded)
		return errTooLarge
	}
	return err
}
