package rollout

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // The image has no zone files.

	"github.com/robfig/cron/v3"

	"fleetops.dev/operators/crd-upgrade/internal/api"
)

const (
	// clockChange is more than any zone moves its clocks by.
	clockChange = 3 * time.Hour
	// maxWindowSteps ends the search for an opening that windows may never leave.
	maxWindowSteps = 200
)

var (
	cronParser = cron.NewParser(cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow)
	// zones holds each zone once, so that targets can be grouped by its pointer.
	zones sync.Map
)

type window struct {
	deny bool
	// schedule runs on wall-clock readings, written as UTC. In a real zone it would skip or repeat an hour.
	schedule cron.Schedule
	duration time.Duration
	zone     *time.Location
}

func parseWindow(spec api.RolloutWindow) (w window, err error) {
	if spec.Kind != "Allow" && spec.Kind != "Deny" {
		return w, fmt.Errorf("kind must be Allow or Deny, not %q", spec.Kind)
	}
	w.deny = spec.Kind == "Deny"
	if strings.Contains(spec.Schedule, "=") {
		return w, errors.New("schedule cannot name a zone; use timeZone")
	}
	if w.schedule, err = cronParser.Parse("TZ=UTC " + spec.Schedule); err != nil {
		return w, fmt.Errorf("schedule %q: %w", spec.Schedule, err)
	}
	if w.schedule.Next(time.Unix(0, 0).UTC()).IsZero() {
		return w, fmt.Errorf("schedule %q names a day that does not exist", spec.Schedule)
	}
	if w.duration, err = parseDuration(spec.Duration, time.Second); err != nil {
		return w, fmt.Errorf("duration %w", err)
	}
	if w.zone, err = loadZone(spec.TimeZone); err != nil {
		return w, fmt.Errorf("timeZone %w", err)
	}
	return w, nil
}

func loadZone(name string) (*time.Location, error) {
	if zone, known := zones.Load(name); known {
		return zone.(*time.Location), nil
	}
	loaded, err := time.LoadLocation(name)
	if err != nil || name == "Local" {
		return nil, fmt.Errorf("%q is not an IANA time zone, such as Europe/Berlin", name)
	}
	zone, _ := zones.LoadOrStore(name, loaded)
	return zone.(*time.Location), nil
}

// wallClock returns what the clocks of zone show at a moment, written as UTC.
func wallClock(moment time.Time, zone *time.Location) time.Time {
	return moment.UTC().Add(offset(moment, zone))
}

func offset(moment time.Time, zone *time.Location) time.Duration {
	_, seconds := moment.In(zone).Zone()
	return time.Duration(seconds) * time.Second
}

// momentOf returns the first moment at which the clocks show reading. If they
// jump over it, that is the moment at which they would have shown it.
func momentOf(reading time.Time, zone *time.Location) time.Time {
	const day = 24 * time.Hour
	byOldOffset := reading.Add(-offset(reading.Add(-day), zone))
	byNewOffset := reading.Add(-offset(reading.Add(day), zone))
	if !wallClock(byOldOffset, zone).Equal(reading) && wallClock(byNewOffset, zone).Equal(reading) {
		return byNewOffset
	}
	return byOldOffset
}

// opensAfter returns the window's first opening after a moment.
func (w window) opensAfter(moment time.Time, zone *time.Location) (first time.Time) {
	reading := moment.UTC().Add(min(offset(moment, zone), offset(moment.Add(-clockChange), zone)))
	for {
		reading = w.schedule.Next(reading)
		if reading.IsZero() || !first.IsZero() && reading.After(wallClock(first, zone)) {
			return first
		}
		if opening := momentOf(reading, zone); opening.After(moment) {
			first = earliest(first, opening)
		}
	}
}

// NextStart returns the first moment from now on at which the windows let a run start.
// A zone replaces theirs. If there is none in sight, it returns how far it has looked, and false.
func (p *Plan) NextStart(now time.Time, zone *time.Location) (moment time.Time, found bool) {
	moment = now
	for range maxWindowSteps {
		var allowedFrom time.Time
		deniedUntil := moment
		for _, w := range p.windows {
			in := w.zone
			if zone != nil {
				in = zone
			}
			opening := w.opensAfter(moment.Add(-w.duration), in)
			switch {
			case !w.deny:
				allowedFrom = earliest(allowedFrom, opening)
			case !opening.IsZero() && !opening.After(moment):
				deniedUntil = latest(deniedUntil, opening.Add(w.duration))
			}
		}
		next := latest(deniedUntil, allowedFrom)
		if next.Equal(moment) {
			return moment, true
		}
		moment = next
	}
	return moment, false
}

// earliest ignores a zero time.
func earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
