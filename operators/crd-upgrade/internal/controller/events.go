package controller

import (
	"fmt"
	"slices"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/pkg/report"
)

// announce counts a change of phase or run, and sends the Event that is named for the phase. Either record may be nil.
func (o *owner) announce(before, record *api.Record) {
	if record == nil || before != nil && before.Phase == record.Phase && before.Run == record.Run && before.StartedAt.Equal(record.StartedAt) {
		return
	}
	message := fmt.Sprintf("Revision %s: %s", record.Revision, record.Reason)
	if record.Resource != nil {
		message = fmt.Sprintf("Revision %s, %s: %s", record.Revision, record.Resource, record.Reason)
	}
	send := o.mgr.Events.Normal
	if record.Phase == api.Retrying || record.Phase == api.Failed || record.Phase == api.Cancelled {
		send = o.mgr.Events.Warning
	}
	send(o.object, string(record.Phase), message)
	if !o.mgr.DryRun {
		o.metrics.entered(o.name, before, *record)
	}
}

// report says how the owner was left, in Events and metrics. It leaves out empty problems.
func (o *owner) report(record *api.Record, problems ...report.Problem) {
	problems = slices.DeleteFunc(problems, func(problem report.Problem) bool { return problem == report.Problem{} })
	o.mgr.Events.Standing(o.object, problems...)
	o.metrics.publish(o.name, record, problems)
}
