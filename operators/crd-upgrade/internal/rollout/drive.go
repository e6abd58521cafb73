package rollout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
)

// Client makes one rollout's requests. Each write fails unless its object is as it was last seen.
type Client interface {
	// Read asks the API server. It returns nil for a target that is gone.
	Read(context.Context, types.NamespacedName) (*Target, error)
	// HasResource reports whether a resource that was submitted for a target is unfinished.
	HasResource(context.Context, types.NamespacedName) (bool, error)
	// Prepare renders a target's change, and reviews the account's rights. A fault in either is an engine.InvalidError.
	Prepare(context.Context, *Target) (Change, error)
	// Write stores a record, with a patch if there is one, and returns the target as it is then.
	// A patch that the API server will not take is a RefusedError.
	Write(ctx context.Context, target *Target, record Record, patch map[string]any) (*Target, error)
	WriteStatus(context.Context, api.RolloutStatus) error
	// Each calls do for 0 to count-1, in any order or at once, and waits for all.
	Each(count int, do func(i int))
}

// RefusedError holds the API server's answer to a patch that it will not take.
type RefusedError struct{ Cause error }

func (e RefusedError) Error() string { return "the API server refuses the patch: " + e.Cause.Error() }

// Result is how a rollout is left.
type Result struct {
	// Again is when to drive it again even if nothing changes, or zero.
	Again time.Time
	// Invalid is why a start was found to be impossible just now.
	Invalid string
}

// Drive records the runs that have ended, stores the next decision in the status, and then
// starts what that allows. The fleet must hold every write that an earlier leader had finished.
func Drive(ctx context.Context, client Client, in Inputs) (result Result, err error) {
	d := driver{client, in}
	if err := d.resolveDoubts(ctx); err != nil {
		return result, err
	}
	// Which successes can still be undone depends on the round.
	(&scheduler{Inputs: d.Inputs, Decision: Decision{Status: *in.Rollout.Status.DeepCopy()}}).enterRound()
	endErr := d.endRuns(ctx)
	if endErr != nil {
		if err := d.resolveDoubts(ctx); err != nil {
			return result, errors.Join(endErr, err)
		}
		if slices.ContainsFunc(d.ending(), func(t *Target) bool { return d.verdict(t).Phase == api.Failed }) {
			return result, endErr // A failure that is not counted yet may be the one that halts.
		}
	}

	decision := Schedule(d.Inputs)
	changes, errs := make([]Change, len(decision.Starts)), make([]error, len(decision.Starts))
	client.Each(len(changes), func(i int) { changes[i], errs[i] = client.Prepare(ctx, decision.Starts[i]) })
	if i := slices.IndexFunc(errs, func(err error) bool { return errors.As(err, new(engine.InvalidError)) }); i >= 0 {
		d.Invalid, result.Invalid = errs[i].Error(), errs[i].Error()
		decision = Schedule(d.Inputs)
	} else if err := errors.Join(errs...); err != nil {
		return result, err
	}

	// Before a start the status is written even if it is the same, which shows that the spec is not stale.
	if len(decision.Starts) > 0 || !equality.Semantic.DeepEqual(decision.Status, in.Rollout.Status) {
		if err := client.WriteStatus(ctx, decision.Status); err != nil {
			return result, err
		}
	}
	result.Again = decision.Again
	return result, errors.Join(endErr, d.withdraw(ctx, decision.Withdrawals), d.start(ctx, decision.Starts, changes))
}

type driver struct {
	client Client
	Inputs
}

