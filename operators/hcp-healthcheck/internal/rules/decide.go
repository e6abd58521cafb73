package rules

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/pkg/healthcounter"
)

// Unlike time.RFC3339Nano, timeLayout always has a fraction, so times sort as text.
const timeLayout = "2006-01-02T15:04:05.000000000Z07:00"

// Decide returns the verdict that is due, and what to do next.
func (p Policy) Decide(in Inputs) Decision {
	d := Decision{Verdict: in.Stored, Memory: in.Memory}
	d.Verdict.Count, d.Verdict.OwnCount = p.carriedCount(in.Stored), p.OwnCount
	finding := p.overruled(in.Plane)
	if finding.Found() {
		d.Memory.streak.Phase = healthcounter.Suspended
		d.stopMonitor()
	} else {
		finding = p.check(in, &d)
	}

	d.Verdict.Ready, d.Verdict.Reason = strconv.FormatBool(finding.Reason.IsReady()), finding.Reason
	if finding.Reason.IsReady() && d.Verdict.FirstReadyTime == "" {
		d.Verdict.FirstReadyTime = formatTime(in.Now)
	}
	d.explain(in, finding.Message)
	return d
}

// overruled is the verdict of a control plane that is not checked at all.
func (p Policy) overruled(plane *api.HostedControlPlane) api.Finding {
	switch {
	case plane.DeletionTimestamp != nil:
		return api.Finding{Reason: api.Deleting, Message: "The control plane is being deleted"}
	case p.SkipChecks:
		return api.Finding{Reason: api.Skipped, Message: "Not checked, because of --skip-infrastructure-health-check"}
	}
	return api.Finding{}
}

func (p Policy) check(in Inputs, d *Decision) api.Finding {
	streak := p.stepStreak(in, d)
	phase := d.Memory.streak.Phase
	switch {
	case !streak.Reason.IsReady(), p.MonitorInterval == 0:
		d.stopMonitor()
	case phase == healthcounter.Passed, phase == healthcounter.Shortened:
		p.monitor(in, d)
	}
	if !streak.Reason.IsReady() {
		return cmp.Or(unavailable(in.Plane), streak)
	}
	return cmp.Or(unavailable(in.Plane), p.vpcProblem(in), streak)
}

func unavailable(plane *api.HostedControlPlane) api.Finding {
	condition := plane.Available()
	switch condition.Status {
	case metav1.ConditionTrue:
		return api.Finding{}
	case "":
		return api.Finding{Reason: api.NotAvailable, Message: "The control plane has no condition Available yet"}
	}
	// The condition's message changes often, and each change would be a write.
	return api.Finding{Reason: api.NotAvailable, Message: fmt.Sprintf("Condition Available is %s, with reason %q", condition.Status, condition.Reason)}
}

func formatTime(moment time.Time) string { return moment.UTC().Format(timeLayout) }
