package engine

import (
	"fmt"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/pkg/report"
)

// ReasonNoRollout is the problem of an owner that waits for a rollout that will not let it start.
const ReasonNoRollout = "NoRollout"

// Gate is the say that a rollout has in when an owner begins a run. It has none in a run that has begun.
type Gate struct {
	// Permitted lets the owner begin the run that follows number After. Again also asks for it, as a new token does.
	Permitted, Again bool
	After            int32
	// Closed says why no other run may begin, and Faulty that this lasts until somebody fixes it.
	Closed string
	Faulty bool
}

// Admits reports whether an owner with that record may begin a run. One that has submitted nothing yet hands its permit on.
func (g *Gate) Admits(record *api.Record) bool {
	return g == nil || g.Permitted && (record.Run <= g.After || record.Phase == api.Pending)
}

func (g *Gate) asksForRun(record *api.Record) bool {
	return g != nil && g.Permitted && g.Again && record.Run <= g.After
}

func (o *Observation) isGated(next api.Record) bool {
	return next.Run != o.Owner.Record.Run && !o.Owner.Gate.Admits(o.Owner.Record)
}

func (o *Observation) waitAtGate(next api.Record) Step {
	note := fmt.Sprintf("revision %s waits, because %s", next.Revision, o.Owner.Gate.Closed)
	if o.Owner.Gate.Faulty {
		return o.restWith(report.Problem{Reason: ReasonNoRollout, Message: note})
	}
	return o.rest(note, Result{})
}

// queued is how an owner tells its rollout that a run is due.
func (o *Observation) queued() api.Queued {
	switch {
	case o.Owner.Gate == nil:
		return ""
	case o.Owner.Revision.Value == "" && o.Owner.Record.Queued != "":
		// Whether the run is still due cannot be told, and a canary must not pass for done.
		return api.QueuedAndHeld
	case !o.Owner.Due():
		return ""
	case o.Owner.Hold != "" || o.fault() != report.Problem{}:
		return api.QueuedAndHeld
	}
	return api.QueuedAndReady
}
