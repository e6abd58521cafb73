package rules

import (
	"fmt"
	"strings"
	"time"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
)

const (
	maxMessage  = 256
	checksIntro = "; failed checks: "
	// probesUntilSettled is how many in a row must agree on a detail before it is worth a write of its own.
	// The hosted cluster chooses these details, and its replicas may differ in them.
	probesUntilSettled = 3
)

// repeated is a detail of the last probe, and how many probes in a row have had it.
type repeated struct {
	value string
	times int
}

func (r *repeated) see(value string) (settled bool) {
	if value != r.value {
		*r = repeated{value: value}
	}
	r.times++
	return r.times >= probesUntilSettled
}

// WithChecks adds the names of the failed checks, if any, to a failure's message.
func WithChecks(message, failedChecks string) string {
	if failedChecks == "" {
		return message
	}
	return message + checksIntro + failedChecks
}

func withoutChecks(message string) string {
	message, _, _ = strings.Cut(message, checksIntro)
	return message
}

// explain sets the message and the failed checks. It comes last, because new names go out at once with any other change.
func (d *Decision) explain(in Inputs, message string) {
	naming := func(failedChecks string) api.Verdict {
		verdict := d.Verdict
		verdict.Message, verdict.FailedChecks = message, ""
		switch {
		case verdict.Reason == api.BadStatus:
			verdict.Message, verdict.FailedChecks = WithChecks(message, failedChecks), failedChecks
		case verdict.LiveReason == api.BadStatus:
			verdict.FailedChecks = failedChecks
		}
		verdict.Message = fmt.Sprintf("%.*s", maxMessage, verdict.Message)
		return verdict
	}
	verdict := naming(in.Stored.FailedChecks)
	if in.Outcome != nil && in.Memory.Probing() {
		settled := d.Memory.failedChecks.see(in.Outcome.FailedChecks)
		if settled || verdict != in.Stored {
			verdict = naming(in.Outcome.FailedChecks)
		}
	}
	d.Verdict = verdict
}

// noteExpiry takes an earlier expiry at once, and a later one when no replica seems to have the old certificate.
func (d *Decision) noteExpiry(outcome *Outcome) {
	if outcome.CertificateExpiry.IsZero() {
		return
	}
	settled := d.Memory.expiry.see(outcome.CertificateExpiry.UTC().Format(time.RFC3339))
	stored, err := time.Parse(time.RFC3339, d.Verdict.CertificateExpiryTime)
	if settled || err != nil || outcome.CertificateExpiry.Before(stored) {
		d.Verdict.CertificateExpiryTime = d.Memory.expiry.value
	}
}
