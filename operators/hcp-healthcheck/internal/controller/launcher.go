package controller

import (
	"context"
	"sync/atomic"
	"time"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/operators/hcp-healthcheck/internal/probe"
	"fleetops.dev/operators/hcp-healthcheck/internal/rules"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/served"
)

// Each lane starts at least laneWidth probes in every lanePatience, even if all of them hang.
const (
	laneWidth    = 64
	lanePatience = 100 * time.Millisecond
)

// pace is how a target took its last probe. Each has its own lane, so that no
// number of hung targets is ever ahead of a new one or of one that answers.
type pace uint8

const (
	untried pace = iota
	answering
	hanging
	// backlog is for the untried ones that a starting operator finds all at once.
	backlog
	paces
)

func paceAfter(reason api.Reason) pace {
	if reason == api.Timeout {
		return hanging
	}
	return answering
}

// paceOf recalls the pace from a verdict that an earlier process wrote.
func paceOf(stored api.Verdict) pace {
	switch {
	case stored.Live != "":
		return paceAfter(stored.LiveReason)
	case stored.Count > 0, stored.Reason.IsProbeFailure():
		return paceAfter(stored.Reason)
	}
	return untried
}

// flight is one probe, from when it is asked for until its outcome is stored.
type flight struct {
	cancel  context.CancelFunc
	outcome atomic.Pointer[rules.Outcome]
}

type launcher struct {
	ctx     context.Context
	prober  *probe.Prober
	metrics *metrics
	loop    *operator.Loop
	lanes   [paces]*probe.Lane
	started time.Time
}

func newLauncher(ctx context.Context, prober *probe.Prober, metrics *metrics, loop *operator.Loop) *launcher {
	l := &launcher{ctx: ctx, prober: prober, metrics: metrics, loop: loop, started: time.Now()}
	for i := range l.lanes {
		l.lanes[i] = &probe.Lane{Width: laneWidth, Patience: lanePatience}
	}
	return l
}

func (l *launcher) laneOf(plane *api.ControlPlane, t *track) pace {
	// A creation time has no fraction.
	if t.pace == untried && !t.settled && plane.CreationTimestamp.Add(time.Second).Before(l.started) {
		return backlog
	}
	return t.pace
}

func (l *launcher) launch(plane *api.ControlPlane, t *track, target rules.Target, rootCA string) *flight {
	key := served.KeyOf(plane)
	ctx, cancel := context.WithCancel(l.ctx)
	f := &flight{cancel: cancel}
	l.lanes[l.laneOf(plane, t)].Go(func() {
		if ctx.Err() != nil {
			return
		}
		l.metrics.inFlight.Inc()
		outcome := l.prober.Probe(ctx, target, rootCA).Outcome
		l.metrics.inFlight.Dec()
		if ctx.Err() == nil {
			l.metrics.countProbe(outcome)
			f.outcome.Store(&outcome)
			l.loop.Wake(key)
		}
	})
	return f
}
