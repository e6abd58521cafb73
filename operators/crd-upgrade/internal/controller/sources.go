package controller

import (
	"context"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	ctrlsource "sigs.k8s.io/controller-runtime/pkg/source"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/object"
	"fleetops.dev/operators/crd-upgrade/internal/rules"
	"fleetops.dev/operators/crd-upgrade/internal/strategy"
	"fleetops.dev/operators/crd-upgrade/internal/submit"
	"fleetops.dev/pkg/kube"
	"fleetops.dev/pkg/operator"
)

// bySource is the index of triggers by the sourceID of their source.
const bySource = "source"

// sources watches a kind's metadata from the moment that a trigger names it, in the version that it names.
type sources struct {
	triggers   *Reconciler
	controller controller.Controller
	limits     strategy.Limits

	mu     sync.Mutex
	caches map[sourceCache]*operator.OptionalCache
	// revisions holds the knownRevisions of each sourceID.
	revisions sync.Map
}

// sourceCache has no namespace if all are watched.
type sourceCache struct {
	kind      schema.GroupVersionKind
	namespace string
}

// knownRevisions is all that is kept of a source: what the triggers' paths found in it.
type knownRevisions struct {
	resourceVersion string
	byPath          map[string]string
}

// source is where one trigger's source is read.
type source struct {
	*sources
	kind     schema.GroupVersionKind
	resource schema.GroupVersionResource
	key      client.ObjectKey
	metadata *operator.OptionalCache
}

func (s *sources) of(trigger *api.UpgradeTrigger) (source, error) {
	kind := rules.SourceKind(trigger)
	mapping, err := s.triggers.runner.Resolve(kind)
	if err != nil {
		return source{}, err
	}
	if mapping == nil {
		return source{}, engine.Invalid("spec.source: the cluster does not serve kind %s in %s", kind.Kind, trigger.Spec.Source.APIVersion)
	}
	if err := s.limits.AllowSource(mapping.Resource.GroupResource()); err != nil {
		return source{}, err
	}
	found := source{sources: s, kind: kind, resource: mapping.Resource, key: client.ObjectKey{Name: trigger.Spec.Source.Name}}
	if mapping.Scope.Name() == meta.RESTScopeNameNamespace {
		found.key.Namespace = trigger.Namespace
	}
	if found.metadata, err = s.watch(kind, found.key.Namespace); err != nil {
		return source{}, err
	}
	err = found.metadata.Err()
	if apierrors.IsForbidden(err) {
		err = engine.Invalid("crd-upgrade may not read %s; with watchNamespaces, list a cluster-scoped kind in the chart's clusterScoped: %w", mapping.Resource.GroupResource(), err)
	}
	return found, err
}

func (s *sources) watch(kind schema.GroupVersionKind, namespace string) (*operator.OptionalCache, error) {
	mgr := s.triggers.mgr
	if len(mgr.Shard.Namespaces) == 0 {
		namespace = ""
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if watched := s.caches[sourceCache{kind, namespace}]; watched != nil {
		return watched, nil
	}
	waiting := mgr.NewEnqueuer(func(ctx context.Context) []reconcile.Request {
		return s.triggers.owners(ctx, client.InNamespace(namespace))
	})
	options := cache.Options{DefaultNamespaces: submit.InNamespace(namespace), DefaultTransform: kube.KeepIdentity}
	watched, err := mgr.NewOptionalCache(kube.Metadata(kind), options, nil, waiting.Enqueue)
	if err != nil {
		return nil, err
	}
	s.caches[sourceCache{kind, namespace}] = watched
	if err := s.controller.Watch(waiting); err != nil {
		return nil, err
	}
	enqueue := handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, changed client.Object) []reconcile.Request {
		return s.triggers.owners(ctx, client.MatchingFields{bySource: sourceID(kind, client.ObjectKeyFromObject(changed))})
	})
	return watched, s.controller.Watch(&ctrlsource.Informer{Informer: watched.Informer, Handler: enqueue})
}

// forgetUnused drops what is known of a source when a trigger stops naming it.
func (s *sources) forgetUnused() handler.EventHandler {
	type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]
	forget := func(trigger client.Object) {
		for _, id := range sourceIndexValues(trigger) {
			s.revisions.Delete(id)
		}
	}
	return handler.Funcs{
		DeleteFunc: func(_ context.Context, deleted event.DeleteEvent, _ queue) { forget(deleted.Object) },
		UpdateFunc: func(_ context.Context, update event.UpdateEvent, _ queue) {
			if update.ObjectOld.(*api.UpgradeTrigger).Spec.Source != update.ObjectNew.(*api.UpgradeTrigger).Spec.Source {
				forget(update.ObjectOld)
			}
		},
	}
}

// revision returns what is at the path, as a record would hold it. The source is read once for each resourceVersion.
func (s source) revision(ctx context.Context, path string) (string, error) {
	known := func() knownRevisions {
		stored, _ := s.revisions.Load(sourceID(s.kind, s.key))
		last, _ := stored.(knownRevisions)
		return last
	}
	if known().resourceVersion != s.cachedVersion(ctx) {
		if _, err := s.read(ctx); err != nil {
			return "", err
		}
	}
	return known().byPath[path], nil
}

// cachedVersion is empty if the cache knows no such object.
func (s source) cachedVersion(ctx context.Context) string {
	cached := kube.Metadata(s.kind)
	_ = s.metadata.Get(ctx, s.key, cached)
	return cached.ResourceVersion
}

// read asks the API server, and returns nil if there is no such object.
func (s source) read(ctx context.Context) (*unstructured.Unstructured, error) {
	id, known := sourceID(s.kind, s.key), knownRevisions{s.cachedVersion(ctx), map[string]string{}}
	var live unstructured.Unstructured
	live.SetGroupVersionKind(s.kind)
	if err := s.triggers.mgr.GetAPIReader().Get(ctx, s.key, &live); err != nil {
		s.revisions.Delete(id)
		return nil, kube.IgnoreGone(err)
	}
	object.Trim(&live)
	var triggers kube.List[api.UpgradeTrigger]
	if err := s.triggers.mgr.GetClient().List(ctx, &triggers, client.MatchingFields{bySource: id}, client.UnsafeDisableDeepCopy); err != nil {
		return nil, err
	}
	for _, trigger := range triggers.Items {
		path := trigger.Spec.Source.RevisionPath
		if _, done := known.byPath[path]; !done {
			known.byPath[path] = rules.Recorded(rules.RevisionAt(live.Object, path))
		}
	}
	s.revisions.Store(id, known)
	return &live, nil
}

// sourceIndexValues returns where the source is if its kind is namespaced, and if it is not.
func sourceIndexValues(object client.Object) []string {
	trigger := object.(*api.UpgradeTrigger)
	kind, name := rules.SourceKind(trigger), trigger.Spec.Source.Name
	return []string{sourceID(kind, client.ObjectKey{Namespace: trigger.Namespace, Name: name}), sourceID(kind, client.ObjectKey{Name: name})}
}

func sourceID(kind schema.GroupVersionKind, key client.ObjectKey) string {
	return kind.GroupVersion().String() + "/" + kind.Kind + "/" + key.String()
}
