package submit

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/lru"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/pkg/crds"
	"fleetops.dev/pkg/kube"
	"fleetops.dev/pkg/operator"
)

// byOwner is the index of Summary.IndexValues.
const byOwner = "owner"

// kind is one allowed kind that the cluster serves. It is watched in its preferred version.
type kind struct {
	crds.Resource
	// caches has one for each namespace, so that one that cannot be listed hides
	// no other. If all namespaces are watched, its only key is "".
	caches map[string]*operator.OptionalCache
	// lists holds the *lastList of each namespace.
	lists *lru.Cache
}

func watchKind(mgr *operator.Manager, resource crds.Resource, namespaces []string, changed func()) (*kind, error) {
	k := &kind{Resource: resource, caches: map[string]*operator.OptionalCache{}, lists: lru.New(rememberedLists)}
	if !resource.Namespaced || len(namespaces) == 0 {
		namespaces = []string{""}
	}
	indexes := map[string]client.IndexerFunc{byOwner: func(object client.Object) []string { return summaryOf(object).IndexValues() }}
	for _, namespace := range namespaces {
		options := cache.Options{
			DefaultNamespaces:            InNamespace(namespace),
			DefaultTransform:             kube.Transform(func(object *unstructured.Unstructured) { trim(object, resource.GroupResource()) }),
			DefaultUnsafeDisableDeepCopy: new(true),
		}
		watched, err := mgr.NewOptionalCache(k.newObject(k.Versions[0]), options, indexes, changed)
		if err != nil {
			return nil, fmt.Errorf("watching %s: %w", resource.GroupResource(), err)
		}
		k.caches[namespace] = watched
	}
	return k, nil
}

// InNamespace limits a cache to one namespace, or to none if that is empty.
func InNamespace(namespace string) map[string]cache.Config {
	if namespace == "" {
		return operator.InNamespaces()
	}
	return operator.InNamespaces(namespace)
}

func (k *kind) newObject(version string) *unstructured.Unstructured {
	object := new(unstructured.Unstructured)
	object.SetGroupVersionKind(k.WithVersion(version))
	return object
}

// cacheFor returns nil if the namespace is not watched.
func (k *kind) cacheFor(namespace string) *operator.OptionalCache {
	if all := k.caches[""]; all != nil {
		return all
	}
	return k.caches[namespace]
}

// cached returns a trimmed object, or nil if no synced cache has it.
func (k *kind) cached(ctx context.Context, key client.ObjectKey) *unstructured.Unstructured {
	watched, object := k.cacheFor(key.Namespace), k.newObject(k.Versions[0])
	if watched == nil || watched.Err() != nil || watched.Get(ctx, key, object) != nil {
		return nil
	}
	return object
}

// listCached returns the trimmed objects of the caches that have synced. The others
// delay only the owners that use them: the engine reads what a record names live.
func (k *kind) listCached(ctx context.Context, options ...client.ListOption) (objects []unstructured.Unstructured, err error) {
	for _, watched := range k.caches {
		if watched.Err() != nil {
			continue
		}
		var list unstructured.UnstructuredList
		list.SetGroupVersionKind(k.WithVersion(k.Versions[0]).GroupVersion().WithKind(k.Kind + "List"))
		if err := watched.List(ctx, &list, options...); err != nil {
			return nil, err
		}
		objects = append(objects, list.Items...)
	}
	return objects, nil
}
