package submit

import (
	"context"
	"errors"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/pkg/crds"
	"fleetops.dev/pkg/kube"
)

func (s *session) indexValues() []string {
	return IndexValues(s.name, s.view.UID, s.view.Strategy.ScalingGroup)
}

func (s *session) isRelated(summary Summary) bool {
	ours := s.indexValues()
	return slices.ContainsFunc(summary.IndexValues(), func(value string) bool { return slices.Contains(ours, value) })
}

// resource is an object as this owner's engine sees it.
func (s *session) resource(object *unstructured.Unstructured, summary Summary) engine.Resource {
	resource := engine.Resource{
		Ref: api.Ref{
			APIVersion: object.GetAPIVersion(), Kind: object.GetKind(), Namespace: object.GetNamespace(), Name: object.GetName(), UID: object.GetUID(),
		},
		ResourceVersion: object.GetResourceVersion(), Finalizers: summary.Finalizers, Deleting: summary.Deleting,
		OwnerUID: summary.OwnerUID, Run: summary.Run, Attempt: summary.Attempt, Outcome: summary.Outcome, Message: summary.Message,
		Related: s.isRelated(summary),
	}
	resource.Upstream = resource.Related && summary.upstream()
	if summary.Owner != s.name && (summary.OwnerUID == "" || summary.OwnerUID != s.view.UID) {
		// An edited record or a shared scaling group can bring up another owner's attempt, whose finalizer is not this one's to drop.
		resource.Finalizers = slices.DeleteFunc(slices.Clone(summary.Finalizers), func(name string) bool { return name == engine.Finalizer })
	}
	return resource
}

// cachedResources returns what we submitted with the owner's UID, name or scaling group.
func (s *session) cachedResources(ctx context.Context) (resources []engine.Resource, err error) {
	for _, k := range s.kinds {
		objects, err := s.listRelatedInCache(ctx, k)
		if err != nil {
			return nil, err
		}
		for _, object := range objects {
			summary := summaryOf(object)
			if summary.upstream() {
				continue
			}
			resource := new(s.resource(object, summary))
			if version := k.versionToJudge(object, summary); version != "" {
				if resource, err = s.get(ctx, k, version, client.ObjectKeyFromObject(object)); err != nil {
					return nil, err
				}
			}
			if resource != nil {
				resources = append(resources, *resource)
			}
		}
	}
	return resources, nil
}

func (s *session) listRelatedInCache(ctx context.Context, k *kind) (map[types.UID]*unstructured.Unstructured, error) {
	related := map[types.UID]*unstructured.Unstructured{}
	for _, value := range s.indexValues() {
		objects, err := k.listCached(ctx, client.MatchingFields{byOwner: value})
		if err != nil {
			return nil, err
		}
		for _, object := range objects {
			related[object.GetUID()] = &object
		}
	}
	return related, nil
}

// versionToJudge returns the version that the object's status path was written for, if it was read in another.
func (k *kind) versionToJudge(object *unstructured.Unstructured, summary Summary) string {
	wanted, _ := schema.ParseGroupVersion(summary.RuleVersion) // What cannot be parsed is not served.
	if summary.judgedIn(object.GetAPIVersion()) || !slices.Contains(k.Versions, wanted.Version) || wanted.Version == object.GroupVersionKind().Version {
		return ""
	}
	return wanted.Version
}

// get asks the API server. It returns nil if there is no such object.
func (s *session) get(ctx context.Context, k *kind, version string, key client.ObjectKey) (*engine.Resource, error) {
	object := k.newObject(version)
	if err := s.mgr.GetAPIReader().Get(ctx, key, object); err != nil {
		return nil, kube.IgnoreGone(err)
	}
	return new(s.resource(object, summarize(object, k.GroupResource(), s.view.Strategy.Rule))), nil
}

