package controller

import (
	"context"
	"reflect"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/operators/oacp-deployment/internal/rules"
	"fleetops.dev/pkg/kube"
	"fleetops.dev/pkg/operator"
)

type watch struct {
	handler    handler.EventHandler
	predicates builder.Predicates
}

// mapFunc returns the ClusterDeployments that an object bears on. One that does
// not exist costs two cache look-ups, and is how its ClusterImageSets get deleted.
type mapFunc[T client.Object] = func(context.Context, T) []reconcile.Request

func enqueue[T client.Object](affected mapFunc[T]) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, object client.Object) []reconcile.Request {
		return affected(ctx, object.(T))
	})
}

func onEveryEvent[T client.Object](affected mapFunc[T]) watch {
	return watch{handler: enqueue(affected)}
}

// onRelevantChange ignores an update that changes nothing of the trimmed object, such as its status.
func onRelevantChange[T any, P kube.Pointer[T]](affected mapFunc[P]) watch {
	return watch{enqueue(affected), builder.WithPredicates(predicate.Funcs{UpdateFunc: func(update event.UpdateEvent) bool {
		before := P(new(*update.ObjectOld.(P)))
		before.SetResourceVersion(update.ObjectNew.GetResourceVersion())
		return !reflect.DeepEqual(before, update.ObjectNew)
	}})}
}

// installWatches tells the rare changes that affect other clusters from the frequent ones.
func (r *Reconciler) installWatches() []watch {
	imageSetOf := func(object client.Object) string { return object.(*api.AgentClusterInstall).Spec.ImageSetRef.Name }
	listsLegacy := func(object client.Object) bool { return object.(*api.AgentClusterInstall).Lists(rules.LegacyManifests) }
	freesImageSet := predicate.Funcs{
		CreateFunc: func(event.CreateEvent) bool { return false },
		UpdateFunc: func(e event.UpdateEvent) bool { return imageSetOf(e.ObjectOld) != imageSetOf(e.ObjectNew) },
	}
	changesLegacyUse := predicate.Funcs{
		CreateFunc: func(e event.CreateEvent) bool { return !e.IsInInitialList && listsLegacy(e.Object) },
		UpdateFunc: func(e event.UpdateEvent) bool { return listsLegacy(e.ObjectOld) != listsLegacy(e.ObjectNew) },
		DeleteFunc: func(e event.DeleteEvent) bool { return listsLegacy(e.Object) },
	}
	return []watch{
		onEveryEvent(r.forInstall),
		{enqueue(func(ctx context.Context, install client.Object) []reconcile.Request {
			return r.claimantsOf(ctx, imageSetOf(install))
		}), builder.WithPredicates(freesImageSet)},
		{enqueue(r.forLegacyManifests), builder.WithPredicates(changesLegacyUse)},
	}
}

func (r *Reconciler) forControlPlane(ctx context.Context, controlPlane *api.OpenshiftAssistedControlPlane) []reconcile.Request {
	return r.referrers(ctx, byControlPlane, requestFor(controlPlane, controlPlane.Name))
}

func (r *Reconciler) forCluster(ctx context.Context, cluster *api.Cluster) []reconcile.Request {
	return r.forClusterNamed(ctx, cluster, cluster.Name)
}

func (r *Reconciler) forMachineDeployment(ctx context.Context, pool *api.MachineDeployment) []reconcile.Request {
	return r.forClusterNamed(ctx, pool, pool.Spec.ClusterName)
}

func (r *Reconciler) forConfigTemplate(ctx context.Context, template *api.OpenshiftAssistedConfigTemplate) (requests []reconcile.Request) {
	pools, _ := list[api.MachineDeployment](r.cached(ctx), api.MachineDeployments, byTemplate, api.KeyOf(template)) // A kind that is not served has no objects.
	for _, pool := range pools {
		requests = append(requests, r.forMachineDeployment(ctx, pool)...)
	}
	return requests
}

func (r *Reconciler) forClusterNamed(ctx context.Context, beside client.Object, name string) []reconcile.Request {
	controlPlanes := find[api.OpenshiftAssistedControlPlane](ctx, r, api.ControlPlanes, byCluster, api.Beside(beside, name))
	return r.referrers(ctx, byControlPlane, append(controlPlanes, requestFor(beside, name))...)
}

func (r *Reconciler) forInstall(ctx context.Context, install *api.AgentClusterInstall) []reconcile.Request {
	imageSet, _ := r.cached(ctx).ClusterImageSet(install.Spec.ImageSetRef.Name) // A kind that is not served has no objects.
	return append(r.referrers(ctx, byInstall, requestFor(install, install.Name)), ownerOf(imageSet)...)
}

