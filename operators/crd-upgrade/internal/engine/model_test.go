package engine

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"fleetops.dev/operators/crd-upgrade/internal/api"
)

const (
	histories      = 10_000
	eventsPerStory = 30
	otherFinalizer = "example.com/draining"
)

// story is one random history, with the books that its invariants are checked against.
type story struct {
	*fakeCluster
	t      *testing.T
	seed   uint64
	random *rand.Rand
	event  int
	// past holds what a stale cache may still show.
	past []state
	// credit is set by a new revision or token, and spent by the run that it starts.
	credit bool
	// attempts counts the creates of the run in the record.
	attempts int32
	created  map[string]bool
	tally    map[string]int
}

func TestRandomHistoriesKeepEveryPromise(t *testing.T) {
	tally := map[string]int{}
	for seed := range uint64(histories) {
		s := &story{fakeCluster: newFakeCluster(), t: t, seed: seed, random: rand.New(rand.NewPCG(seed, 7)), created: map[string]bool{}, tally: tally}
		s.play()
	}
	t.Log(tally)
	// The histories must reach what the invariants are about.
	for _, reached := range []string{"create", "retry", "lost reply", "stale", "Succeeded", "Failed", "Cancelled"} {
		require.Greater(t, tally[reached], histories/10, reached)
	}
}

func (s *story) check(holds bool, promise string) {
	if !holds {
		s.t.Fatalf("seed %d breaks: %s\nsteps: %v\nowner: %+v\nrecord: %+v\nresources: %+v", s.seed, promise, s.steps, s.owner, s.owner.Record, s.resources)
	}
}

func (s *story) play() {
	s.owner.Policy, s.owner.MaxRetries = Policy(s.random.IntN(3)), s.random.Int32N(4)-1
	s.config.HistoryLimit = s.random.IntN(3)
	if s.random.IntN(3) == 0 {
		s.owner.Nodes, s.owner.Revision.Versioned = NotReported, false
	}
	s.saving, s.creating = s.checkSave, s.checkCreate
	for s.event = range eventsPerStory {
		s.past = append(s.past, s.state)
		s.disturb()
		for range s.random.IntN(3) {
			s.reconcileBadly()
		}
	}
	s.finish()
}

// disturb is one act of a user, of instance-manager or of a resource's controller.
func (s *story) disturb() {
	var some string
	if all := s.sorted(func(r Resource) bool { return r.Outcome == Unfinished }); len(all) > 0 {
		some = all[s.random.IntN(len(all))].Name
	}
	group := s.owner.Nodes != NotReported
	switch n := s.random.IntN(100); {
	case n < 18:
		next := revision(1 + s.event/5 + s.random.IntN(3))
		next.Versioned, s.credit = group, s.credit || next.Value != s.owner.Revision.Value
		s.edit(func(o *Owner) {
			if o.Revision = next; group {
				o.Nodes = Outdated
			}
		})
	case n < 22:
		s.credit = true
		s.edit(func(o *Owner) { o.Request = fmt.Sprint(s.event) })
	case n < 26 && group:
		s.edit(func(o *Owner) { o.Nodes = Outdated + Nodes(s.random.IntN(3)) })
	case n < 33:
		s.edit(func(o *Owner) { o.Hold = []string{"paused", "", ""}[s.random.IntN(3)] })
	case n < 35:
		s.edit(func(o *Owner) { o.Policy = Policy(s.random.IntN(3)) })
	case n < 37:
		s.edit(func(o *Owner) { o.Managed = s.random.IntN(3) > 0 })
	case n < 40:
		s.unrenderable = s.random.IntN(3) == 0
	case n < 42 && group:
		s.store(Resource{Ref: api.Ref{Name: fmt.Sprint("upstream-", s.event)}, Upstream: true})
	case n < 58 || some == "":
		s.now = s.now.Add(time.Duration(s.random.IntN(120)) * time.Second)
	case n < 70:
		s.change(some, func(r *Resource) { r.Outcome = Success })
	case n < 90:
		s.change(some, func(r *Resource) { r.Outcome = Failure })
	case n < 95:
		s.change(some, func(r *Resource) { r.Deleting = true })
	default:
		s.change(some, func(r *Resource) {
			if slices.Contains(r.Finalizers, otherFinalizer) {
				r.Finalizers = without(r.Finalizers, otherFinalizer)
			} else if !r.Deleting {
				r.Finalizers = append(slices.Clone(r.Finalizers), otherFinalizer)
			}
		})
	}
}

