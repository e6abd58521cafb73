package controller

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/operators/oacp-deployment/internal/rules"
	"fleetops.dev/pkg/crds"
	"fleetops.dev/pkg/kube"
)

// versions holds the version in which each served kind is read.
type versions map[schema.GroupKind]string

func (v versions) of(kind api.Kind) (schema.GroupVersionKind, error) {
	if v[kind.GroupKind] == "" {
		return schema.GroupVersionKind{}, fmt.Errorf("%s is %w", kind.GroupKind, crds.ErrNotServed)
	}
	return kind.WithVersion(v[kind.GroupKind]), nil
}

func newList[T any](served versions, kind api.Kind) (*kube.List[T], error) {
	item, err := served.of(kind)
	list := new(kube.List[T])
	list.SetGroupVersionKind(item.GroupVersion().WithKind(item.Kind + "List"))
	return list, err
}

// reader is the rules.Reader of one reconcile. What it returns shares memory with the cache.
type reader struct {
	*Reconciler
	ctx context.Context
	// fresh has single objects read from the API server. Lists always come from the cache.
	fresh bool
	// named collects the ConfigMaps that were read through a kube.Named.
	named *[]client.ObjectKey
}

func (r *Reconciler) cached(ctx context.Context) reader {
	return reader{Reconciler: r, ctx: ctx, named: new([]client.ObjectKey)}
}

func (r *Reconciler) live(ctx context.Context) reader {
	return reader{Reconciler: r, ctx: ctx, fresh: true}
}

func (r reader) ClusterDeployment(key client.ObjectKey) (*api.ClusterDeployment, error) {
	return get[api.ClusterDeployment](r, api.ClusterDeployments, key)
}

func (r reader) ControlPlane(key client.ObjectKey) (*api.OpenshiftAssistedControlPlane, error) {
	return get[api.OpenshiftAssistedControlPlane](r, api.ControlPlanes, key)
}

func (r reader) Cluster(key client.ObjectKey) (*api.Cluster, error) {
	return get[api.Cluster](r, api.Clusters, key)
}

func (r reader) AgentClusterInstall(key client.ObjectKey) (*api.AgentClusterInstall, error) {
	return get[api.AgentClusterInstall](r, api.AgentClusterInstalls, key)
}

func (r reader) ClusterImageSet(name string) (*api.ClusterImageSet, error) {
	return get[api.ClusterImageSet](r, api.ClusterImageSets, client.ObjectKey{Name: name})
}

func (r reader) MachineDeployments(cluster client.ObjectKey) ([]*api.MachineDeployment, error) {
	return list[api.MachineDeployment](r, api.MachineDeployments, byCluster, cluster)
}

// ConfigTemplate always reads the cache. A hub need not serve the kind.
func (r reader) ConfigTemplate(key client.ObjectKey) (*api.OpenshiftAssistedConfigTemplate, error) {
	template, err := get[api.OpenshiftAssistedConfigTemplate](r.cached(r.ctx), api.ConfigTemplates, key)
	if errors.Is(err, crds.ErrNotServed) {
		return nil, nil
	}
	return template, err
}

func (r reader) ImageSetUsers(name string) ([]client.ObjectKey, error) {
	return r.installKeys(byImageSet, client.ObjectKey{Name: name})
}

func (r reader) LegacyManifestUsers(namespace string) ([]client.ObjectKey, error) {
	return r.installKeys(byManifests, client.ObjectKey{Namespace: namespace, Name: rules.LegacyManifests})
}

func (r reader) installKeys(index string, value client.ObjectKey) (keys []client.ObjectKey, err error) {
	installs, err := list[api.AgentClusterInstall](r, api.AgentClusterInstalls, index, value)
	for _, install := range installs {
		keys = append(keys, api.KeyOf(install))
	}
	return keys, err
}

func (r reader) OwnManifests(key client.ObjectKey) (*corev1.ConfigMap, error) {
	own, err := get[corev1.ConfigMap](r.cached(r.ctx), api.ConfigMaps, key)
	if own != nil && r.fresh {
		return readManifests(r.ctx, r.apiReader, key)
	}
	return own, err
}

func (r reader) Manifests(key client.ObjectKey) (*corev1.ConfigMap, error) {
	if own, err := r.OwnManifests(key); own != nil || err != nil {
		return own, err
	}
	named, err := r.syncedConfigMaps()
	if err != nil {
		return nil, err
	}
	return getNamed(r, &named.manifests, key)
}

func (r reader) Mirrors(key client.ObjectKey) (*api.Mirrors, error) {
	named, err := r.syncedConfigMaps()
	if err != nil {
		return nil, err
	}
	return getNamed(r, &named.mirrors, key)
}

func get[T any, P kube.Pointer[T]](r reader, kind api.Kind, key client.ObjectKey) (*T, error) {
	served, err := r.versions.of(kind)
	if err != nil {
		return nil, err
	}
	source, object := client.Reader(r.client), P(new(T))
	if r.fresh {
		source = r.apiReader
	}
	object.GetObjectKind().SetGroupVersionKind(served)
	if err := source.Get(r.ctx, key, object, client.UnsafeDisableDeepCopy); err != nil {
		return nil, about(kind, kube.IgnoreGone(err))
	}
	if whole, is := any(object).(api.Object); is && r.fresh {
		whole.Trim()
	}
	return object, nil
}

func list[T any](r reader, kind api.Kind, index string, value client.ObjectKey) (items []*T, err error) {
	found, err := newList[T](r.versions, kind)
	if err != nil {
		return nil, err
	}
	err = r.client.List(r.ctx, found, client.InNamespace(value.Namespace), client.MatchingFields{index: value.Name}, client.UnsafeDisableDeepCopy)
	for i := range found.Items {
		items = append(items, &found.Items[i])
	}
	return items, about(kind, err)
}

func about(kind api.Kind, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", kind.Kind, err)
}
