package controller

import (
	"context"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/fields"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/operators/hcp-healthcheck/internal/rules"
	"fleetops.dev/pkg/background"
	"fleetops.dev/pkg/kube"
	"fleetops.dev/pkg/operator"
)

// Control planes are indexed by what they depend on in their namespace.
const (
	dependsOn   = "dependsOn"
	service     = "Service"
	vpcEndpoint = "VpcEndpoint"
)

// Setup adds the caches and the controller, if the cluster serves HostedControlPlanes.
func (o *Options) Setup(ctx context.Context, mgr *operator.Manager) error {
	r := &Reconciler{
		policy: o.policy, suffix: o.suffix, dryRun: mgr.DryRun, apiReader: mgr.GetAPIReader(), events: mgr.Events, metrics: newMetrics(mgr),
		leaseless: !mgr.UsesLease(), livez: o.prober, prober: background.NewProber[rules.Outcome](),
	}
	served, err := mgr.Serves(api.HostedControlPlaneKind)
	if !served {
		return err
	}
	if err := r.lookUpOtherOperators(ctx, mgr.Catalog); err != nil {
		return err
	}
	if err := r.setUpCaches(ctx, mgr); err != nil {
		return err
	}
	return r.SetupWithManager(mgr)
}

func (r *Reconciler) setUpCaches(ctx context.Context, mgr *operator.Manager) (err error) {
	kinds := map[client.Object]cache.ByObject{
		&api.HostedControlPlane{}: {Label: mgr.Shard.Labels, Transform: kube.Transform((*api.HostedControlPlane).Trim)},
		&corev1.ConfigMap{}:       {Label: api.Labelled, Transform: kube.Transform(api.TrimVerdict)},
		&corev1.Service{}:         {Field: named(api.ServiceName), Transform: kube.Transform(api.TrimService)},
	}
	if r.vpcKinds.templates {
		// A template in any namespace makes endpoints in all of them.
		kinds[&api.VpcEndpointTemplate{}] = cache.ByObject{
			Namespaces: operator.InNamespaces(), Field: named(r.policy.VpcEndpointName), Transform: kube.Transform((*api.VpcEndpointTemplate).Trim),
		}
	}
	if r.vpcKinds.endpoints {
		kinds[&api.VpcEndpoint{}] = cache.ByObject{Field: named(r.policy.VpcEndpointName), Transform: kube.Transform((*api.VpcEndpoint).Trim)}
	}
	if err := mgr.UseCache(kinds); err != nil {
		return err
	}
	r.client = mgr.GetClient()

	// A new authority enqueues nothing: the next probe is the first to need it.
	r.rootCAs, err = mgr.NewCache(map[client.Object]cache.ByObject{
		&corev1.ConfigMap{}: {Field: named(api.RootCAName), Transform: kube.Transform(api.TrimRootCA)},
	})
	if err != nil {
		return err
	}
	return mgr.GetFieldIndexer().IndexField(ctx, &api.HostedControlPlane{}, dependsOn, r.dependencies)
}

// SetupWithManager adds the controller.
func (r *Reconciler) SetupWithManager(mgr *operator.Manager) error {
	everything := mgr.NewEnqueuer(func(ctx context.Context) []reconcile.Request { return r.controlPlanes(ctx) })
	watches := mgr.NewController(api.Operator).
		For(&api.HostedControlPlane{}).
		Watches(&corev1.ConfigMap{}, handler.EnqueueRequestsFromMapFunc(r.controlPlaneOfVerdict)).
		Watches(&corev1.Service{}, r.enqueueDependentsOf(service)).
		WatchesRawSource(r.prober).
		WatchesRawSource(everything)
	if r.vpcKinds.templates {
		watches = watches.Watches(&api.VpcEndpointTemplate{}, handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, _ client.Object) []reconcile.Request {
			return r.controlPlanes(ctx, client.MatchingFields{dependsOn: vpcEndpoint})
		}))
	}
	if r.vpcKinds.endpoints {
		watches = watches.Watches(&api.VpcEndpoint{}, r.enqueueDependentsOf(vpcEndpoint))
	}
	built, err := watches.Build(operator.Requeuing(r))
	r.watchAllConfigMaps = sync.OnceValues(func() (*allConfigMaps, error) { return r.watchConfigMapMetadata(mgr, built, everything) })
	return err
}

// watchConfigMapMetadata notices when a trust bundle changes, or a ConfigMap that is in a verdict's way goes. Neither has our label.
func (r *Reconciler) watchConfigMapMetadata(mgr *operator.Manager, built controller.Controller, everything *operator.Enqueuer) (*allConfigMaps, error) {
	// One that went before the list causes no event, so the end of the list enqueues every control plane.
	kind := corev1.SchemeGroupVersion.WithKind("ConfigMap")
	metadata, err := mgr.NewOptionalCache(kube.Metadata(kind), cache.Options{DefaultTransform: kube.KeepIdentity}, nil, everything.Enqueue)
	if err != nil {
		return nil, err
	}
	verdicts := &source.Informer{Informer: metadata.Informer, Handler: handler.EnqueueRequestsFromMapFunc(r.controlPlaneOfVerdict)}
	bundles := &kube.Named[trustBundle]{Kind: kind, Metadata: metadata, Read: r.readBundle}
	return &allConfigMaps{metadata: metadata, bundles: bundles}, built.Watch(verdicts)
}

func (r *Reconciler) controlPlaneOfVerdict(_ context.Context, configMap client.Object) []reconcile.Request {
	if plane, found := r.suffix.ControlPlaneOf(client.ObjectKeyFromObject(configMap)); found {
		return []reconcile.Request{{NamespacedName: plane}}
	}
	return nil
}

func (r *Reconciler) dependencies(object client.Object) (kinds []string) {
	plane := object.(*api.HostedControlPlane)
	if rules.WhyService(plane) != "" {
		kinds = append(kinds, service)
	}
	if r.policy.NeedsVPC(plane) {
		kinds = append(kinds, vpcEndpoint)
	}
	return kinds
}

func (r *Reconciler) enqueueDependentsOf(kind string) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, object client.Object) []reconcile.Request {
		return r.controlPlanes(ctx, client.InNamespace(object.GetNamespace()), client.MatchingFields{dependsOn: kind})
	})
}

func (r *Reconciler) controlPlanes(ctx context.Context, options ...client.ListOption) []reconcile.Request {
	return operator.Requests(ctx, r.client, &kube.List[api.HostedControlPlane]{}, options...)
}

func named(name string) fields.Selector { return fields.OneTermEqualSelector("metadata.name", name) }
