package controller

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/operators/vmc-status/internal/probe"
	"fleetops.dev/operators/vmc-status/internal/rules"
	"fleetops.dev/pkg/kube"
)

type requestQueue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// newProber reads one Secret for each probe and watches none, so the right to get them is enough.
func newProber(apiReader client.Reader) *probe.Prober {
	read := func(ctx context.Context, cluster client.ObjectKey) rules.Read[[]byte] {
		key := api.KubeconfigOf(cluster)
		secret, err := kube.Get[corev1.Secret](ctx, apiReader, key)
		switch {
		case err != nil:
			return rules.Read[[]byte]{Outcome: rules.Failed, Failure: fmt.Sprintf("Secret %s: %s", key, describe(err))}
		case secret == nil:
			return rules.Read[[]byte]{Outcome: rules.NotFound}
		case len(secret.Data[api.KubeconfigKey]) == 0:
			return rules.Read[[]byte]{Outcome: rules.Failed, Failure: fmt.Sprintf("Secret %s has no key %q", key, api.KubeconfigKey)}
		}
		return rules.Read[[]byte]{Outcome: rules.Found, Value: secret.Data[api.KubeconfigKey]}
	}
	return probe.New(read, func(outcome rules.Outcome) { probesTotal.WithLabelValues(probeResults[outcome]).Inc() })
}

// startProber is a source. It enqueues a Cluster's VMCs when its probe has ended, and forgets a Cluster that is gone.
func (r *StatusReconciler) startProber(ctx context.Context, queue requestQueue) error {
	deletions := &source.Informer{Informer: r.clusters.Informer, Handler: handler.Funcs{
		DeleteFunc: func(_ context.Context, e event.DeleteEvent, _ requestQueue) {
			r.prober.Forget(client.ObjectKeyFromObject(e.Object))
		},
	}}
	if err := deletions.Start(ctx, queue); err != nil {
		return err
	}
	return r.prober.Start(ctx, mappedQueue{queue, func(cluster client.ObjectKey) []reconcile.Request { return r.vmcsOf(ctx, cluster) }})
}

// mappedQueue takes the key of a Cluster, and enqueues its VMCs.
type mappedQueue struct {
	requestQueue
	vmcsOf func(client.ObjectKey) []reconcile.Request
}

func (q mappedQueue) Add(cluster reconcile.Request) {
	for _, vmc := range q.vmcsOf(cluster.NamespacedName) {
		q.requestQueue.Add(vmc)
	}
}
