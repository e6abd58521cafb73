package controller

import (
	"context"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/operators/oacp-deployment/internal/registry"
	"fleetops.dev/operators/oacp-deployment/internal/rules"
	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/background"
	"fleetops.dev/pkg/kube"
	"fleetops.dev/pkg/operator"
)

// Setup adds the caches and the controller, if the cluster serves ClusterDeployments.
func Setup(ctx context.Context, mgr *operator.Manager, options rules.Options) error {
	r := &Reconciler{
		options: options, shard: mgr.Shard, dryRun: mgr.DryRun, apiReader: mgr.GetAPIReader(),
		events: mgr.Events, metrics: newMetrics(mgr), versions: versions{},
		prober: background.NewProber[lookup](), resolver: registry.NewResolver(registryTimeout),
	}
	inputs, cached := r.inputs(), map[client.Object]cache.ByObject{}
	var served []input
	for _, input := range inputs {
		version, err := mgr.ServedVersion(input.kind.GroupKind, input.kind.Versions...)
		if err != nil {
			return err
		}
		if version != "" {
			r.versions[input.kind.GroupKind] = version
			input.object.GetObjectKind().SetGroupVersionKind(input.kind.WithVersion(version))
			served, cached[input.object] = append(served, input), input.cache
		}
	}
	if r.versions[api.ClusterDeployments.GroupKind] == "" {
		return nil
	}
	if err := mgr.UseCache(cached); err != nil {
		return err
	}
	r.client = mgr.GetClient()

	watches := mgr.NewController("clusterdeployment").For(&api.ClusterDeployment{}).WatchesRawSource(mgr.NewEnqueuer(r.everything))
	if options.ResolveDigests {
		watches = watches.WatchesRawSource(r.prober)
	}
	for _, input := range served {
		for field, values := range input.indexes {
			if err := mgr.GetFieldIndexer().IndexField(ctx, input.object, field, values); err != nil {
				return err
			}
		}
		for _, watch := range input.watches {
			watches = watches.Watches(input.object, watch.handler, watch.predicates)
		}
	}
	built, err := watches.Build(operator.Requeuing(r))
	r.namedConfigMaps = sync.OnceValues(func() (*namedConfigMaps, error) { return r.watchConfigMapMetadata(mgr, built) })
	return err
}

// input is a kind that is cached from the start, if it is served.
type input struct {
	kind    api.Kind
	object  client.Object
	cache   cache.ByObject
	indexes map[string]client.IndexerFunc
	watches []watch
}

func (r *Reconciler) inputs() []input {
	trimmed := cache.ByObject{Transform: trim}
	return []input{{
		kind: api.ClusterDeployments, object: &api.ClusterDeployment{}, cache: cache.ByObject{Label: r.shard.Labels, Transform: trim},
		indexes: clusterDeploymentIndexes,
	}, {
		kind: api.ControlPlanes, object: &api.OpenshiftAssistedControlPlane{}, cache: trimmed,
		indexes: controlPlaneIndexes, watches: []watch{onRelevantChange(r.forControlPlane)},
	}, {
		kind: api.Clusters, object: &api.Cluster{}, cache: trimmed,
		watches: []watch{onRelevantChange(r.forCluster)},
	}, {
		kind: api.MachineDeployments, object: &api.MachineDeployment{}, cache: trimmed,
		indexes: machineDeploymentIndexes, watches: []watch{onRelevantChange(r.forMachineDeployment)},
	}, {
		kind: api.ConfigTemplates, object: &api.OpenshiftAssistedConfigTemplate{}, cache: trimmed,
		watches: []watch{onRelevantChange(r.forConfigTemplate)},
	}, {
		// ClusterImageSets are cluster-scoped, so every shard must know all of their users.
		kind: api.AgentClusterInstalls, object: &api.AgentClusterInstall{},
		cache:   cache.ByObject{Namespaces: operator.InNamespaces(), Transform: kube.Transform(r.trimInstall)},
		indexes: installIndexes, watches: r.installWatches(),
	}, {
		kind: api.ClusterImageSets, object: &api.ClusterImageSet{}, cache: trimmed,
		indexes: imageSetIndexes, watches: []watch{onEveryEvent(r.forImageSet)},
	}, {
		kind: api.ConfigMaps, object: &corev1.ConfigMap{},
		cache: cache.ByObject{
			Label: labels.SelectorFromSet(labels.Set{string(annotation.ManagedBy): api.Operator}), Transform: kube.Transform(api.TrimManifests),
		},
		watches: []watch{onEveryEvent(r.forOwnConfigMap)},
	}}
}

func trim(object any) (any, error) {
	if typed, is := object.(api.Object); is {
		typed.Trim()
	}
	return object, nil
}

func (r *Reconciler) trimInstall(install *api.AgentClusterInstall) {
	if r.shard.HasNamespace(install.Namespace) {
		install.Trim()
	} else {
		install.TrimToImageSet()
	}
}

// watchConfigMapMetadata is called when a ConfigMap without our label is first needed. A hub with no mirrors never pays for it.
func (r *Reconciler) watchConfigMapMetadata(mgr *operator.Manager, built controller.Controller) (*namedConfigMaps, error) {
	keepVersion := kube.Transform(func(object *metav1.PartialObjectMetadata) {
		*object = metav1.PartialObjectMetadata{
			ObjectMeta: metav1.ObjectMeta{Namespace: object.Namespace, Name: object.Name, ResourceVersion: object.ResourceVersion},
		}
	})
	metadata, err := mgr.NewOptionalCache(kube.Metadata(api.ConfigMaps.Newest()), cache.Options{DefaultTransform: keepVersion}, nil, func() {})
	if err != nil {
		return nil, err
	}
	changes := &source.Informer{Informer: metadata.Informer, Handler: enqueue(r.forNamedConfigMap)}
	return newNamedConfigMaps(metadata, r.apiReader), built.Watch(changes)
}
