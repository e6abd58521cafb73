package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/owner"
	"fleetops.dev/operators/crd-upgrade/internal/strategy"
	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/served"
)

// pass is the engine's World for one reconcile of one owner.
type pass struct {
	*controller
	subject subject
	name    annotation.UpgradeOwner
	view    owner.View
	// manifest and target are set by Prepare.
	manifest *strategy.Manifest
	target   *kind
}

func (p *pass) ReadOwner(ctx context.Context) (_ engine.Owner, err error) {
	p.view, err = p.subject.observe(ctx, true)
	return p.view.Owner, err
}

func (p *pass) ReadResource(ctx context.Context, ref api.Ref) (*engine.Resource, error) {
	kind, err := p.kinds.of(ctx, ref)
	if err != nil {
		return nil, orGone(err)
	}
	if ref.Namespace != "" && !p.kinds.reach.HasNamespace(ref.Namespace) {
		return nil, engine.Invalid("%s cannot be followed until its namespace is in --allowed-namespaces", ref)
	}
	resource, err := kind.read(ctx, served.Key{Namespace: ref.Namespace, Name: ref.Name})
	if resource != nil && resource.OwnerUID != p.view.UID {
		// An edited record can name another owner's attempt, whose finalizer is not this one's to drop.
		resource.Finalizers = nil
	}
	return resource, err
}

func (p *pass) Prepare(ctx context.Context) (_ engine.Draft, err error) {
	p.manifest, err = p.view.Strategy.Prepare(p.options.Limits, func(kind schema.GroupVersionKind) (served.Resource, error) {
		return p.API.Lookup(ctx, inVersion(kind))
	})
	if err != nil {
		return engine.Draft{}, err
	}
	p.target = p.kinds.byName[p.manifest.Resource.String()]
	return p.manifest.Draft, nil
}

func (p *pass) Authorize(ctx context.Context) error {
	// What cannot be watched could be submitted, but never followed.
	if err := p.target.cache.Err(); apierrors.IsForbidden(err) {
		return engine.Invalid("crd-upgrade may not watch %s; with watchNamespaces, list a cluster-scoped kind in the chart's clusterScoped: %w", p.target.name, err)
	} else if err != nil {
		return err
	}
	return p.subject.authorize(ctx, p.manifest)
}

func (p *pass) Survey(ctx context.Context, upstream, own bool) (found []engine.Resource, err error) {
	if own {
		if found, err = p.surveyOwn(ctx); err != nil {
			return nil, err
		}
	}
	if !upstream || p.view.Upstream == nil {
		return found, nil
	}
	theirs, err := p.surveyUpstream(ctx)
	return append(found, theirs...), err
}

func (p *pass) surveyOwn(ctx context.Context) (found []engine.Resource, err error) {
	selection := served.Selection{Labels: labels.SelectorFromSet(labels.Set{string(annotation.UpgradeOwnerUID): string(p.view.UID)})}
	if namespace := p.manifest.Draft.Namespace; namespace != "" {
		selection.Namespaces = []string{namespace}
	}
	listed, err := p.target.cache.LiveList(ctx, selection)
	if err != nil {
		return nil, err
	}
	for _, object := range listed {
		p.target.trim(object)
	}
	return p.target.resources(ctx, listed)
}

// surveyUpstream lists, because no label marks instance-manager's resources, and
// the cache holds too little of them to apply this group's status path.
func (p *pass) surveyUpstream(ctx context.Context) (found []engine.Resource, err error) {
	scalingGroup, upstream := p.view.Strategy.ScalingGroup, p.view.Upstream
	if upstream.RuledOut && len(p.target.cache.Keys(byScalingGroup, scalingGroup)) == 0 {
		return nil, nil
	}
	selection := served.Selection{Labels: unlabelled, Namespaces: []string{p.manifest.Draft.Namespace}}
	if upstream.Namespace != "" && p.manifest.Resource.Namespaced {
		if !p.kinds.reach.HasNamespace(upstream.Namespace) {
			return nil, engine.Invalid("instance-manager has submitted to namespace %s (status.strategyResourceNamespace), where this release cannot see; "+
				"add it to --watch-namespace or --allowed-namespaces", upstream.Namespace)
		}
		selection.Namespaces = append(selection.Namespaces, upstream.Namespace)
	}
	listed, err := p.draftClient().LiveList(ctx, selection)
	if err != nil {
		return nil, err
	}
	for _, object := range listed {
		if upstreamScope(object) == scalingGroup {
			object.outcome = p.target.judge(object, p.view.Strategy.Rule)
			resource := object.resource(p.manifest.Resource.Reference(object))
			resource.Upstream, resource.Finalizers = true, nil
			found = append(found, resource)
		}
	}
	return found, nil
}

