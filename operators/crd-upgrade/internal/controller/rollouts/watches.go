package rollouts

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/rollout"
	"fleetops.dev/pkg/kube"
	"fleetops.dev/pkg/operator"
)

// Fields of a cached target, beside its identity.
const (
	// textField holds the whole object as JSON text, which is a fraction of its decoded size.
	textField = "text"
	// submittingField lists the keys of the records whose run the engine has to follow.
	submittingField = "submitting"
)

// watches holds a cache for each kind that a rollout names. Only a leader starts one,
// so its first list shows every write that an earlier leader had finished.
type watches struct {
	*Reconciler
	rollouts, runs controller.Controller
	// changed enqueues all rollouts.
	changed *operator.Enqueuer

	mu            sync.Mutex
	kinds         map[schema.GroupVersionKind]*targetCache
	subscriptions map[client.ObjectKey]*subscription
	namespaces    *operator.OptionalCache
	// namespacesVersion rises when a namespace comes, goes or is relabelled.
	namespacesVersion atomic.Int64
}

type targetCache struct {
	*operator.OptionalCache
	kind schema.GroupVersionKind
}

// subscription collects the targets that have changed since a rollout's last reconcile.
type subscription struct {
	*targetCache
	// namespace is empty for all.
	namespace string
	mu        *sync.Mutex
	changed   sets.Set[client.ObjectKey]
}

func (s *subscription) takeChanged() (changed sets.Set[client.ObjectKey]) {
	s.mu.Lock()
	defer s.mu.Unlock()
	changed, s.changed = s.changed, sets.New[client.ObjectKey]()
	return changed
}

func (w *watches) subscribe(key client.ObjectKey, mapping *meta.RESTMapping, namespace string) (_ *subscription, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	kind := mapping.GroupVersionKind
	if s := w.subscriptions[key]; s != nil && s.kind == kind && s.namespace == namespace {
		return s, nil
	}
	if w.kinds == nil {
		w.kinds, w.subscriptions = map[schema.GroupVersionKind]*targetCache{}, map[client.ObjectKey]*subscription{}
	}
	if w.kinds[kind] == nil {
		watched, err := w.watchKind(mapping)
		if err != nil {
			return nil, err
		}
		w.kinds[kind] = watched
	}
	w.subscriptions[key] = &subscription{targetCache: w.kinds[kind], namespace: namespace, mu: &w.mu, changed: sets.New[client.ObjectKey]()}
	w.stopUnused()
	return w.subscriptions[key], nil
}

func (w *watches) unsubscribe(key client.ObjectKey) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.subscriptions, key)
	w.stopUnused()
}

func (w *watches) stopUnused() {
	used := sets.New[schema.GroupVersionKind]()
	for _, s := range w.subscriptions {
		used.Insert(s.kind)
	}
	for kind, watched := range w.kinds {
		if !used.Has(kind) {
			watched.Stop()
			delete(w.kinds, kind)
		}
	}
}

// synced returns nil unless the kind is watched and listed.
func (w *watches) synced(kind schema.GroupVersionKind) *targetCache {
	w.mu.Lock()
	defer w.mu.Unlock()
	if watched := w.kinds[kind]; watched != nil && watched.Err() == nil {
		return watched
	}
	return nil
}

// watchKind takes no label selector, because a run is followed even if its target is deselected.
func (w *watches) watchKind(mapping *meta.RESTMapping) (_ *targetCache, err error) {
	options := cache.Options{DefaultTransform: kube.Transform(compact), DefaultUnsafeDisableDeepCopy: new(true)}
	if !isNamespaced(mapping) {
		options.DefaultNamespaces = operator.InNamespaces()
	}
	watched := &targetCache{kind: mapping.GroupVersionKind}
	if watched.OptionalCache, err = w.mgr.NewOptionalCache(newObject(watched.kind), options, nil, w.changed.Enqueue); err != nil {
		return nil, err
	}
	subscribers := func(_ context.Context, target client.Object) []reconcile.Request {
		return w.noteChange(watched, target)
	}
	return watched, errors.Join(
		w.rollouts.Watch(&source.Informer{Informer: watched.Informer, Handler: handler.EnqueueRequestsFromMapFunc(subscribers)}),
		w.runs.Watch(&source.Informer{Informer: watched.Informer, Handler: handler.EnqueueRequestsFromMapFunc(w.runsOfTarget)}),
	)
}