// reconcileBadly may start from any earlier state of either cache, and may
// crash before or after any request. The engine keeps nothing between
// reconciles, so each one is also a restart.
func (s *story) reconcileBadly() {
	cache := func() state {
		if s.random.IntN(4) > 0 {
			return s.state
		}
		s.tally["stale"]++
		return s.past[s.random.IntN(len(s.past))]
	}
	s.around = func(request func() error) error {
		defer func() { s.past = append(s.past, s.state) }()
		switch s.random.IntN(16) {
		case 0:
			return errInjected
		case 1:
			s.tally["lost reply"]++
			return errors.Join(request(), errInjected)
		default:
			return request()
		}
	}
	before := s.state
	_, err := s.reconcile(cache(), cache())
	if !errors.Is(err, errInjected) && !errors.Is(err, errConflict) {
		s.check(err == nil, "only requests fail")
	}

	for name, was := range before.resources {
		is, exists := s.resources[name]
		deleted := !was.Deleting && (!exists || is.Deleting)
		s.check(!deleted || !was.Upstream && s.owner.Managed, "only a managed owner's own resources are deleted")
		s.check(!deleted || was.Outcome != Unfinished || s.owner.Policy == Replace, "only replace deletes an unfinished resource")
	}
	if record := s.owner.Record; record != nil && record.Phase == api.Running {
		s.check(slices.Contains(s.resources[record.Resource.Name].Finalizers, Finalizer), "a running attempt keeps its finalizer")
	}
}

func (s *story) checkSave(next *api.Record) {
	old := s.owner.Record
	if next == nil || old == nil {
		s.check(next == nil || next.Phase == api.Baseline, "the first record is a Baseline")
		s.credit, s.created = false, map[string]bool{}
		return
	}
	if next.Run != old.Run {
		s.check(s.credit, "no change of revision starts two runs")
		s.credit, s.attempts = false, 0
		return
	}
	s.check(!old.Phase.Ended() || next.Phase == old.Phase, "an ended run stays ended")
	if next.Phase != old.Phase {
		s.tally[string(next.Phase)]++
		if old.Phase == api.Running {
			attempt := s.resources[old.Resource.Name]
			want := map[api.Phase]Outcome{api.Succeeded: Success, api.Failed: Failure, api.Retrying: Failure, api.Cancelled: Unfinished}[next.Phase]
			s.check(attempt.Outcome == want && (want != Unfinished || attempt.Deleting), "the recorded outcome is the resource's")
		}
	}
}

func (s *story) checkCreate(record api.Record) {
	owner := s.owner
	s.check(owner.Managed && owner.Hold == "" && !s.unrenderable, "nothing is submitted while held or invalid")
	s.check(owner.Record.Phase == api.Pending && *owner.Record.Resource == *record.Resource, "the name is recorded first")
	s.check(record.Revision == owner.Revision.Value, "only the current revision is submitted")
	s.check(!s.created[record.Resource.Name], "no attempt is submitted twice")
	s.check(owner.Policy == Allow || len(s.sorted(func(r Resource) bool { return r.Outcome == Unfinished })) == 0, "forbid and replace never have two active")
	s.created[record.Resource.Name] = true
	s.attempts++
	s.check(s.attempts == record.Attempt, "no attempt is skipped")
	s.check(owner.MaxRetries < 0 || s.attempts <= owner.MaxRetries+1, "attempts never exceed maxRetries + 1")
	s.tally["create"]++
	if record.Attempt > 1 {
		s.tally["retry"]++
	}
}

// finish lifts every obstacle. No run may then be left owing, and all must go quiet.
func (s *story) finish() {
	s.around, s.unrenderable = func(request func() error) error { return request() }, false
	s.edit(func(o *Owner) { o.Hold, o.Managed = "", true })
	for range 5 {
		for _, resource := range s.sorted(func(Resource) bool { return true }) {
			s.change(resource.Name, func(r *Resource) {
				r.Outcome, r.Finalizers = max(r.Outcome, Success), without(r.Finalizers, otherFinalizer)
			})
		}
		s.now = s.now.Add(MaxRetryDelay)
		_, err := s.reconcile(s.state, s.state)
		s.check(err == nil, fmt.Sprint("a clean reconcile works: ", err))
	}
	record := s.owner.Record
	s.check(!s.owner.Due() && (!record.Phase.Open() || record.Revision != s.owner.Revision.Value), "no run is lost")
	// The last reconcile may have woken instance-manager.
	_, err := s.reconcile(s.state, s.state)
	s.check(err == nil, "a clean reconcile works")
	s.check(len(s.steps) == 0 || record.Phase == api.Pending, "a quiet owner makes no requests")
	s.check(len(s.sorted(func(r Resource) bool { return len(r.Finalizers) > 0 })) == 0, "no finalizer is left")
	s.check(len(s.sorted(func(r Resource) bool { return !r.Upstream })) <= s.config.HistoryLimit, "the history is bounded")
}
