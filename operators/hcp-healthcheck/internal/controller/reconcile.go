package controller

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/operators/hcp-healthcheck/internal/rules"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/served"
)

// firstProbeGrace is how long a verdict waits for the probe that opens a streak, to save a write.
const firstProbeGrace = 2 * time.Second

// The reasons of Events about a control plane that can have no verdict.
const (
	unreadable        = "Unreadable"
	verdictConflict   = "VerdictConflict"
	verdictNotWritten = "VerdictNotWritten"
)

func (c *controller) reconcile(ctx context.Context, key served.Key) (time.Duration, error) {
	plane, err := c.planes.Get(key)
	if malformed, is := errors.AsType[*served.DecodeError](err); is {
		c.giveUp(plane, unreadable, malformed.Cause.Error())
		return 0, nil
	}
	if err != nil && !errors.Is(err, served.ErrNotServed) {
		return 0, err
	}
	if plane == nil {
		c.tracks.forget(key)
		c.metrics.forget(key)
		return 0, nil
	}

	t := c.tracks.of(plane)
	stored, err := c.readVerdict(ctx, key, t)
	if err != nil {
		return 0, err
	}
	verdict, claim := stored.About(plane)
	switch {
	case claim == api.Foreign:
		c.watchUnlabelled()
		owner := metav1.GetControllerOfNoCopy(stored)
		c.giveUp(plane, verdictConflict, fmt.Sprintf(
			"ConfigMap %s is controlled by %s %s, so no verdict is published: delete it, or set --configmap-suffix", stored.Name, owner.Kind, owner.Name))
		return 0, nil
	case claim == api.Absent && plane.DeletionTimestamp != nil:
		c.tracks.forget(key)
		c.metrics.publish(key, api.Verdict{})
		return 0, nil
	case claim == api.Ours && t.told == nil:
		t.told, t.pace = newsOf(verdict), paceOf(verdict)
	case claim == api.Inherited, claim == api.Absent && t.told != nil:
		if current, err := c.isCurrent(ctx, plane); !current {
			return 0, err
		}
	}
	return c.settle(ctx, plane, t, stored, verdict)
}

// isCurrent tells whether a verdict vanished or changed hands by itself, or
// because something happened to its control plane that the watch has yet to report.
func (c *controller) isCurrent(ctx context.Context, cached *api.ControlPlane) (bool, error) {
	live, err := c.planes.Live(ctx, served.KeyOf(cached))
	return err == nil && live != nil && live.UID == cached.UID && live.DeletionTimestamp.Equal(cached.DeletionTimestamp), err
}

// settle decides, stores the verdict, and only then moves on, so that a failed write loses nothing.
func (c *controller) settle(ctx context.Context, plane *api.ControlPlane, t *track, stored *api.VerdictMap, verdict api.Verdict) (time.Duration, error) {
	in, rootCA, err := c.observe(plane)
	if err != nil {
		return 0, err
	}
	// The outcome is read first, so that it never ends after Now.
	in.Stored, in.Memory, in.Outcome = verdict, t.memory, t.outcome()
	in.Now = time.Now()
	decision := c.policy.Decide(in)

	opening := stored == nil && t.told == nil ||
		verdict.Ready == api.False && (verdict.Reason == api.NotAvailable || verdict.Reason == api.NoEndpoint)
	if opening && decision.Probe != nil {
		t.holdUntil = in.Now.Add(firstProbeGrace)
	}
	if opening && in.Outcome == nil && decision.Memory.Awaited == rules.StreakProbe && t.holding(in.Now) {
		decision.Wake = t.holdUntil
	} else {
		// The write may land even if it fails, so from here on a ConfigMap may exist.
		t.holdUntil, t.told = time.Time{}, cmp.Or(t.told, &news{})
		if err := c.write(ctx, plane, stored, decision.Verdict); err != nil {
			return 0, err
		}
		c.report(plane, t, decision)
	}

	t.memory = decision.Memory
	if in.Outcome != nil {
		t.pace = paceAfter(in.Outcome.Failure.Reason)
	}
	if decision.Probe != nil || t.memory.Awaited == rules.NoProbe {
		t.dropFlight()
	}
	if decision.Probe != nil {
		t.flight = c.probes.launch(plane, t, *decision.Probe, rootCA)
	}
	t.settled = true
	if decision.Wake.IsZero() {
		return 0, nil
	}
	return max(time.Until(decision.Wake), time.Nanosecond), nil
}

func (c *controller) write(ctx context.Context, plane *api.ControlPlane, stored *api.VerdictMap, verdict api.Verdict) (err error) {
	key := c.suffix.VerdictOf(served.KeyOf(plane))
	if stored == nil {
		_, err = c.verdicts.Create(ctx, api.NewVerdictMap(key, plane).Holding(plane, verdict))
	} else {
		err = c.patch(ctx, stored, stored.Holding(plane, verdict))
	}
	switch {
	case err == nil:
		c.events.Standing(c.planes.Reference(plane))
		return nil
	case apierrors.IsInvalid(err), apierrors.IsForbidden(err):
		c.events.Standing(c.planes.Reference(plane), operator.Problem{Reason: verdictNotWritten, Message: err.Error()})
		if stored == nil {
			c.metrics.publish(served.KeyOf(plane), api.Verdict{})
		}
	}
	return fmt.Errorf("writing ConfigMap %s: %w", key, err)
}

func (c *controller) patch(ctx context.Context, stored, wanted *api.VerdictMap) error {
	if stored.Equal(wanted) {
		return nil
	}
	patch, err := served.MergePatch(stored, wanted)
	if err == nil {
		_, err = c.verdicts.Patch(ctx, stored, patch)
	}
	return err
}

// giveUp leaves a control plane alone until something about it changes.
func (c *controller) giveUp(plane *api.ControlPlane, reason, message string) {
	c.tracks.forget(served.KeyOf(plane))
	c.metrics.publish(served.KeyOf(plane), api.Verdict{})
	c.events.Standing(c.planes.Reference(plane), operator.Problem{Reason: reason, Message: message})
}
