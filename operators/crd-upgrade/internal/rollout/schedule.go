package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"fleetops.dev/operators/crd-upgrade/internal/api"
)

// maxStartsAtOnce keeps a decision young: the next one follows as soon as these have started.
const maxStartsAtOnce = 50

// The reasons in a rollout's status.
const (
	ReasonInvalid         = "Invalid"
	ReasonNoTargets       = "NoTargets"
	ReasonNothingDue      = "NothingDue"
	ReasonGathering       = "Gathering"
	ReasonSuspended       = "Suspended"
	ReasonEmptyStage      = "EmptyStage"
	ReasonApproval        = "Approval"
	ReasonWindow          = "Window"
	ReasonSoaking         = "Soaking"
	ReasonUnhealthy       = "Unhealthy"
	ReasonTargetsNotReady = "TargetsNotReady"
	ReasonRunning         = "Running"
	ReasonTooManyFailures = "TooManyFailures"
	ReasonSucceeded       = "Succeeded"
)

// Inputs are all that the scheduler looks at.
type Inputs struct {
	Now     time.Time
	Rollout *api.UpgradeRollout
	Plan    *Plan
	Fleet   *Fleet
	// Invalid says why nothing may start, if a start has been found to be impossible.
	Invalid string

	// orphans are the places of targets that are gone, but whose submitted resource still runs.
	orphans []string
}

// Decision is what to do next. The status must be stored before any target is started.
type Decision struct {
	Status api.RolloutStatus
	Starts []*Target
	// Withdrawals have a place, and may no longer start.
	Withdrawals []*Target
	// Again is when to decide again even if nothing changes, or zero.
	Again time.Time
}

// wait is why nothing starts. The zero value is no wait.
type wait struct {
	reason, message string
	until           time.Time
}

type scheduler struct {
	Inputs
	Decision
	// reserved have a place, and have not been seen to start.
	reserved []*Target
	// counts is the sum over all stages.
	counts api.StageStatus
}

// Schedule decides which targets start now, and what the status says. It makes
// no request and reads no clock. Its only effect is to index the fleet for the current round.
func Schedule(in Inputs) Decision {
	s := &scheduler{Inputs: in, Decision: Decision{Status: *in.Rollout.Status.DeepCopy()}}
	s.enterRound()
	s.keepPlaces()
	s.countStages()
	s.Status.Stage = ""

	phase, why := s.advance()
	s.takePlaces()
	if phase == api.RolloutWaiting && len(s.Status.Places) > 0 && (why.reason == ReasonRunning || why.reason == ReasonTargetsNotReady) {
		phase, why = api.RolloutProgressing, wait{reason: ReasonRunning, message: fmt.Sprintf("stage %s is under way", s.Status.Stage)}
	}
	if s.Invalid != "" {
		why = wait{reason: ReasonInvalid, message: s.Invalid}
	}
	s.Again = earliest(s.Again, why.until)
	for _, target := range s.Fleet.running {
		s.Again = earliest(s.Again, target.Record.Deadline.Time)
	}
	s.describe(phase, why)
	return s.Decision
}

func (s *scheduler) advance() (api.RolloutPhase, wait) {
	spec, counts := s.Rollout.Spec, s.counts
	busy := counts.Pending > 0 || len(s.Status.Places) > 0 || len(s.Fleet.running) > 0
	switch {
	case s.isHalted():
		s.Status.Stage = s.firstStageWith(func(stage api.StageStatus) bool { return stage.Failed+stage.Pending+stage.Running > 0 })
		return api.RolloutHalted, wait{reason: ReasonTooManyFailures, message: fmt.Sprintf(
			"%d failed and maxFailures is %d; nothing starts until a retry, a skip or a new revision", counts.Failed, spec.MaxFailures)}
	case s.Invalid != "":
		return api.RolloutWaiting, wait{}
	case !busy && s.Status.Revision == "":
		return api.RolloutIdle, wait{reason: ReasonNothingDue, message: "no target has had a run due yet"}
	case !busy && counts.Total == 0:
		return api.RolloutIdle, wait{reason: ReasonNoTargets, message: "no stage has a target"}
	case !busy && (s.Plan.Form == Paces || s.hasEnded()):
		return s.succeed()
	case counts.Failed+counts.Unhealthy > spec.MaxFailures:
		s.Status.Stage = s.firstStageWith(func(stage api.StageStatus) bool { return stage.Unhealthy > 0 })
		return api.RolloutWaiting, wait{reason: ReasonUnhealthy, message: fmt.Sprintf(
			"%d finished and turned unhealthy, %d failed, and maxFailures is %d", counts.Unhealthy, counts.Failed, spec.MaxFailures)}
	}

	pendingFromHere := counts.Pending
	for i, stage := range s.Plan.Stages {
		s.Status.Stage = stage.Name
		if why := s.advanceStage(i, pendingFromHere > 0); why.reason != "" {
			return api.RolloutWaiting, why
		}
		pendingFromHere -= s.Status.Stages[i].Pending
	}
	if busy {
		return api.RolloutWaiting, wait{reason: ReasonRunning}
	}
	return s.succeed()
}

func (s *scheduler) succeed() (api.RolloutPhase, wait) {
	s.Status.Stage = ""
	return api.RolloutSucceeded, wait{reason: ReasonSucceeded, message: fmt.Sprintf(
		"%d succeeded, %d failed and %d skipped", s.counts.Succeeded, s.counts.Failed, s.counts.Skipped)}
}

// isHalted keeps a halt when a failed target merely disappears, since that is nobody's decision to go on.
func (s *scheduler) isHalted() bool {
	before := s.Rollout.Status
	retried := s.Status.ObservedRequest != before.ObservedRequest
	excused := s.Status.ExcusedFailures > before.ExcusedFailures
	return s.counts.Failed > s.Rollout.Spec.MaxFailures || before.Phase == api.RolloutHalted && s.isSameRound() && !retried && !excused
}

