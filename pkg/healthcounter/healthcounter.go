// Package healthcounter counts checks that succeed in a row, and spaces them.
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

// Streak is the stored state.
type Streak struct {
	Count       int
	LastSuccess time.Time
}

// Check is one finished check.
type Check struct {
	Good  bool
	Ended time.Time
	// CountBefore is the count that the check set out from.
	CountBefore int
}

// Passed reports whether the streak is complete or bypassed.
func (p Policy) Passed(streak Streak) bool { return streak.Count >= p.Successes }

// Record returns the streak after check, and whether the check is part of it.
// It is not if the streak was restarted or bypassed meanwhile. Recording a check
// again changes nothing, so a write whose reply was lost can be repeated.
func (p Policy) Record(streak Streak, check Check) (after Streak, counted bool) {
	switch {
	case check.Good && check.Ended.Equal(streak.LastSuccess), !check.Good && streak.Count == 0:
		return streak, true
	case p.Passed(streak), streak.Count < check.CountBefore:
		return streak, false
	case check.Good:
		return Streak{Count: streak.Count + 1, LastSuccess: check.Ended}, true
	default:
		return p.Break(streak), true
	}
}

// Break resets a streak that has not passed.
func (p Policy) Break(streak Streak) Streak {
	if !p.Passed(streak) {
		streak.Count = 0
	}
	return streak
}

// Due returns when the next check may start, which may be long ago. lastStart
// is zero if no check is remembered. A success in the future is another clock's mistake.
func (p Policy) Due(streak Streak, lastStart, now time.Time) time.Time {
	if streak.LastSuccess.After(lastStart) && !streak.LastSuccess.After(now) {
		lastStart = streak.LastSuccess
	}
	return lastStart.Add(p.Interval)
}

// NextSlot returns the first time after now at which id has its turn. Each id
// has one in every period, at an offset that is evenly spread and the same in every process.
func NextSlot(id string, period time.Duration, now time.Time) time.Time {
	sum := sha256.Sum256([]byte(id))
	offset := time.Duration(binary.BigEndian.Uint64(sum[:]) % uint64(period))
	sinceTurn := now.Sub(now.Add(-offset).Truncate(period).Add(offset))
	return now.Add(period - sinceTurn)
}
