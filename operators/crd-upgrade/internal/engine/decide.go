package engine

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/pkg/report"
)

const (
	// MaxRetryDelay is where the doubling of the wait stops.
	MaxRetryDelay = 5 * time.Minute
	recheckAfter  = time.Minute

	// noteSeparator divides a reason into why the phase was entered, and what is in the way now.
	noteSeparator = "; "
	nextFollows   = ", and the next follows after "
)

// Action is a kind of step. Each but Rest is a method of Client.
type Action int

// The actions.
const (
	Rest Action = iota
	ReadOwner
	ReadResource
	Prepare
	Authorize
	ListRelated
	Save
	Create
	Release
	Delete
)

// Step is the one thing to do next.
type Step struct {
	Do Action
	// Record is for Save, where nil removes it, and for Create.
	Record *api.Record
	// Resource is for Release and Delete. ReadResource uses only its name.
	Resource Resource
	// Result is for Rest.
	Result
}

// Result is how an owner is left.
type Result struct {
	// Problem is zero if there is none.
	Problem report.Problem
	// Again is when to decide again even if nothing changes, or 0.
	Again time.Duration
}

// Decide returns the next step for an owner.
func Decide(o *Observation, config Config) Step {
	owner := o.Owner
	switch {
	case owner.Elsewhere:
		return Step{}
	case !owner.Managed && owner.Stored:
		return Step{Do: Save}
	}
	for _, resource := range o.Resources {
		if resource.Held() && !o.awaits(resource) {
			return o.onceOwnerIsLive(Step{Do: Release, Resource: resource})
		}
	}
	if !owner.Managed {
		return Step{}
	}
	if !owner.Validated && owner.Revision.Value != "" && o.draft == nil && o.fault() == (report.Problem{}) {
		return Step{Do: Prepare}
	}
	step := o.advance(config)
	if step.Do == Rest && step.Problem.Reason != ReasonInvalid {
		if prune, needed := o.prune(config); needed {
			return prune
		}
	}
	return step
}

func (o *Observation) advance(config Config) Step {
	owner, record := o.Owner, o.Owner.Record
	if record != nil && record.Resource != nil && (record.Phase == api.Pending || record.Phase == api.Running) {
		if step, needed := o.follow(*record, config); needed {
			return step
		}
	}
	switch {
	case record == nil && owner.Revision.Value == "":
		return o.rest("", Result{})
	case record == nil, owner.sourceChanged() && record.Phase != api.Running:
		return o.baseline()
	case record.Phase == api.Retrying:
		return o.retry(*record)
	case owner.Due():
		return o.start(o.newRun())
	case record.Phase == api.Pending && !record.Requested && owner.Nodes == UpToDate:
		return o.end(*record, api.Cancelled, "the group became Ready before the attempt was submitted")
	case record.Phase == api.Pending:
		return o.start(*record)
	case record.Phase != api.Running && owner.Nodes == Outdated:
		return o.wake(*record)
	default:
		return o.rest("", Result{})
	}
}

// follow records what has become of the attempt that the record names.
func (o *Observation) follow(record api.Record, config Config) (step Step, needed bool) {
	ref := *record.Resource
	found := o.find(ref)
	exists := found != nil && o.awaits(*found)
	abandoned := exists && found.Deleting && found.Outcome == Unfinished
	switch {
	case (!exists || abandoned) && !o.isLive(ref):
		return read(ref), true
	case !exists && o.unreadable != "":
		return o.restWith(report.Problem{Reason: ReasonInvalid, Message: o.unreadable}), true
	case record.Phase == api.Pending && !exists:
		return Step{}, false
	case record.Phase == api.Pending:
		ref.UID = found.UID
		record.Resource, record.SubmittedAt = &ref, o.after(0)
		return enter(record, api.Running, "attempt %d was submitted", record.Attempt), true
	case !exists || abandoned:
		return o.end(record, api.Cancelled, "attempt %d was deleted before it ended", record.Attempt), true
	case found.Outcome == Success:
		return o.end(record, api.Succeeded, "attempt %d succeeded", record.Attempt), true
	case found.Outcome == Failure:
		return o.fail(record, found.Message, config), true
	case found.Outcome == Stopped:
		return o.end(record, api.Cancelled, "attempt %d was stopped", record.Attempt), true
	default:
		return o.timeOut(record)
	}
}

