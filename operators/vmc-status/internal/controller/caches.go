package controller

import (
	"context"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/fields"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/pkg/kube"
	"fleetops.dev/pkg/operator"
)

// VMCs and Clusters are indexed by the keys of the objects that they name. Most name one with
// their own key. That is left out of the index, to save memory, and is always enqueued.
const (
	byCluster      = "cluster"
	byClass        = "class"
	byControlPlane = "controlPlane"
)

// caches are what the controllers share. Cluster API's are optional, so that
// imported clusters are kept whatever becomes of it.
type caches struct {
	// client reads VMCs and their CRD from the manager's cache.
	client   client.Client
	clusters *optional[api.Cluster, *api.Cluster]
	classes  *optional[api.ClusterClass, *api.ClusterClass]
}

// watch fills the manager's cache with the VMCs' CRD and, if they are served, the VMCs.
func (c *caches) watch(ctx context.Context, mgr *operator.Manager, vmcsServed bool) error {
	kinds := map[client.Object]cache.ByObject{
		&apiextensionsv1.CustomResourceDefinition{}: {Field: fields.OneTermEqualSelector("metadata.name", api.CRDName)},
	}
	if vmcsServed {
		kinds[&api.VMC{}] = cache.ByObject{Label: mgr.Shard.Labels, Transform: kube.Transform((*api.VMC).Trim)}
	}
	err := mgr.UseCache(kinds)
	c.client = mgr.GetClient()
	if err != nil || !vmcsServed {
		return err
	}
	return mgr.GetFieldIndexer().IndexField(ctx, &api.VMC{}, byCluster, func(vmc client.Object) (values []string) {
		for _, key := range clustersOf(vmc.(*api.VMC)) {
			if key != client.ObjectKeyFromObject(vmc) {
				values = append(values, key.String())
			}
		}
		return values
	})
}

// watchClusterAPI calls listed when a first list ends or fails.
func (c *caches) watchClusterAPI(mgr *operator.Manager, listed func()) error {
	version, err := mgr.ServedVersion(api.ClusterKind, api.ClusterVersions...)
	if version == "" {
		return err
	}
	indexes := map[string]client.IndexerFunc{byClass: indexBy((*api.Cluster).Class), byControlPlane: indexBy((*api.Cluster).ControlPlane)}
	if c.clusters, err = watchOptional[api.Cluster](mgr, api.ClusterKind.WithVersion(version), nil, indexes, listed); err != nil {
		return err
	}
	if version, err = mgr.ServedVersion(api.ClusterClassKind, api.ClusterVersions...); version == "" {
		return err
	}
	c.classes, err = watchOptional[api.ClusterClass](mgr, api.ClusterClassKind.WithVersion(version), nil, nil, listed)
	return err
}

func indexBy(reference func(*api.Cluster) (client.ObjectKey, bool)) client.IndexerFunc {
	return func(cluster client.Object) []string {
		if key, named := reference(cluster.(*api.Cluster)); named && key != client.ObjectKeyFromObject(cluster) {
			return []string{key.String()}
		}
		return nil
	}
}

// clustersOf returns the Cluster that a VMC refers to, and the one it was made for.
func clustersOf(vmc *api.VMC) (clusters []client.ObjectKey) {
	if key, named := vmc.Cluster(); named {
		clusters = append(clusters, key)
	}
	if owner := vmc.DiscoveredFrom(); owner != nil {
		clusters = append(clusters, client.ObjectKey{Namespace: vmc.Namespace, Name: owner.Name})
	}
	return clusters
}

// crd returns the VMCs' definition, which is shared, or nil.
func (c *caches) crd(ctx context.Context) (*apiextensionsv1.CustomResourceDefinition, error) {
	return getShared[apiextensionsv1.CustomResourceDefinition](ctx, c.client, client.ObjectKey{Name: api.CRDName})
}

func (c *caches) allVMCs(ctx context.Context) []reconcile.Request {
	return operator.Requests(ctx, c.client, &kube.List[api.VMC]{})
}

// vmcsOf returns the VMCs that refer to a Cluster or were made for it, and the key of its namesake.
func (c *caches) vmcsOf(ctx context.Context, cluster client.ObjectKey) []reconcile.Request {
	others := operator.Requests(ctx, c.client, &kube.List[api.VMC]{}, client.MatchingFields{byCluster: cluster.String()})
	return append(others, reconcile.Request{NamespacedName: cluster})
}

func (c *caches) vmcsOfCluster(ctx context.Context, cluster client.Object) []reconcile.Request {
	return c.vmcsOf(ctx, client.ObjectKeyFromObject(cluster))
}

// vmcsThrough maps a class or a control plane to the VMCs of the Clusters that name it.
func (c *caches) vmcsThrough(index string) handler.MapFunc {
	return func(ctx context.Context, named client.Object) []reconcile.Request {
		key := client.ObjectKeyFromObject(named)
		vmcs := c.vmcsOf(ctx, key)
		for _, cluster := range c.clusterKeys(ctx, client.MatchingFields{index: key.String()}) {
			vmcs = append(vmcs, c.vmcsOf(ctx, cluster.NamespacedName)...)
		}
		return vmcs
	}
}

func (c *caches) clusterKeys(ctx context.Context, options ...client.ListOption) []reconcile.Request {
	if c.clusters == nil || c.clusters.Err() != nil {
		return nil
	}
	return operator.Requests(ctx, c.clusters, &kube.List[api.Cluster]{}, options...)
}