// advanceStage returns the zero wait once the stage has ended and soaked.
func (s *scheduler) advanceStage(i int, pendingFromHere bool) wait {
	stage, counts, revision := s.Plan.Stages[i], s.Status.Stages[i], s.Status.Revision
	if pendingFromHere {
		gathered := s.Status.History[0].StartedAt.Add(s.Plan.waveDelay)
		switch {
		case s.Rollout.Spec.Suspend:
			return wait{reason: ReasonSuspended, message: "nothing starts until spec.suspend is false"}
		case s.Plan.Form == Paces && s.Now.Before(gathered):
			return wait{ReasonGathering, fmt.Sprintf("wave %s waits for more targets to become due", revision), gathered}
		case counts.Total == 0 && !stage.selector.Empty():
			return wait{reason: ReasonEmptyStage, message: fmt.Sprintf("stage %s selects no target, which blocks the later stages; check its selector %s", stage.Name, stage.selector)}
		case stage.Approval && s.Rollout.Spec.Approved[stage.Name] != revision:
			return wait{reason: ReasonApproval, message: fmt.Sprintf("stage %s waits until spec.approved.%[1]s is %q", stage.Name, revision)}
		}
	}
	switch {
	case counts.Pending > 0:
		return s.fill(i)
	case counts.Running > 0:
		return wait{reason: ReasonRunning}
	case counts.EndedAt != nil && stage.Soak > 0 && s.Now.Before(counts.EndedAt.Add(stage.Soak)):
		return wait{ReasonSoaking, fmt.Sprintf("stage %s soaks for %s", stage.Name, stage.Soak), counts.EndedAt.Add(stage.Soak)}
	}
	return wait{}
}

// fill starts as many of a stage's targets as there are free places.
func (s *scheduler) fill(i int) wait {
	stage, index := s.Plan.Stages[i], &s.Fleet.stages[i]
	free := min(stage.Limit(index.counts.Total)-len(s.Fleet.running)-len(s.orphans), maxStartsAtOnce)
	if free <= 0 {
		return wait{reason: ReasonRunning}
	}

	var (
		candidates    ordered
		opening, look time.Time
	)
	offer := func(targets ordered) {
		next, found := s.Plan.NextStart(s.Now, targets[0].Zone)
		if found && !next.After(s.Now) {
			candidates = append(candidates, targets.first(free)...)
			return
		}
		if look = earliest(look, next); found {
			opening = earliest(opening, next)
		}
	}
	for _, targets := range index.ready {
		if len(*targets) > 0 {
			offer(*targets)
		}
	}
	for _, target := range index.busy {
		if s.Now.Before(target.BusyUntil) {
			s.Again = earliest(s.Again, target.BusyUntil)
		} else {
			offer(ordered{target})
		}
	}
	slices.SortFunc(candidates, byName)
	s.Starts, s.Again = candidates.first(free), earliest(s.Again, look)

	switch {
	case len(s.Starts) > 0 || len(s.Fleet.running) > 0:
		return wait{reason: ReasonRunning}
	case !opening.IsZero():
		return wait{ReasonWindow, fmt.Sprintf("stage %s waits for a window", stage.Name), opening}
	case !look.IsZero():
		return wait{reason: ReasonWindow, message: fmt.Sprintf("stage %s waits for a window, and none is in sight; check spec.windows", stage.Name)}
	}
	first := slices.Concat(index.blocked.first(1), index.busy.first(1))[0]
	return wait{reason: ReasonTargetsNotReady, message: fmt.Sprintf("no target of stage %s can start; %s: %s", stage.Name, first.Name(), first.WaitsFor())}
}

// countStages also starts, keeps or restarts each stage's soak.
func (s *scheduler) countStages() {
	s.counts = s.Fleet.sum()
	overBudget := s.counts.Failed+s.counts.Unhealthy > s.Rollout.Spec.MaxFailures
	s.Status.Stages, s.Status.Unstaged, s.Status.ExcusedFailures = nil, s.Fleet.unstaged, s.Fleet.excusedFailures
	for i, stage := range s.Plan.Stages {
		var before api.StageStatus
		if j := slices.IndexFunc(s.Rollout.Status.Stages, func(old api.StageStatus) bool { return old.Name == stage.Name }); j >= 0 && s.isSameRound() {
			before = s.Rollout.Status.Stages[j]
		}
		counts := s.Fleet.stages[i].counts
		counts.Name = stage.Name
		switch {
		case counts.Total == counts.Skipped || counts.Pending+counts.Running > 0:
		case s.hasEnded():
			counts.EndedAt = cmp.Or(before.EndedAt, stamp(s.Now))
		case overBudget && counts.Failed+counts.Unhealthy > 0:
		case counts.Unhealthy > before.Unhealthy || before.EndedAt == nil:
			counts.EndedAt = stamp(s.Now)
		default:
			counts.EndedAt = before.EndedAt
		}
		s.Status.Stages = append(s.Status.Stages, counts)
	}
}

func (s *scheduler) firstStageWith(test func(api.StageStatus) bool) string {
	if i := slices.IndexFunc(s.Status.Stages, test); i >= 0 {
		return s.Status.Stages[i].Name
	}
	return ""
}

func (f *Fleet) sum() (sum api.StageStatus) {
	for _, stage := range f.stages {
		sum.Total += stage.counts.Total
		sum.Pending += stage.counts.Pending
		sum.Succeeded += stage.counts.Succeeded
		sum.Failed += stage.counts.Failed
		sum.Skipped += stage.counts.Skipped
		sum.Unhealthy += stage.counts.Unhealthy
	}
	return sum
}
