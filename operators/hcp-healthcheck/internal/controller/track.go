package controller

import (
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/operators/hcp-healthcheck/internal/rules"
	"fleetops.dev/pkg/served"
)

// track is what this process remembers of one control plane. Only that control
// plane's reconcile uses it, and there is never more than one of those.
type track struct {
	uid    types.UID
	memory rules.Memory
	// flight is the probe that memory waits for.
	flight *flight
	pace   pace
	// settled says that a decision has been carried out.
	settled bool
	// holdUntil is how long the verdict waits for the probe that opens a streak.
	holdUntil time.Time
	// told is the verdict that Events have reported. It is nil until one is read or written.
	told *news
}

// news is the part of a verdict whose change is an Event.
type news struct {
	reason, liveReason api.Reason
	live               string
}

func newsOf(verdict api.Verdict) *news {
	return &news{reason: verdict.Reason, live: verdict.Live, liveReason: verdict.LiveReason}
}

// holding reports whether the verdict is still waiting for that probe.
func (t *track) holding(now time.Time) bool { return now.Before(t.holdUntil) }

func (t *track) outcome() *rules.Outcome {
	if t.flight == nil {
		return nil
	}
	return t.flight.outcome.Load()
}

func (t *track) dropFlight() {
	if t.flight != nil {
		t.flight.cancel()
		t.flight = nil
	}
}

type tracks struct{ byKey sync.Map }

func (t *tracks) of(plane *api.ControlPlane) *track {
	key := served.KeyOf(plane)
	if known, found := t.byKey.Load(key); found && known.(*track).uid == plane.UID {
		return known.(*track)
	}
	t.forget(key)
	fresh := &track{uid: plane.UID}
	t.byKey.Store(key, fresh)
	return fresh
}

func (t *tracks) forget(key served.Key) {
	if known, found := t.byKey.LoadAndDelete(key); found {
		known.(*track).dropFlight()
	}
}
