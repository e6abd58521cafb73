package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/pkg/report"
)

// Client carries out steps for one owner. Its reads are never from a cache.
type Client interface {
	ReadOwner(context.Context) (Owner, error)
	// ReadResource returns nil if nothing has that name.
	ReadResource(context.Context, api.Ref) (*Resource, error)
	// Prepare renders the owner's template and checks where it may go.
	Prepare(context.Context) (Draft, error)
	// Authorize checks that the owner may create what was prepared.
	Authorize(context.Context) error
	// ListRelated returns instance-manager's resources if upstream is set, and if own is,
	// those of ours with the owner's UID, name or scaling group that the cache may lack.
	ListRelated(ctx context.Context, upstream, own bool) ([]Resource, error)
	// Save fails unless the owner is as it was last read or saved. fault is for the owner's conditions.
	Save(ctx context.Context, record *api.Record, fault report.Problem) error
	// Create submits what was prepared, as the record's attempt.
	Create(context.Context, api.Record) (Resource, error)
	// Release drops our finalizer.
	Release(context.Context, Resource) error
	// Delete leaves an unfinished resource in place until its pods are gone.
	Delete(context.Context, Resource) error
}

// InvalidError is a Client's answer when the owner or the flags must change before it can go on.
type InvalidError struct{ error }

// Invalid returns an InvalidError.
func Invalid(format string, args ...any) error { return InvalidError{fmt.Errorf(format, args...)} }

// RefusedError is Create's answer when the API server will not take the resource.
type RefusedError struct {
	// Why goes into the record, so it must be the same each time.
	Why   string
	Cause error
}

func (e RefusedError) Error() string { return e.Cause.Error() }

// Execute takes steps until the owner rests. After a refusal it returns both a
// Result and the RefusedError, which is to be retried like any other.
func Execute(ctx context.Context, client Client, o *Observation, config Config) (Result, error) {
	var refused error
	for taken, most := 0, 0; ; taken++ {
		step := Decide(o, config)
		if step.Do == Rest {
			return step.Result, refused
		}
		if most = max(most, len(o.Resources)); taken > 100+10*most {
			return Result{}, errors.New("the API server's answers do not follow from the requests")
		}
		var (
			invalid InvalidError
			refusal RefusedError
		)
		switch err := o.take(ctx, client, step); {
		case err == nil && config.DryRun && (step.Do == Create || step.Do == Delete || step.Resource.Deleting):
			return Result{}, nil
		case err == nil:
		case errors.As(err, &invalid) && step.Do == ReadResource:
			o.unreadable = invalid.Error()
			o.saw(step.Resource.Ref, nil)
		case errors.As(err, &invalid):
			o.invalid = invalid.Error()
		case errors.As(err, &refusal):
			o.refusal, refused = fmt.Sprintf("the API server refuses %s (%s)", step.Record.Resource, refusal.Why), refusal
		default:
			return Result{}, err
		}
	}
}

// take carries out one step, and adds what it shows to the observation.
func (o *Observation) take(ctx context.Context, client Client, step Step) error {
	switch step.Do {
	case ReadOwner:
		owner, err := client.ReadOwner(ctx)
		*o = Observation{Now: o.Now, Owner: owner, ownerIsLive: true, live: o.live, unreadable: o.unreadable,
			Resources: slices.DeleteFunc(o.Resources, func(r Resource) bool { return r.Upstream })}
		return err
	case ReadResource:
		found, err := client.ReadResource(ctx, step.Resource.Ref)
		if err == nil {
			o.saw(step.Resource.Ref, found)
		}
		return err
	case Prepare:
		draft, err := client.Prepare(ctx)
		if err == nil {
			o.draft = &draft
		}
		return err
	case Authorize:
		o.authorized = true
		return client.Authorize(ctx)
	case ListRelated:
		// Any record but a Baseline names all that may be unfinished.
		found, err := client.ListRelated(ctx, o.Owner.Policy != Allow, o.Owner.Record.Phase == api.Baseline)
		for _, resource := range found {
			o.saw(resource.Ref, &resource)
		}
		o.listed = true
		return err
	case Save:
		return o.save(ctx, client, step.Record)
	case Create:
		created, err := client.Create(ctx, *step.Record)
		if err == nil {
			o.saw(created.Ref, &created)
		}
		return err
	case Release:
		resource := o.find(step.Resource.Ref)
		resource.Finalizers = nil
		if resource.Deleting {
			o.outdate(resource.Ref)
		}
		return client.Release(ctx, step.Resource)
	default:
		o.find(step.Resource.Ref).Deleting = true
		o.outdate(step.Resource.Ref)
		return client.Delete(ctx, step.Resource)
	}
}

func (o *Observation) save(ctx context.Context, client Client, record *api.Record) error {
	if err := client.Save(ctx, record, o.fault()); err != nil {
		return err
	}
	o.Owner.Record, o.Owner.Stored, o.ownerIsLive = record, record != nil, true
	if record != nil && record.Phase == api.Pending && record.Resource != nil && !o.isLive(*record.Resource) {
		// A name that was made up just now needs no look-up.
		o.live = append(o.live, *record.Resource)
	}
	return nil
}

func (o *Observation) saw(ref api.Ref, found *Resource) {
	o.live = append(o.live, ref)
	o.Resources = slices.DeleteFunc(o.Resources, func(r Resource) bool { return r.SameName(ref) })
	if found != nil {
		o.Resources = append(o.Resources, *found)
	}
}

func (o *Observation) outdate(ref api.Ref) { o.live = slices.DeleteFunc(o.live, ref.SameName) }
