package controller

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/pkg/kube"
	"fleetops.dev/pkg/operator"
)

// namedConfigMaps reads the ConfigMaps that lack our label, and so cannot be picked by a selector.
type namedConfigMaps struct {
	metadata  *operator.OptionalCache
	mirrors   kube.Named[api.Mirrors]
	manifests kube.Named[corev1.ConfigMap]
}

func newNamedConfigMaps(metadata *operator.OptionalCache, apiReader client.Reader) *namedConfigMaps {
	kind := api.ConfigMaps.Newest()
	return &namedConfigMaps{
		metadata: metadata,
		mirrors: kube.Named[api.Mirrors]{Kind: kind, Metadata: metadata, Read: func(ctx context.Context, key client.ObjectKey) (*api.Mirrors, error) {
			configMap, err := kube.Get[corev1.ConfigMap](ctx, apiReader, key)
			return api.MirrorsOf(configMap), about(api.ConfigMaps, err)
		}},
		manifests: kube.Named[corev1.ConfigMap]{Kind: kind, Metadata: metadata, Read: func(ctx context.Context, key client.ObjectKey) (*corev1.ConfigMap, error) {
			return readManifests(ctx, apiReader, key)
		}},
	}
}

func readManifests(ctx context.Context, apiReader client.Reader, key client.ObjectKey) (*corev1.ConfigMap, error) {
	configMap, err := kube.Get[corev1.ConfigMap](ctx, apiReader, key)
	if configMap != nil {
		api.TrimManifests(configMap)
	}
	return configMap, about(api.ConfigMaps, err)
}

// syncedConfigMaps starts the watch if need be. It fails with operator.ErrSyncing until that has listed them.
func (r *Reconciler) syncedConfigMaps() (*namedConfigMaps, error) {
	named, err := r.namedConfigMaps()
	if err != nil {
		return nil, err
	}
	return named, about(api.ConfigMaps, named.metadata.Err())
}

func getNamed[T any](r reader, named *kube.Named[T], key client.ObjectKey) (*T, error) {
	if r.fresh {
		return named.Read(r.ctx, key)
	}
	*r.named = append(*r.named, key)
	return named.Get(r.ctx, key)
}

// forgetConfigMaps drops what was read of ConfigMaps that a ClusterDeployment no longer needs.
func (r *Reconciler) forgetConfigMaps(keys []client.ObjectKey) {
	for _, key := range keys {
		named, _ := r.namedConfigMaps() // It has succeeded, or the key would not have been read.
		named.mirrors.Forget(key)
		named.manifests.Forget(key)
	}
}