func (r *Reconciler) forImageSet(ctx context.Context, imageSet *api.ClusterImageSet) []reconcile.Request {
	users := find[api.AgentClusterInstall](ctx, r, api.AgentClusterInstalls, byImageSet, api.KeyOf(imageSet))
	return append(append(r.referrers(ctx, byInstall, users...), ownerOf(imageSet)...), r.claimantsOf(ctx, imageSet.Name)...)
}

func (r *Reconciler) forOwnConfigMap(_ context.Context, configMap *corev1.ConfigMap) (requests []reconcile.Request) {
	for _, owner := range configMap.OwnerReferences {
		if api.ClusterDeployments.Matches(owner) {
			requests = append(requests, requestFor(configMap, owner.Name))
		}
	}
	// A restore may have dropped the owner.
	if name, isManifests := strings.CutSuffix(configMap.Name, rules.ManifestsSuffix); isManifests {
		requests = append(requests, requestFor(configMap, name))
	}
	return requests
}

func (r *Reconciler) forNamedConfigMap(ctx context.Context, configMap *metav1.PartialObjectMetadata) []reconcile.Request {
	controlPlanes := find[api.OpenshiftAssistedControlPlane](ctx, r, api.ControlPlanes, byRegistry, api.KeyOf(configMap))
	requests := r.referrers(ctx, byControlPlane, controlPlanes...)
	if name, isManifests := strings.CutSuffix(configMap.Name, rules.ManifestsSuffix); isManifests {
		requests = append(requests, requestFor(configMap, name))
	}
	if configMap.Name == rules.LegacyManifests {
		requests = append(requests, r.forLegacyManifests(ctx, client.Object(configMap))...)
	}
	return requests
}

func (r *Reconciler) forLegacyManifests(ctx context.Context, beside client.Object) []reconcile.Request {
	key := api.Beside(beside, rules.LegacyManifests)
	requests := r.referrers(ctx, byInstall, find[api.AgentClusterInstall](ctx, r, api.AgentClusterInstalls, byManifests, key)...)
	if own, _ := r.cached(ctx).OwnManifests(key); own != nil { // It fails only outside the shard's namespaces.
		requests = append(requests, r.forOwnConfigMap(ctx, own)...)
	}
	return requests
}

// claimantsOf returns the ClusterDeployments that could take or adopt a ClusterImageSet of that name.
func (r *Reconciler) claimantsOf(ctx context.Context, imageSet string) []reconcile.Request {
	requests := find[api.ClusterDeployment](ctx, r, api.ClusterDeployments, byName, client.ObjectKey{Name: imageSet})
	if deployment, qualified := rules.Unqualify(imageSet); qualified {
		requests = append(requests, reconcile.Request{NamespacedName: deployment})
	}
	return requests
}

// referrers returns the ClusterDeployments that may name the targets, by an index made with indexUnlessSameName.
func (r *Reconciler) referrers(ctx context.Context, index string, targets ...reconcile.Request) (requests []reconcile.Request) {
	for _, target := range targets {
		if target.Name != "" && r.shard.HasNamespace(target.Namespace) {
			requests = append(append(requests, target), find[api.ClusterDeployment](ctx, r, api.ClusterDeployments, index, target.NamespacedName)...)
		}
	}
	return requests
}

// find returns the cached objects in value's namespace, or in all, that are indexed under value's name.
func find[T any](ctx context.Context, r *Reconciler, kind api.Kind, index string, value client.ObjectKey) []reconcile.Request {
	list, err := newList[T](r.versions, kind)
	if err != nil {
		return nil // The kind is not served.
	}
	return operator.Requests(ctx, r.client, list, client.InNamespace(value.Namespace), client.MatchingFields{index: value.Name})
}

func requestFor(beside client.Object, name string) reconcile.Request {
	return reconcile.Request{NamespacedName: api.Beside(beside, name)}
}

// everything includes the ClusterDeployments that are gone and have left a ClusterImageSet.
func (r *Reconciler) everything(ctx context.Context) []reconcile.Request {
	requests := operator.Requests(ctx, r.client, &kube.List[api.ClusterDeployment]{})
	var imageSets kube.List[api.ClusterImageSet]
	_ = r.client.List(ctx, &imageSets, client.UnsafeDisableDeepCopy) // If the kind is not served, there are none.
	for i := range imageSets.Items {
		requests = append(requests, ownerOf(&imageSets.Items[i])...)
	}
	return requests
}

func ownerOf(imageSet *api.ClusterImageSet) []reconcile.Request {
	if imageSet != nil {
		if owner, valid := imageSet.Owner(); valid {
			return []reconcile.Request{{NamespacedName: owner}}
		}
	}
	return nil
}