func (p *pass) Save(ctx context.Context, record *api.Record, fault engine.Problem) error {
	if err := p.subject.save(ctx, record, fault); err != nil {
		return err
	}
	before := p.view.Record
	p.view.Record = record
	if record != nil && (before == nil || before.Phase != record.Phase || before.Run != record.Run || before.Source != record.Source) {
		p.announce(*record)
		p.metrics.entered(p.name, before, *record)
	}
	return nil
}

func (p *pass) Create(ctx context.Context, record api.Record) (engine.Resource, error) {
	client := p.target.cache.Client
	if p.target.served().APIVersion != p.manifest.Draft.APIVersion {
		client = p.draftClient()
	}
	created, err := client.Create(ctx, p.manifest.Object(record))
	switch {
	case err == nil:
		if client != p.target.cache.Client {
			p.target.trim(created)
		}
		return created.resource(p.manifest.Resource.Reference(created)), nil
	case apierrors.IsAlreadyExists(err):
		existing, readErr := p.ReadResource(ctx, *record.Resource)
		if existing == nil {
			return engine.Resource{}, errors.Join(err, readErr)
		}
		if existing.OwnerUID == record.OwnerUID {
			return *existing, nil
		}

		return engine.Resource{}, engine.RefusedError{Why: "another object has that name", Cause: err}
	case apierrors.IsInvalid(err), apierrors.IsBadRequest(err), apierrors.IsForbidden(err), apierrors.IsNotFound(err):
		return engine.Resource{}, engine.RefusedError{Why: fmt.Sprintf("%s, see the Event Refused", apierrors.ReasonForError(err)), Cause: err}
	default:
		return engine.Resource{}, err
	}
}

func (p *pass) Release(ctx context.Context, resource engine.Resource) error {
	kind, err := p.kinds.of(ctx, resource.Ref)
	if err != nil {
		return err
	}
	var patch struct {
		Metadata struct {
			Finalizers []string `json:"finalizers"`
		} `json:"metadata"`
	}
	patch.Metadata.Finalizers = slices.DeleteFunc(slices.Clone(resource.Finalizers), func(name string) bool { return name == engine.Finalizer })
	if _, err := kind.cache.Patch(ctx, identity(resource), patch); !apierrors.IsNotFound(err) {
		return err
	}
	return nil
}

func (p *pass) Delete(ctx context.Context, resource engine.Resource) error {
	kind, err := p.kinds.of(ctx, resource.Ref)
	if err != nil {
		return err
	}
	return kind.cache.Delete(ctx, identity(resource))
}

func (p *pass) draftClient() *served.Client[*submitted] {
	return p.target.clientIn(p.manifest.Draft.APIVersion)
}

// announce sends the Event that is named for the phase.
func (p *pass) announce(record api.Record) {
	message := fmt.Sprintf("Revision %s: %s", record.Revision, record.Reason)
	if record.Resource != nil {
		message = fmt.Sprintf("Revision %s, %s: %s", record.Revision, record.Resource, record.Reason)
	}
	send := p.Events.Normal
	if record.Phase == api.Retrying || record.Phase == api.Failed || record.Phase == api.Cancelled {
		send = p.Events.Warning
	}
	send(p.subject.reference(), string(record.Phase), message)
}

// report says how the owner was left, in Events and metrics.
func (p *pass) report(problem engine.Problem, refusal engine.RefusedError) {
	if problem.Reason == engine.ReasonRefused {
		problem.Message = refusal.Error()
	}
	var problems []operator.Problem
	for _, problem := range []engine.Problem{problem, p.view.Warning} {
		if problem != (engine.Problem{}) {
			problems = append(problems, operator.Problem(problem))
		}
	}
	p.Events.Standing(p.subject.reference(), problems...)
	p.metrics.rested(p.name, p.view.Record, problems)
}

func identity(resource engine.Resource) metav1.Object {
	return &metav1.ObjectMeta{Namespace: resource.Namespace, Name: resource.Name, UID: resource.UID, ResourceVersion: resource.ResourceVersion}
}

func inVersion(kind schema.GroupVersionKind) served.Kind {
	return served.Kind{Group: kind.Group, Kind: kind.Kind, Versions: []string{kind.Version}}
}