func (w *watches) noteChange(watched *targetCache, target client.Object) (requests []reconcile.Request) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for key, s := range w.subscriptions {
		if s.targetCache == watched && (s.namespace == "" || s.namespace == target.GetNamespace()) {
			s.changed.Insert(client.ObjectKeyFromObject(target))
			requests = append(requests, reconcile.Request{NamespacedName: key})
		}
	}
	return requests
}

// get returns nil if the cache has no such object.
func (c *targetCache) get(ctx context.Context, key client.ObjectKey) *unstructured.Unstructured {
	cached := newObject(c.kind)
	if c.Get(ctx, key, cached) != nil {
		return nil
	}
	return cached
}

func (c *targetCache) list(ctx context.Context, namespace string) ([]unstructured.Unstructured, error) {
	var list unstructured.UnstructuredList
	list.SetGroupVersionKind(c.kind.GroupVersion().WithKind(c.kind.Kind + "List"))
	err := c.List(ctx, &list, client.InNamespace(namespace))
	return list.Items, err
}

// selectNamespaces starts to watch namespaces when a rollout first selects some.
func (w *watches) selectNamespaces(ctx context.Context, selector labels.Selector) (sets.Set[string], error) {
	watched, err := w.watchNamespaces()
	if err != nil {
		return nil, err
	}
	if err := watched.Err(); apierrors.IsForbidden(err) {
		return nil, engine.Invalid("spec.targets.namespaceSelector: crd-upgrade may not watch namespaces; with watchNamespaces, add namespaces to the chart's clusterScoped: %w", err)
	} else if err != nil {
		return nil, err
	}
	var list metav1.PartialObjectMetadataList
	list.SetGroupVersionKind(rollout.NamespaceKind.GroupVersion().WithKind("NamespaceList"))
	err = watched.List(ctx, &list, client.MatchingLabelsSelector{Selector: selector}, client.UnsafeDisableDeepCopy)
	selected := sets.New[string]()
	for _, namespace := range list.Items {
		// Its roles go before it does, which must not stall the rollout.
		if namespace.DeletionTimestamp == nil {
			selected.Insert(namespace.Name)
		}
	}
	return selected, err
}

func (w *watches) watchNamespaces() (_ *operator.OptionalCache, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.namespaces != nil {
		return w.namespaces, nil
	}
	if w.namespaces, err = w.mgr.NewOptionalCache(kube.Metadata(rollout.NamespaceKind), cache.Options{DefaultNamespaces: operator.InNamespaces()}, nil, w.changed.Enqueue); err != nil {
		return nil, err
	}
	enqueue := handler.EnqueueRequestsFromMapFunc(func(context.Context, client.Object) []reconcile.Request {
		w.namespacesVersion.Add(1)
		w.changed.Enqueue()
		return nil
	})
	return w.namespaces, w.rollouts.Watch(&source.Informer{Informer: w.namespaces.Informer, Handler: enqueue, Predicates: []predicate.Predicate{predicate.ResourceVersionChangedPredicate{}}})
}

func newObject(kind schema.GroupVersionKind) *unstructured.Unstructured {
	empty := new(unstructured.Unstructured)
	empty.SetGroupVersionKind(kind)
	return empty
}

// compact replaces a whole object with its identity and its text.
func compact(target *unstructured.Unstructured) {
	// The API server gives every object a UID, so one without has been compacted already.
	if target.GetUID() == "" {
		return
	}
	compacted := newObject(target.GroupVersionKind())
	compacted.SetNamespace(target.GetNamespace())
	compacted.SetName(target.GetName())
	compacted.SetResourceVersion(target.GetResourceVersion())
	compacted.Object[textField] = rollout.Encode(target)
	var submitting []any
	for key := range target.GetAnnotations() {
		if name, isRecord := rollout.ParseRecordKey(key); isRecord && rollout.IsSubmitting(target, name) {
			submitting = append(submitting, key)
		}
	}
	if submitting != nil {
		compacted.Object[submittingField] = submitting
	}
	target.Object = compacted.Object
}

func textOf(compacted *unstructured.Unstructured) string {
	text, _ := compacted.Object[textField].(string)
	return text
}
