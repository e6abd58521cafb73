package controller

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/operators/vmc-status/internal/rules"
	"fleetops.dev/pkg/kube"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/report"
)

// DiscoveryReconciler creates, labels and deletes VMCs. A key stands for both the Cluster and
// the VMC of that name. What the caches suggest is checked live before it is done.
type DiscoveryReconciler struct {
	*caches
	apiReader  client.Reader
	events     *operator.Events
	everything *operator.Enqueuer
	rules      rules.Discovery
}

// SetupWithManager adds the controller.
func (r *DiscoveryReconciler) SetupWithManager(mgr *operator.Manager) error {
	aroundVMC := func(_ context.Context, vmc client.Object) (requests []reconcile.Request) {
		for _, key := range append(clustersOf(vmc.(*api.VMC)), client.ObjectKeyFromObject(vmc)) {
			requests = append(requests, reconcile.Request{NamespacedName: key})
		}
		return requests
	}
	refChanged := predicate.Funcs{UpdateFunc: func(update event.UpdateEvent) bool {
		return !reflect.DeepEqual(update.ObjectOld.(*api.VMC).Ref(), update.ObjectNew.(*api.VMC).Ref())
	}}
	return mgr.NewController("discovery").
		Watches(&api.VMC{}, handler.EnqueueRequestsFromMapFunc(aroundVMC), builder.WithPredicates(predicate.Or[client.Object](metadataChanged, refChanged))).
		WatchesRawSource(r.clusters.changes(r.vmcsOfCluster, metadataChanged)).
		WatchesRawSource(r.everything).
		Complete(operator.Requeuing(r))
}

// metadataChanged drops the updates that changed only a status.
var metadataChanged = predicate.Funcs{UpdateFunc: func(update event.UpdateEvent) bool {
	metadata := func(object client.Object) metav1.ObjectMeta {
		copied := *object.(metav1.ObjectMetaAccessor).GetObjectMeta().(*metav1.ObjectMeta)
		copied.ResourceVersion = ""
		return copied
	}
	return !reflect.DeepEqual(metadata(update.ObjectOld), metadata(update.ObjectNew))
}}

func (r *DiscoveryReconciler) allKeys(ctx context.Context) []reconcile.Request {
	return append(r.clusterKeys(ctx), r.allVMCs(ctx)...)
}

// Reconcile implements reconcile.Reconciler.
func (r *DiscoveryReconciler) Reconcile(ctx context.Context, request reconcile.Request) (result reconcile.Result, err error) {
	// The end of the first list enqueues everything.
	if listed := r.clusters.Err() == nil; listed {
		err = errors.Join(r.deleteOutlived(ctx, request.NamespacedName), r.syncVMC(ctx, request.NamespacedName))
	}
	return result, err
}

func (r *DiscoveryReconciler) deleteOutlived(ctx context.Context, key client.ObjectKey) error {
	vmc, err := getShared[api.VMC](ctx, r.client, key)
	if err != nil {
		return err
	}
	cached := func(key client.ObjectKey) (*metav1.PartialObjectMetadata, error) { return r.cachedCluster(ctx, key) }
	if outlived, err := r.rules.Outlived(vmc, cached); !outlived {
		return err
	}

	if vmc, err = kube.Get[api.VMC](ctx, r.apiReader, key); err != nil {
		return err
	}
	live := func(key client.ObjectKey) (*metav1.PartialObjectMetadata, error) { return r.liveCluster(ctx, key) }
	if outlived, err := r.rules.Outlived(vmc, live); !outlived {
		return err
	}
	return kube.Delete(ctx, r.client, vmc)
}

func (r *DiscoveryReconciler) syncVMC(ctx context.Context, key client.ObjectKey) error {
	cluster, err := r.cachedCluster(ctx, key)
	if cluster == nil {
		r.events.Forget(api.ClusterKind.Kind, key)
		return err
	}
	need, err := r.need(ctx, cluster)
	if need == rules.NeedsVMC {
		// The VMC may have gone because the Cluster did, before the cache heard of it.
		if cluster, err = r.liveCluster(ctx, key); cluster == nil {
			return err
		}
		need, err = r.need(ctx, cluster)
	}
	if err != nil {
		return err
	}

	var problems []report.Problem
	switch need {
	case rules.NeedsVMC:
		err = r.client.Create(ctx, r.rules.NewVMC(cluster))
		if isRefusal(err) {
			problems = append(problems, report.Problem{Reason: "CreateRefused", Message: "No VMC was made for this Cluster: " + err.Error()})
		}
	case rules.NeedsName:
		problems = append(problems, report.Problem{
			Reason:  "NameTaken",
			Message: fmt.Sprintf("No VMC was made for this Cluster, because VMC %s is not about it. Delete that VMC, or point its status.clusterRef here.", key),
		})
	case rules.NeedsNothing:
		err = r.follow(ctx, cluster)
	}
	r.events.Standing(cluster, problems...)
	return err
}

// follow keeps the labels and the owner of the VMC that has the Cluster's name.
func (r *DiscoveryReconciler) follow(ctx context.Context, cluster *metav1.PartialObjectMetadata) error {
	vmc, err := getShared[api.VMC](ctx, r.client, client.ObjectKeyFromObject(cluster))
	if vmc == nil {
		return err
	}
	_, err = patchMetadata(ctx, r.client, api.VMCKind, vmc.ObjectMeta, r.rules.Follow(vmc, cluster))
	return kube.IgnoreGone(err)
}

func (r *DiscoveryReconciler) need(ctx context.Context, cluster *metav1.PartialObjectMetadata) (rules.Need, error) {
	key := client.ObjectKeyFromObject(cluster)
	namesake, err := getShared[api.VMC](ctx, r.client, key)
	if err != nil {
		return rules.NeedsNothing, err
	}
	var related kube.List[api.VMC]
	if err := r.client.List(ctx, &related, client.MatchingFields{byCluster: key.String()}, client.UnsafeDisableDeepCopy); err != nil {
		return rules.NeedsNothing, err
	}
	others := make([]*api.VMC, len(related.Items))
	for i := range related.Items {
		others[i] = &related.Items[i]
	}
	return r.rules.Need(cluster, namesake, others), nil
}

func (r *DiscoveryReconciler) cachedCluster(ctx context.Context, key client.ObjectKey) (*metav1.PartialObjectMetadata, error) {
	cluster, err := r.clusters.get(ctx, key)
	if cluster == nil {
		return nil, err
	}
	return metadataOf(r.clusters.kind, cluster.ObjectMeta), nil
}

func (r *DiscoveryReconciler) liveCluster(ctx context.Context, key client.ObjectKey) (*metav1.PartialObjectMetadata, error) {
	cluster := kube.Metadata(r.clusters.kind)
	if err := r.apiReader.Get(ctx, key, cluster); err != nil {
		return nil, kube.IgnoreGone(err)
	}
	return cluster, nil
}
