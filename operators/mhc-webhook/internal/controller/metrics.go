package controller

import (
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	admissionv1 "k8s.io/api/admission/v1"

	"fleetops.dev/operators/mhc-webhook/internal/rules"
)

// What came of a request.
const (
	allowed   = "allowed"
	patched   = "patched"
	warned    = "warned"
	denied    = "denied"
	malformed = "malformed"
)

const otherOperation = "other"

type requestMetrics struct {
	decisions, findings *prometheus.CounterVec
	duration            *prometheus.HistogramVec
}

func newRequestMetrics(registry prometheus.Registerer) requestMetrics {
	factory := promauto.With(registry)
	return requestMetrics{
		decisions: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "mhc_webhook_decisions_total",
			Help: "Admission requests, by what came of them.",
		}, []string{"webhook", "version", "operation", "decision"}),
		findings: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "mhc_webhook_findings_total",
			Help: "Denials and warnings, by rule.",
		}, []string{"version", "operation", "rule", "level"}),
		duration: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name:    "mhc_webhook_request_duration_seconds",
			Help:    "Time from a request's header to its answer.",
			Buckets: prometheus.ExponentialBuckets(25e-6, 4, 10),
		}, []string{"webhook", "version"}),
	}
}

// endpointMetrics holds its series ready, which spares each request their look-up.
type endpointMetrics struct {
	version   string
	decisions map[[2]string]prometheus.Counter
	findings  *prometheus.CounterVec
	duration  prometheus.Observer
}

// of starts each series at zero, so that a rate sees its first increase.
func (m requestMetrics) of(webhook, version string) endpointMetrics {
	e := endpointMetrics{version, map[[2]string]prometheus.Counter{}, m.findings, m.duration.WithLabelValues(webhook, version)}
	decisions := []string{allowed, malformed, warned, denied}
	if webhook == mutate {
		decisions = []string{allowed, malformed, patched}
	}
	for _, operation := range []string{string(admissionv1.Create), string(admissionv1.Update), otherOperation} {
		for _, decision := range decisions {
			e.decisions[[2]string{operation, decision}] = m.decisions.WithLabelValues(webhook, version, operation, decision)
		}
	}
	return e
}

// expect starts the series of each rule that is on at zero.
func (m requestMetrics) expect(version string, levels rules.Levels) {
	for _, rule := range rules.Admission() {
		if level := levels.Of(rule); level != rules.Off {
			m.findings.WithLabelValues(version, string(admissionv1.Create), rule.Name, string(level))
			m.findings.WithLabelValues(version, string(admissionv1.Update), rule.Name, string(level))
		}
	}
}

func (e endpointMetrics) record(answer *outcome, took time.Duration) {
	operation := string(answer.operation)
	if answer.operation != admissionv1.Create && answer.operation != admissionv1.Update {
		operation = otherOperation
	}
	decision := allowed
	switch {
	case !answer.Allowed && answer.Status.Code == http.StatusUnprocessableEntity:
		decision = denied
	case !answer.Allowed:
		decision = malformed
	case answer.Patch != nil:
		decision = patched
	case answer.Warnings != nil:
		decision = warned
	}
	e.decisions[[2]string{operation, decision}].Inc()
	for _, finding := range answer.findings {
		e.findings.WithLabelValues(e.version, operation, finding.Rule.Name, string(finding.Level)).Inc()
	}
	e.duration.Observe(took.Seconds())
}
