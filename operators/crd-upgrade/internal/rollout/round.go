package rollout

import (
	"cmp"
	"slices"
	"strconv"

	"fleetops.dev/operators/crd-upgrade/internal/api"
)

const (
	maxHistory = 10
	// superseded is the result of a revision that was replaced before it had another.
	superseded = "Superseded"
)

// enterRound settles the revision and the history, and indexes the fleet for them.
func (s *scheduler) enterRound() {
	status := &s.Status
	status.ObservedRequest = cmp.Or(RequestOf(s.Rollout), status.ObservedRequest)
	next := max(status.Sequence, s.Fleet.highestSequence) + 1
	switch {
	case s.Plan.Form == Paces:
		s.enterWave(next)
	case status.Revision == "":
		// The status may have been lost, so every record of this revision counts.
		s.begin(s.Rollout.Spec.Revision, 0)
	case status.Revision != s.Rollout.Spec.Revision:
		s.begin(s.Rollout.Spec.Revision, next)
	}
	if len(status.History) == 0 && status.Revision != "" {
		s.begin(status.Revision, status.Sequence)
	}
	s.indexFor(status.Revision, status.Sequence)
}

func (s *scheduler) enterWave(next int64) {
	status := &s.Status
	isOpen := status.Revision == strconv.FormatInt(status.Sequence, 10) && !s.hasEnded()
	if isOpen {
		return
	}
	if last := s.Fleet.highestSequence; status.Revision == "" && last > 0 {
		// The status was lost. The last wave goes on if the records show that it had not ended.
		s.indexFor(strconv.FormatInt(last, 10), last)
		if len(s.Fleet.running) > 0 || s.Fleet.sum().Failed > s.Rollout.Spec.MaxFailures {
			s.begin(s.Fleet.round.Revision, last)
			return
		}
	} else {
		s.indexFor(status.Revision, status.Sequence)
	}
	if s.Fleet.sum().Pending > 0 {
		s.begin(strconv.FormatInt(next, 10), next)
	}
}

func (s *scheduler) indexFor(revision string, sequence int64) {
	s.Fleet.enter(Round{revision, sequence, RequestOf(s.Rollout)})
}

func (s *scheduler) begin(revision string, sequence int64) {
	status := &s.Status
	status.Revision, status.Sequence = revision, sequence
	if len(status.History) > 0 && status.History[0].Result == "" {
		status.History[0].Result, status.History[0].EndedAt = superseded, stamp(s.Now)
	}
	status.History = slices.Insert(status.History[:min(len(status.History), maxHistory-1)], 0, api.RevisionResult{Revision: revision, StartedAt: *stamp(s.Now)})
}

func (s *scheduler) isSameRound() bool {
	return s.Status.Revision == s.Rollout.Status.Revision && s.Status.Sequence == s.Rollout.Status.Sequence
}

// hasEnded reports whether the current revision had succeeded before this decision.
func (s *scheduler) hasEnded() bool {
	return len(s.Status.History) > 0 && s.Status.History[0].Result == string(api.RolloutSucceeded)
}

// recordResult keeps the history's first entry in step with the phase.
func (s *scheduler) recordResult(phase api.RolloutPhase) {
	if len(s.Status.History) == 0 || s.Invalid != "" && phase != api.RolloutHalted {
		return
	}
	current := &s.Status.History[0]
	switch {
	case phase == api.RolloutIdle && s.Plan.Form == Paces:
		current.Result, current.EndedAt = string(api.RolloutSucceeded), cmp.Or(current.EndedAt, stamp(s.Now))
	case phase != api.RolloutHalted && phase != api.RolloutSucceeded:
		current.Result, current.EndedAt = "", nil
	case current.Result != string(phase):
		current.Result, current.EndedAt = string(phase), stamp(s.Now)
	}
}
