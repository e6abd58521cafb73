// Package healthcounter is the state machine of a streak: checks that must
// succeed in a row, with a gap between them.
//
// The count is stored where people and other programs edit it, also while a
// check is under way: a lower count restarts the streak, and a high one bypasses it.
package healthcounter

import (
	"crypto/sha256"
	"encoding/binary"
	"time"
)

// Policy says what makes a streak.
type Policy struct {
	// Successes in a row pass it.
	Successes int
	// Interval is the least time between two checks.
	Interval time.Duration
}

// Phase is where a streak stands.
type Phase uint8

// The phases. Only Passed and Shortened keep their count whatever happens.
const (
	// Waiting lasts until State.Due.
	Waiting Phase = iota
	// Starting asks the caller to start a check now.
	Starting
	Checking
	// NoTarget means that a check is due and cannot be made. It resets the count.
	NoTarget
	// Suspended resets the count too.
	Suspended
	// Shortened means that one success was enough.
	Shortened
	Passed
)

// Stored is the part of the state that outlives the process.
type Stored struct {
	Count       int
	LastSuccess time.Time
}

// State is a streak after one step. The zero value is that of a new process.
type State struct {
	Stored
	Phase Phase
	// Due is when the next check starts, while the phase is Waiting.
	Due time.Time
	// Counted says that the step's Check is part of the streak. It is not
	// if the count was edited meanwhile, or if another process has just counted a success.
	Counted bool

	lastStart time.Time
}

// Running reports whether a check is under way. In any other phase, the caller abandons its check.
func (s State) Running() bool { return s.Phase == Starting || s.Phase == Checking }

// Check is one finished check.
type Check struct {
	Good           bool
	Started, Ended time.Time
}

// Input is what one step is decided from.
type Input struct {
	Now time.Time
	// Stored is as it was just read.
	Stored Stored
	// Check is set once the running one has ended.
	Check *Check
	// Shorten makes one success enough.
	Shorten             bool
	Suspended, NoTarget bool
}

// Step returns the next state. Repeating it from the same previous state gives the same
// result, whether or not that result was stored, so a write that seemed to fail can be repeated.
func (p Policy) Step(previous State, in Input) State {
	next := State{Stored: in.Stored, lastStart: previous.lastStart}
	restarted := in.Stored.Count < previous.Count
	// A success in the future is another clock's mistake.
	lastSuccess := func() time.Time {
		if next.LastSuccess.After(in.Now) {
			return time.Time{}
		}
		return next.LastSuccess
	}
	if check := in.Check; check != nil && previous.Running() {
		next.lastStart = check.Started
		switch {
		case check.Good && check.Ended.Equal(next.LastSuccess), !check.Good && next.Count == 0:
			next.Counted = true
		case next.Count >= p.Successes, restarted:
		case check.Good && check.Started.Before(lastSuccess().Add(p.Interval)):
		case check.Good:
			next.Stored, next.Counted = Stored{Count: next.Count + 1, LastSuccess: check.Ended}, true
		default:
			next.Count, next.Counted = 0, true
		}
	}

	due := next.lastStart
	if lastSuccess().After(due) {
		due = lastSuccess()
	}
	due = due.Add(p.Interval)

	switch {
	case next.Count >= p.Successes:
		next.Phase = Passed
	case in.Shorten && next.Count > 0:
		next.Phase = Shortened
	case in.Suspended:
		next.Phase, next.Count = Suspended, 0
	case previous.Running() && in.Check == nil && !restarted:
		next.Phase = Checking
	case in.Now.Before(due):
		next.Phase, next.Due = Waiting, due
	case in.NoTarget:
		next.Phase, next.Count = NoTarget, 0
	default:
		next.Phase, next.lastStart = Starting, in.Now
	}
	return next
}

// NextSlot returns the first time after now at which id has its turn. Each id
// has one in every period, at an offset that is evenly spread and the same in every process.
func NextSlot(id string, period time.Duration, now time.Time) time.Time {
	sum := sha256.Sum256([]byte(id))
	offset := time.Duration(binary.BigEndian.Uint64(sum[:]) % uint64(period))
	sinceTurn := now.Sub(now.Add(-offset).Truncate(period).Add(offset))
	return now.Add(period - sinceTurn)
}