// ReadResource takes a name from a record, which anyone could have edited.
func (s *session) ReadResource(ctx context.Context, ref api.Ref) (*engine.Resource, error) {
	k := s.kinds[ref.GroupKind()]
	if k == nil {
		return nil, s.whyNotWatched(ctx, ref)
	}
	if k.cacheFor(ref.Namespace) == nil {
		return nil, engine.Invalid("%s cannot be followed until its namespace is in --allowed-namespaces", ref)
	}
	// A record names an attempt in the version that its status path was written for.
	version := schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind).Version
	if !slices.Contains(k.Versions, version) {
		version = k.Versions[0]
	}
	resource, err := s.get(ctx, k, version, keyOf(ref))
	if _, gone := s.namespaceState(ctx, ref.Namespace); gone && apierrors.IsForbidden(err) {
		return nil, nil // Our Role went with the namespace.
	}
	return resource, err
}

// whyNotWatched returns nil if the kind is gone, and so the resource is too.
func (s *session) whyNotWatched(ctx context.Context, ref api.Ref) error {
	resource, err := s.mgr.Catalog.Kind(ctx, ref.GroupKind())
	if err == nil {
		return engine.Invalid("%s cannot be followed until %s is in --allowed-kinds", ref, resource.GroupResource())
	}
	if !errors.Is(err, crds.ErrNotServed) {
		return err
	}
	for _, name := range s.limits.Kinds {
		allowed := schema.ParseGroupResource(name)
		if allowed.Group != ref.GroupKind().Group || s.watches(allowed) {
			continue
		}
		err := s.RequireNoCRD(ctx, name)
		if errors.Is(err, crds.ErrNotServed) {
			return engine.Invalid("%s cannot be followed: %w", ref, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (s *session) watches(resource schema.GroupResource) bool {
	for _, k := range s.kinds {
		if k.GroupResource() == resource {
			return true
		}
	}
	return false
}

// ListRelated reads instance-manager's resources live, because the cache holds too little of them to apply this group's status path.
func (s *session) ListRelated(ctx context.Context, upstream, own bool) (found []engine.Resource, err error) {
	upstream = upstream && s.view.Upstream != nil
	summaries, err := s.listUncached(ctx, upstream, own)
	if err != nil {
		return nil, err
	}
	if upstream {
		cached, err := s.listRelatedInCache(ctx, s.target)
		if err != nil {
			return nil, err
		}
		for _, object := range cached {
			if summary := summaryOf(object); summary.upstream() {
				summaries[client.ObjectKeyFromObject(object)] = summary
			}
		}
	}
	for key, summary := range summaries {
		if summary.upstream() && !upstream {
			continue
		}
		resource, err := s.get(ctx, s.target, s.manifest.Mapping.GroupVersionKind.Version, key)
		if err != nil {
			return nil, err
		}
		if resource != nil {
			found = append(found, *resource)
		}
	}
	return found, nil
}

// listUncached returns the related resources that the cache may lack.
func (s *session) listUncached(ctx context.Context, upstream, own bool) (map[client.ObjectKey]Summary, error) {
	related, namespaces := map[client.ObjectKey]Summary{}, []string{s.manifest.Draft.Namespace}
	var since time.Time
	switch {
	case upstream && !s.view.Upstream.RuledOut:
		since = s.began
		if theirs := s.view.Upstream.Namespace; theirs != "" && theirs != namespaces[0] && s.target.Namespaced {
			if s.target.cacheFor(theirs) == nil {
				return nil, engine.Invalid("instance-manager has submitted to namespace %s (status.strategyResourceNamespace), where this release cannot see; "+
					"add it to --watch-namespace or --allowed-namespaces", theirs)
			}
			namespaces = append(namespaces, theirs)
		}
	case !own:
		return related, nil
	case s.view.Record.StartedAt != nil:
		// Whatever a lost record or an earlier owner left behind is older than the Baseline.
		since = s.view.Record.StartedAt.Time
	}
	for _, namespace := range namespaces {
		uncached, err := s.target.uncached(ctx, s.mgr.GetAPIReader(), namespace, since)
		if err != nil {
			return nil, err
		}
		for key, summary := range uncached {
			if s.isRelated(summary) {
				related[key] = summary
			}
		}
	}
	return related, nil
}
