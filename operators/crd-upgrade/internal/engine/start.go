package engine

import (
	"cmp"
	"fmt"
	"strings"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/pkg/report"
)

// maxEarlier keeps the record small when many runs overlap.
const maxEarlier = 10

// newRun returns the record of the run that is due.
func (o *Observation) newRun() api.Record {
	owner, old := o.Owner, o.Owner.Record
	// Resources outlive a lost record, and a number that is used again could repeat a name.
	run := old.Run
	if ours := o.matching(o.owns); len(ours) > 0 {
		run = max(run, ours[0].Run)
	}
	return api.Record{
		OwnerUID: owner.UID, Revision: owner.Revision.Value, Source: owner.Source, Run: run + 1, Attempt: 1,
		Request:   cmp.Or(owner.Request, old.Request),
		Requested: owner.requested() || old.Phase == api.Pending && old.Requested,
		StartedAt: o.after(0),
	}
}

// start works towards creating the attempt that next describes.
func (o *Observation) start(next api.Record) Step {
	owner, record := o.Owner, o.Owner.Record
	switch {
	case o.fault() != report.Problem{}:
		return o.rest("", Result{})
	case next.Revision != owner.Revision.Value:
		// The template would be filled in from another revision than the run's.
		return o.rest(fmt.Sprintf("revision %s waits until it is the current one again, or another is due", next.Revision), Result{})
	case owner.Hold != "":
		return o.rest(fmt.Sprintf("revision %s waits, because %s", next.Revision, owner.Hold), Result{})
	case o.isGated(next):
		return o.waitAtGate(next)
	case record.Phase == api.Running && owner.Policy == Forbid:
		return o.restWith(waiting(next, Resource{Ref: *record.Resource}))
	case o.draft == nil:
		return Step{Do: Prepare}
	case !o.authorized:
		return Step{Do: Authorize}
	case !o.listed:
		return Step{Do: ListRelated}
	}

	active := o.matching(func(r Resource) bool { return r.active() && (o.owns(r) || r.Related || r.Upstream) })
	if ref, doubtful := o.doubt(active); doubtful {
		return read(ref)
	}
	if o.unreadable != "" && owner.Policy != Allow {
		// What cannot be read may still be running.
		return o.restWith(report.Problem{Reason: ReasonInvalid, Message: o.unreadable})
	}
	next.Earlier = nil
	for _, resource := range active {
		if !resource.Upstream && len(next.Earlier) < maxEarlier {
			next.Earlier = append(next.Earlier, resource.Ref)
		}
	}
	if len(active) > 0 && owner.Policy != Allow {
		return o.makeWay(next, active)
	}
	if o.isNamed(next) {
		return o.onceOwnerIsLive(Step{Do: Create, Record: record})
	}
	ref := api.Ref(*o.draft)
	ref.Name = Name(ref.Name, next, owner.Revision.ID)
	next.Resource = &ref
	return enter(next, api.Pending, "attempt %d is being submitted", next.Attempt)
}

// doubt returns a resource about which the cache is not good enough.
func (o *Observation) doubt(active []Resource) (api.Ref, bool) {
	record := o.Owner.Record
	// One that may be unfinished could be missing from a cache that another process has outrun.
	mayRun := record.Earlier
	if record.Phase == api.Cancelled {
		mayRun = record.Named()
	}
	for _, ref := range mayRun {
		if o.find(ref) == nil && !o.isLive(ref) {
			return ref, true
		}
	}
	for _, resource := range active {
		if (resource.Deleting || o.Owner.Policy == Replace) && !o.isLive(resource.Ref) {
			return resource.Ref, true
		}
	}
	return api.Ref{}, false
}

// makeWay waits for the active resources, and under Replace deletes ours. The
// new run is recorded first, so that no deletion is ever left without its successor.
func (o *Observation) makeWay(next api.Record, active []Resource) Step {
	problem := waiting(next, active...)
	if next.Run != o.Owner.Record.Run {
		step := enter(next, api.Pending, "the run is due")
		*step.Record = withNote(*step.Record, problem.Message)
		return step
	}
	for _, resource := range active {
		if o.Owner.Policy == Replace && o.owns(resource) && !resource.Deleting {
			return o.remove(resource)
		}
	}
	return o.restWith(problem)
}

// isNamed reports whether the record already has a name for the draft. A name
// is kept if only its base has changed, since a request for it may be under way.
func (o *Observation) isNamed(next api.Record) bool {
	ref := next.Resource
	return ref != nil && ref.APIVersion == o.draft.APIVersion && ref.Kind == o.draft.Kind && ref.Namespace == o.draft.Namespace &&
		strings.HasSuffix(ref.Name, nameSuffix(next, o.Owner.Revision.ID))
}

func waiting(next api.Record, active ...Resource) report.Problem {
	names := make([]string, len(active))
	for i, resource := range active {
		names[i] = resource.String()
		if resource.Upstream {
			names[i] += " (submitted by instance-manager)"
		}
	}
	return report.Problem{Reason: ReasonWaiting, Message: clip(fmt.Sprintf("revision %s waits for %s", next.Revision, strings.Join(names, " and ")))}
}
