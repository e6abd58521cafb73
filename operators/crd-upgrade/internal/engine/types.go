// Package engine is the state machine behind every kind of owner.
//
// Decide is a pure function from what is known to the one next step. The steps
// include the live reads that must come before anything irreversible, so the
// order that makes crashes and stale caches harmless is decided here too. Execute
// carries the steps out through a Client.
//
// An attempt's writes come in this order: the record Pending with the resource's
// name, the resource, the record Running, the outcome, and the removal of the
// finalizer. Each write of the record fails if the owner has changed. Whatever is
// resumed, deleted or given up as lost is first read from the API server.
package engine

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/pkg/report"
)

// Finalizer keeps a submitted resource until its outcome is recorded.
const Finalizer = "fleetops.dev/outcome"

// Config is the same for every owner.
type Config struct {
	RetryDelay   time.Duration
	HistoryLimit int
	// DryRun says that writes change nothing, so no step may wait to see their effect.
	DryRun bool
}

// Policy says what a new run does about unfinished resources.
type Policy int

// The policies.
const (
	Forbid Policy = iota
	Allow
	Replace
)

// Nodes is what is known about the nodes that a run would replace.
type Nodes int

const (
	// NotReported is a trigger's: every new revision is due.
	NotReported Nodes = iota
	// Outdated is a Locked group's: a new revision is due.
	Outdated
	// UpToDate is a Ready group's: there is nothing to replace.
	UpToDate
	// Changing is a group's in any other state.
	Changing
)

// Revision is what a run rolls out. The zero value is none.
type Revision struct {
	Value string
	// ID ends the name of each attempt.
	ID string
	// Versioned says that Value is NAME:VERSION.
	Versioned bool
}

// below reports whether r is a lower version of the recorded launch template.
func (r Revision) below(recorded string) bool {
	name, version, _ := strings.Cut(r.Value, ":")
	recordedName, recordedVersion, _ := strings.Cut(recorded, ":")
	number, err := strconv.ParseUint(version, 10, 64)
	recordedNumber, recordedErr := strconv.ParseUint(recordedVersion, 10, 64)
	return r.Versioned && name == recordedName && err == nil && recordedErr == nil && number < recordedNumber
}

// Owner is what runs are made for, such as an InstanceGroup or an UpgradeTrigger. The zero value is one that is gone.
type Owner struct {
	UID types.UID
	// Managed is false for a group that is not handed over.
	Managed bool
	// Elsewhere says that the owner belongs to another shard.
	Elsewhere bool
	// Stored says that something is where the record goes, readable or not.
	Stored bool
	Record *api.Record

	Revision Revision
	// Source identifies where the revision comes from.
	Source  string
	Request string
	Nodes   Nodes
	Policy  Policy
	// MaxRetries has no end if it is negative.
	MaxRetries int32
	// Timeout limits each attempt, unless it is 0.
	Timeout time.Duration
	// Hold says why nothing may be submitted now.
	Hold string
	// SurvivesRestore says that the record stays valid when all UIDs change, so an attempt is known by its name alone.
	SurvivesRestore bool
	// Gate is nil unless the owner has joined a rollout.
	Gate *Gate
	// Invalid says what is wrong, as far as that shows without rendering.
	Invalid string
	// Validated spares rendering the template only to warn early.
	Validated bool
}

// Due reports whether a run is owed that the record does not have yet.
func (o Owner) Due() bool {
	if o.Record == nil || o.Revision.Value == "" || o.sourceChanged() {
		return false
	}
	changed := o.Revision.Value != o.Record.Revision && !o.Revision.below(o.Record.Revision)
	return o.requested() || changed && (o.Nodes == Outdated || o.Nodes == NotReported)
}

func (o Owner) sourceChanged() bool { return o.Revision.Value != "" && o.Source != o.Record.Source }

func (o Owner) requested() bool {
	return o.Request != "" && o.Request != o.Record.Request || o.Gate.asksForRun(o.Record)
}

// Outcome is how a resource has ended.
type Outcome int

