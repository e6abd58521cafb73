package rollout

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"fleetops.dev/operators/crd-upgrade/internal/api"
)

// Round says which records are about the work at hand.
type Round struct {
	Revision string
	Sequence int64
	// Request is the rollout's run-request token.
	Request string
}

func (r Round) covers(record *Record) bool {
	return record != nil && record.Revision == r.Revision && record.Sequence >= r.Sequence
}

func (r Round) hasFailed(target *Target) bool {
	return r.covers(target.Record) && target.Record.Phase == api.Failed
}

// State is where a target stands in a round.
type State string

// The states.
const (
	StatePending   State = "pending"
	StateRunning   State = "running"
	StateSucceeded State = "succeeded"
	StateFailed    State = "failed"
	StateSkipped   State = "skipped"
)

// StateOf says where a target stands.
func (r Round) StateOf(target *Target) State {
	record := target.Record
	switch {
	case target.Skipped:
		return StateSkipped
	case target.isRunning():
		return StateRunning
	case target.Due:
		return StatePending
	case r.hasFailed(target) && r.Request != "" && r.Request != record.Request:
		return StatePending
	case r.hasFailed(target):
		return StateFailed
	case r.covers(record) && record.Phase == api.Succeeded, target.Done:
		return StateSucceeded
	}
	return StatePending
}

// Fleet indexes a rollout's targets by stage and state. A change of one target
// touches only that target's entries, and the scheduler reads only the counts,
// the running targets and the first few of each list.
type Fleet struct {
	round   Round
	targets map[types.NamespacedName]*Target
	stages  []stageIndex
	// running have an unfinished run, whatever their stage or revision. undone had succeeded, and lost their patch.
	running, undone, failed, unhealthy ordered

	unstaged, excusedFailures int32
	// highestSequence is the highest that any record has had.
	highestSequence int64
	// doubtful had a write fail, which may have landed all the same.
	doubtful map[types.NamespacedName]bool
}

type stageIndex struct {
	counts api.StageStatus
	// ready need only a place and a window. They are grouped by time zone, where nil stands for the windows' own.
	ready map[*time.Location]*ordered
	// busy have a run from another rollout, and blocked wait for anything else.
	busy, blocked ordered
}

// NewFleet returns an empty index.
func NewFleet(plan *Plan) *Fleet {
	return &Fleet{targets: map[types.NamespacedName]*Target{}, stages: make([]stageIndex, len(plan.Stages)), doubtful: map[types.NamespacedName]bool{}}
}

// Replan returns an index for another plan, in which observe has looked at each target again.
func (f *Fleet) Replan(plan *Plan, observe func(*Target) *Target) *Fleet {
	next := NewFleet(plan)
	next.round, next.highestSequence, next.doubtful = f.round, f.highestSequence, f.doubtful
	for _, target := range f.All() {
		next.Set(observe(target))
	}
	return next
}

// Get returns nil for a target that is not known.
func (f *Fleet) Get(key types.NamespacedName) *Target { return f.targets[key] }

// All returns every target, by namespace and name.
func (f *Fleet) All() []*Target { return slices.SortedFunc(maps.Values(f.targets), byName) }

// Round is the one that the targets are indexed for.
func (f *Fleet) Round() Round { return f.round }

// Set adds or replaces a target, whose state must not be changed afterwards.
func (f *Fleet) Set(target *Target) {
	f.Remove(target.Key)
	f.targets[target.Key] = target
	f.index(target, 1)
	if target.Record != nil {
		f.highestSequence = max(f.highestSequence, target.Record.Sequence)
	}
}

// Remove drops a target, if it is known.
func (f *Fleet) Remove(key types.NamespacedName) {
	if target := f.targets[key]; target != nil {
		f.index(target, -1)
		delete(f.targets, key)
	}
}

func (f *Fleet) enter(round Round) {
	if round == f.round {
		return
	}
	targets := f.All()
	*f = Fleet{round: round, targets: f.targets, stages: make([]stageIndex, len(f.stages)), highestSequence: f.highestSequence, doubtful: f.doubtful}
	for _, target := range targets {
		f.index(target, 1)
	}
}

// index adds a target's entries if sign is 1, and takes them out if it is -1.
func (f *Fleet) index(target *Target, sign int32) {
	if target.isRunning() {
		f.running.change(target, sign)
	}
	if target.Stage == Unstaged {
		f.unstaged += sign
	}
	if target.Stage < 0 {
		return
	}
	stage := &f.stages[target.Stage]
	stage.counts.Total += sign
	if (target.Skipped || target.Due) && f.round.hasFailed(target) {
		f.excusedFailures += sign
	}
	switch f.round.StateOf(target) {
	case StateSkipped:
		stage.counts.Skipped += sign
	case StateRunning:
		stage.counts.Running += sign
	case StateFailed:
		stage.counts.Failed += sign
		f.failed.change(target, sign)
	case StateSucceeded:
		stage.counts.Succeeded += sign
		if target.Unhealthy != "" {
			stage.counts.Unhealthy += sign
			f.unhealthy.change(target, sign)
		}
		if f.round.covers(target.Record) && target.Verdict.Phase == api.Failed {
			f.undone.change(target, sign)
		}
	case StatePending:
		stage.counts.Pending += sign
		stage.listFor(target).change(target, sign)
	}
}

func (s *stageIndex) listFor(pending *Target) *ordered {
	switch {
	case pending.Obstacle != "" || pending.Unhealthy != "":
		return &s.blocked
	case pending.BusyWith != "":
		return &s.busy
	case s.ready == nil:
		s.ready = map[*time.Location]*ordered{}
	}
	if s.ready[pending.Zone] == nil {
		s.ready[pending.Zone] = new(ordered)
	}
	return s.ready[pending.Zone]
}

// ordered is a set of targets, by namespace and name.
type ordered []*Target

func (o *ordered) change(target *Target, sign int32) {
	i, _ := slices.BinarySearchFunc(*o, target, byName)
	switch {
	case sign > 0:
		*o = slices.Insert(*o, i, target)
	case i == 0:
		(*o)[0], *o = nil, (*o)[1:] // Targets start from the front, which must not move all the others.
	default:
		*o = slices.Delete(*o, i, i+1)
	}
}

func (o ordered) first(n int) ordered { return o[:min(n, len(o))] }

func byName(a, b *Target) int {
	return cmp.Or(strings.Compare(a.Key.Namespace, b.Key.Namespace), strings.Compare(a.Key.Name, b.Key.Name))
}