// resolveDoubts reads the targets that the fleet may be wrong about in a way that would free a place or hide a failure.
func (d *driver) resolveDoubts(ctx context.Context) error {
	fleet, places := d.Fleet, d.Rollout.Status.Places
	for name, version := range places {
		if target := fleet.Get(keyOf(name)); target == nil || !target.isRunning() && isOlder(target.Version, version) {
			fleet.doubtful[keyOf(name)] = true
		}
	}
	d.orphans = nil
	for _, key := range slices.SortedFunc(maps.Keys(fleet.doubtful), func(a, b types.NamespacedName) int { return cmp.Compare(a.String(), b.String()) }) {
		target, err := d.client.Read(ctx, key)
		if err != nil {
			return err
		}
		delete(fleet.doubtful, key)
		if target != nil {
			fleet.Set(target)
			continue
		}
		fleet.Remove(key)
		name := (&Target{Key: key}).Name()
		if _, hasPlace := places[name]; !hasPlace {
			continue
		}
		unfinished, err := d.client.HasResource(ctx, key)
		if err != nil {
			return err
		}
		if unfinished {
			d.orphans = append(d.orphans, name)
		}
	}
	return nil
}

func isOlder(version, than string) bool {
	order, err := resourceversion.CompareResourceVersion(version, than)
	return err != nil || order < 0
}

// verdict lets an outcome outweigh the time-out, since the operator may have been down when it came.
func (d *driver) verdict(target *Target) Verdict {
	if target.Verdict.Phase != "" || d.Now.Before(target.Record.Deadline.Time) {
		return target.Verdict
	}
	reason := fmt.Sprintf("it has not ended within %s", target.Record.Deadline.Sub(target.Record.StartedAt.Time))
	if target.Note != "" {
		reason += "; " + target.Note
	}
	return Verdict{api.Failed, reason}
}

func (d *driver) ending() []*Target {
	return slices.DeleteFunc(slices.Concat(d.Fleet.running, d.Fleet.undone), func(target *Target) bool { return d.verdict(target).Phase == "" })
}

func (d *driver) endRuns(ctx context.Context) error {
	ending := d.ending()
	return d.writeEach(ending, func(i int) (*Target, error) {
		return d.client.Write(ctx, ending[i], d.ended(*ending[i].Record, d.verdict(ending[i])), nil)
	})
}

// ended stamps the current token, so that only a later one runs a failed target again.
func (d *driver) ended(record Record, verdict Verdict) Record {
	record.Phase, record.Reason, record.Request = verdict.Phase, clip(verdict.Reason, maxCauseBytes), d.Fleet.round.Request
	return record
}

// withdraw changes each target's resourceVersion, so that a start that is still on its way fails.
func (d *driver) withdraw(ctx context.Context, targets []*Target) error {
	return d.writeEach(targets, func(i int) (*Target, error) {
		record := *cmp.Or(targets[i].Record, &Record{})
		record.Withdrawn = targets[i].Version
		return d.client.Write(ctx, targets[i], record, nil)
	})
}

func (d *driver) start(ctx context.Context, targets []*Target, changes []Change) error {
	round := d.Fleet.round
	return d.writeEach(targets, func(i int) (*Target, error) {
		record := Record{
			Revision: round.Revision, Sequence: round.Sequence, Phase: api.Running, Request: round.Request,
			StartedAt: *stamp(d.Now), Deadline: *stamp(d.Now.Add(d.Plan.Timeout)),
			Replaced: changes[i].Replaced, Submission: changes[i].Submission, Permit: changes[i].Permit,
		}
		started, err := d.client.Write(ctx, targets[i], record, changes[i].Patch)
		if refusal, is := errors.AsType[RefusedError](err); is {
			record.Replaced = nil
			return d.client.Write(ctx, targets[i], d.ended(record, Verdict{api.Failed, refusal.Error()}), nil)
		}
		return started, err
	})
}

// writeEach puts the answers into the fleet, so that the next decision need not wait for the watch.
func (d *driver) writeEach(targets []*Target, write func(i int) (*Target, error)) error {
	written, errs := make([]*Target, len(targets)), make([]error, len(targets))
	d.client.Each(len(targets), func(i int) { written[i], errs[i] = write(i) })
	for i, target := range targets {
		if errs[i] != nil {
			d.Fleet.doubtful[target.Key] = true
		} else {
			d.Fleet.Set(written[i])
		}
	}
	return errors.Join(errs...)
}
