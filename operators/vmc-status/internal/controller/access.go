package controller

import (
	"context"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	inventoryv1 "sigs.k8s.io/cluster-inventory-api/apis/v1alpha2"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/operators/vmc-status/internal/probe"
	"fleetops.dev/pkg/kube"
	"fleetops.dev/pkg/operator"
)

// kubeconfigs watches the metadata of Cluster API's Secrets, and reads a kubeconfig once for each change of it.
type kubeconfigs struct {
	secrets *operator.OptionalCache
	read    kube.Named[access]
}

// access is all that is kept of a kubeconfig. It is empty if there is none.
type access struct {
	provider *inventoryv1.AccessProvider
	// refusal says why there is no provider.
	refusal string
}

func watchKubeconfigs(mgr *operator.Manager, listed func()) (*kubeconfigs, error) {
	kind := corev1.SchemeGroupVersion.WithKind("Secret")
	ofClusters, err := labels.Parse(clusterv1.ClusterNameLabel)
	if err != nil {
		return nil, err
	}
	secrets, err := mgr.NewOptionalCache(kube.Metadata(kind), cache.Options{DefaultLabelSelector: ofClusters, DefaultTransform: kube.KeepIdentity}, nil, listed)
	read := func(ctx context.Context, key client.ObjectKey) (*access, error) {
		secret, err := kube.Get[corev1.Secret](ctx, mgr.GetAPIReader(), key)
		if secret == nil {
			return nil, err
		}
		cluster, _ := clusterOfKubeconfig(key)
		provider, err := probe.Access(cluster, secret.Data[api.KubeconfigKey])
		if err != nil {
			return &access{refusal: err.Error()}, nil //nolint:nilerr // A refusal lasts until the Secret changes.
		}
		return &access{provider: provider}, nil
	}
	return &kubeconfigs{secrets: secrets, read: kube.Named[access]{Kind: kind, Metadata: secrets, Read: read}}, err
}

func clusterOfKubeconfig(secret client.ObjectKey) (cluster client.ObjectKey, is bool) {
	secret.Name, is = strings.CutSuffix(secret.Name, api.KubeconfigSuffix)
	return secret, is
}

func (k *kubeconfigs) changes(vmcsOf func(context.Context, client.ObjectKey) []reconcile.Request) source.Source {
	affected := func(ctx context.Context, secret client.Object) []reconcile.Request {
		cluster, is := clusterOfKubeconfig(client.ObjectKeyFromObject(secret))
		if !is {
			return nil
		}
		// If the Secret has outlived its VMC, nothing else would.
		k.read.Forget(client.ObjectKeyFromObject(secret))
		return vmcsOf(ctx, cluster)
	}
	return &source.Informer{Informer: k.secrets.Informer, Handler: handler.EnqueueRequestsFromMapFunc(affected), Predicates: []predicate.Predicate{afterFirstList}}
}

// accessFor returns nil if that is not known now, so that what is published stays.
func (k *kubeconfigs) accessFor(ctx context.Context, vmc *api.VMC) (*access, error) {
	cluster, named := vmc.Cluster()
	switch {
	case k == nil || !named:
		return new(access), nil
	case cluster.Namespace != vmc.Namespace:
		// Otherwise whoever can write one VMC could point a consumer at any cluster's credentials.
		return &access{refusal: "its Cluster is in another namespace"}, nil
	case k.secrets.Err() != nil:
		return nil, nil
	}
	found, err := k.read.Get(ctx, api.KubeconfigOf(cluster))
	if found == nil && err == nil {
		return new(access), nil
	}
	return found, err
}