// The outcomes.
const (
	Unfinished Outcome = iota
	Success
	Failure
	// Stopped is a failure that somebody asked for.
	Stopped
)

// Resource is a resource of an allowed kind.
type Resource struct {
	api.Ref
	ResourceVersion string
	Finalizers      []string
	Deleting        bool
	// OwnerUID is the value of our label.
	OwnerUID types.UID
	// Upstream says that instance-manager submitted it for the owner's scaling group.
	Upstream bool
	// Related says that it has the owner's name or scaling group, whatever its OwnerUID.
	Related      bool
	Run, Attempt int32
	Outcome      Outcome
	// Message is what a failed resource says about itself.
	Message string
}

// Held reports whether the resource has our finalizer.
func (r Resource) Held() bool { return slices.Contains(r.Finalizers, Finalizer) }

// active reports whether the resource, or a pod that is being deleted with it, may still be at work.
func (r Resource) active() bool {
	return r.Outcome == Unfinished || r.Deleting && slices.Contains(r.Finalizers, metav1.FinalizerDeleteDependents)
}

func newestFirst(a, b Resource) int {
	return cmp.Or(cmp.Compare(b.Run, a.Run), cmp.Compare(b.Attempt, a.Attempt), cmp.Compare(a.Name, b.Name))
}

// Draft is where a rendered template would go. Its Name is only the base of a name.
type Draft api.Ref

// The reasons of the problems that the engine reports.
const (
	ReasonInvalid     = "Invalid"
	ReasonRefused     = "Refused"
	ReasonWaiting     = "Waiting"
	ReasonHeld        = "Held"
	ReasonStillLocked = "StillLocked"
)

// Observation is all that is known about one owner. It starts from caches, and steps add to it.
type Observation struct {
	Now   time.Time
	Owner Owner
	// Resources have the owner's UID, name or scaling group. They may be stale.
	Resources []Resource

	// ownerIsLive says that Owner came from the API server, after Resources were gathered.
	ownerIsLive bool
	// live are the names that were just read from the API server, found or not.
	live       []api.Ref
	draft      *Draft
	authorized bool
	listed     bool
	// invalid is what rendering or an access review found.
	invalid string
	// unreadable says why a resource could not be looked up.
	unreadable string
	refusal    string
}

func (o *Observation) find(ref api.Ref) *Resource {
	if i := slices.IndexFunc(o.Resources, func(r Resource) bool { return r.SameName(ref) }); i >= 0 {
		return &o.Resources[i]
	}
	return nil
}

func (o *Observation) isLive(ref api.Ref) bool { return slices.ContainsFunc(o.live, ref.SameName) }

func (o *Observation) owns(resource Resource) bool {
	return o.Owner.Managed && resource.OwnerUID == o.Owner.UID
}

// awaits reports whether the record still needs the resource's outcome.
func (o *Observation) awaits(resource Resource) bool {
	record := o.Owner.Record
	return o.owns(resource) && record != nil && record.Resource != nil && record.Resource.SameName(resource.Ref) &&
		(record.Phase == api.Pending || record.Phase == api.Running && (record.Resource.UID == resource.UID || o.Owner.SurvivesRestore))
}

// matching returns the resources that keep accepts, newest first.
func (o *Observation) matching(keep func(Resource) bool) (kept []Resource) {
	for _, resource := range o.Resources {
		if keep(resource) {
			kept = append(kept, resource)
		}
	}
	slices.SortFunc(kept, newestFirst)
	return kept
}

// fault is what keeps the owner from submitting until somebody fixes it.
func (o *Observation) fault() report.Problem {
	if invalid := cmp.Or(o.Owner.Invalid, o.invalid); invalid != "" {
		return report.Problem{Reason: ReasonInvalid, Message: clip(invalid)}
	}
	if o.refusal != "" {
		return report.Problem{Reason: ReasonRefused, Message: o.refusal}
	}
	return report.Problem{}
}

// clip keeps a message, which may quote a user's text, to what an Event can hold.
func clip(message string) string {
	const maxBytes = 1000
	return report.Truncate(message, maxBytes)
}