func (o *Observation) fail(record api.Record, message string, config Config) Step {
	failed := fmt.Sprintf("attempt %d failed", record.Attempt)
	if message != "" {
		failed += " (" + strings.ReplaceAll(message, noteSeparator, ", ") + ")"
	}
	switch {
	case o.Owner.Due():
		return o.end(record, api.Failed, "%s, and a newer run is due", failed)
	case o.Owner.sourceChanged():
		return o.end(record, api.Failed, "%s, and the source has changed", failed)
	case o.spent(record):
		return o.end(record, api.Failed, "%s, and no retries are left", failed)
	}
	delay := config.RetryDelay
	for attempt := int32(1); attempt < record.Attempt && 0 < delay && delay < MaxRetryDelay; attempt++ {
		delay *= 2
	}
	delay = min(delay, MaxRetryDelay)
	record.RetryAt = o.after(delay)
	return enter(record, api.Retrying, "%s%s%s", failed, nextFollows, delay)
}

func (o *Observation) retry(record api.Record) Step {
	wait, failed := o.until(record.RetryAt, 0), failureOf(record)
	switch {
	case o.Owner.Due():
		return o.end(record, api.Cancelled, "%s, and a newer run is due before its retry", failed)
	case o.spent(record):
		return o.end(record, api.Failed, "%s, and no retries are left", failed)
	case wait > 0:
		return o.rest("", Result{Again: wait})
	case o.Owner.Nodes == UpToDate:
		return o.end(record, api.Failed, "%s, and the group is Ready, so there is nothing to retry", failed)
	}
	record.Attempt++
	record.Resource, record.RetryAt, record.SubmittedAt = nil, nil, nil
	return o.start(record)
}

func (o *Observation) spent(record api.Record) bool {
	return o.Owner.MaxRetries >= 0 && record.Attempt > o.Owner.MaxRetries
}

// failureOf returns the part of a Retrying record's reason that says what failed.
func failureOf(record api.Record) string {
	reason := withNote(record, "").Reason
	if end := strings.LastIndex(reason, nextFollows); end >= 0 {
		return reason[:end]
	}
	return fmt.Sprintf("attempt %d failed", record.Attempt)
}

func (o *Observation) baseline() Step {
	record := api.Record{OwnerUID: o.Owner.UID, Revision: o.Owner.Revision.Value, Source: o.Owner.Source, Request: o.Owner.Request, StartedAt: o.after(0)}
	if old := o.Owner.Record; old != nil {
		record.Run, record.Request = old.Run, cmp.Or(record.Request, old.Request)
	}
	return enter(record, api.Baseline, "the first revision seen does not run")
}

func (o *Observation) prune(config Config) (step Step, needed bool) {
	finished := o.matching(func(r Resource) bool { return o.owns(r) && r.Outcome != Unfinished && !r.Deleting && !o.awaits(r) })
	if len(finished) <= config.HistoryLimit {
		return Step{}, false
	}
	return o.remove(finished[len(finished)-1]), true
}

func (o *Observation) remove(resource Resource) Step {
	if !o.isLive(resource.Ref) {
		return read(resource.Ref)
	}
	return o.onceOwnerIsLive(Step{Do: Delete, Resource: resource})
}

func (o *Observation) onceOwnerIsLive(step Step) Step {
	if !o.ownerIsLive {
		return Step{Do: ReadOwner}
	}
	return step
}

// rest stays in the phase, with note in the reason. A fault takes the note's place.
func (o *Observation) rest(note string, result Result) Step {
	if fault := o.fault(); fault != (report.Problem{}) {
		note, result.Problem = fault.Message, fault
	}
	if result.Problem.Reason == ReasonInvalid {
		result.Again = min(cmp.Or(result.Again, recheckAfter), recheckAfter)
	}
	if left, limited := o.timeLeft(); limited && left > 0 {
		result.Again = min(cmp.Or(result.Again, left), left)
	}
	if record := o.Owner.Record; record != nil {
		noted := withNote(*record, note)
		noted.Queued = o.queued()
		if noted.Reason != record.Reason || noted.Queued != record.Queued {
			return Step{Do: Save, Record: &noted}
		}
	}
	return Step{Result: result}
}

func (o *Observation) restWith(problem report.Problem) Step {
	return o.rest(problem.Message, Result{Problem: problem})
}

func (o *Observation) end(record api.Record, phase api.Phase, format string, args ...any) Step {
	record.EndedAt, record.RetryAt = o.after(0), nil
	return enter(record, phase, format, args...)
}

func enter(record api.Record, phase api.Phase, format string, args ...any) Step {
	record.Phase, record.Reason = phase, fmt.Sprintf(format, args...)
	return Step{Do: Save, Record: &record}
}

func withNote(record api.Record, note string) api.Record {
	record.Reason, _, _ = strings.Cut(record.Reason, noteSeparator)
	if note != "" {
		record.Reason += noteSeparator + clip(note)
	}
	return record
}

func read(ref api.Ref) Step { return Step{Do: ReadResource, Resource: Resource{Ref: ref}} }
