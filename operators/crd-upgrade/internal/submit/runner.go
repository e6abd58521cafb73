// Package submit runs the engine against a cluster, for any kind of owner. It
// watches the allowed kinds, and creates, follows and deletes their resources.
//
// A kind of owner implements Subject, adds the Runner's sources to its
// controller with Watch, and calls Run from its Reconcile.
//
// A run normally reads only the cache. Before the first run after a Baseline, and
// for a group that instance-manager has submitted for or that is not Locked, the
// metadata of the submitted kind is listed in the target namespace, to be sure that
// the cache lacks nothing. Owners that are due together share that list.
package submit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/rules"
	"fleetops.dev/operators/crd-upgrade/internal/strategy"
	"fleetops.dev/pkg/crds"
	"fleetops.dev/pkg/kube"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/report"
)

// Subject is one owner, for the length of one reconcile.
type Subject interface {
	// Observe reads the owner from the cache, or live. One that is gone gives the zero View.
	Observe(ctx context.Context, live bool) (rules.View, error)
	// Save writes the record, or removes it for nil. It fails unless the owner is as it was last observed or saved.
	Save(ctx context.Context, record *api.Record, fault report.Problem) error
	// Authorize fails with an engine.InvalidError unless the owner may create the manifest.
	Authorize(ctx context.Context, manifest *strategy.Manifest) error
}

// Runner is shared by the controllers of one Manager.
type Runner struct {
	mgr    *operator.Manager
	limits strategy.Limits
	config engine.Config
	kinds  map[schema.GroupKind]*kind
	// namespaceCaches is empty if all namespaces are watched.
	namespaceCaches map[string]*operator.OptionalCache
	// enqueuers are told when a cache has synced or failed, or a namespace is being deleted.
	enqueuers []*operator.Enqueuer
	changed   chan struct{}
}

// NewRunner starts to watch the allowed kinds. The Manager must have its cache already.
func NewRunner(ctx context.Context, mgr *operator.Manager, limits strategy.Limits, config engine.Config) (*Runner, error) {
	config.DryRun = mgr.DryRun
	r := &Runner{
		mgr: mgr, limits: limits, config: config, changed: make(chan struct{}, 1),
		kinds: map[schema.GroupKind]*kind{}, namespaceCaches: map[string]*operator.OptionalCache{},
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(limits.Kinds))) {
		resource, err := mgr.Catalog.Resource(ctx, schema.ParseGroupResource(name))
		if errors.Is(err, crds.ErrNotServed) {
			continue
		} else if err != nil {
			return nil, err
		}
		if r.kinds[resource.GroupKind], err = watchKind(mgr, resource, r.namespaces(), r.cacheChanged); err != nil {
			return nil, err
		}
	}
	if err := r.watchNamespaces(); err != nil {
		return nil, err
	}
	return r, mgr.Add(operator.Everywhere(r.forwardCacheChanges))
}

// namespaces returns where resources are watched, which is everywhere if it is empty.
func (r *Runner) namespaces() []string {
	if len(r.mgr.Shard.Namespaces) == 0 {
		return nil
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.mgr.Shard.Namespaces, r.limits.Namespaces))))
}

func (r *Runner) cacheChanged() {
	select {
	case r.changed <- struct{}{}:
	default:
	}
}

// forwardCacheChanges starts after the set-up, when the list of enqueuers is complete.
func (r *Runner) forwardCacheChanges(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-r.changed:
			r.stopForbiddenNamespaceWatches()
			for _, enqueuer := range r.enqueuers {
				enqueuer.Enqueue()
			}
		}
	}
}

// Watch has a controller reconcile the owners of each resource that changes. When a
// cache has synced or failed, it reconciles all, since any of them may have waited for that.
func (r *Runner) Watch(watches *builder.Builder, ownersOf func(context.Context, Summary) []reconcile.Request, all func(context.Context) []reconcile.Request) {
	enqueue := handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, object client.Object) []reconcile.Request {
		return ownersOf(ctx, summaryOf(object))
	})
	for _, k := range r.kinds {
		for _, watched := range k.caches {
			watches.WatchesRawSource(&source.Informer{
				Informer: watched.Informer, Handler: enqueue, Predicates: []predicate.Predicate{predicate.Funcs{UpdateFunc: concernsOwners}},
			})
		}
	}
	enqueuer := r.mgr.NewEnqueuer(func(ctx context.Context) []reconcile.Request {
		requests := all(ctx)
		// An owner that is gone is known only by the resources that still have our finalizer.
		for _, k := range r.kinds {
			objects, _ := k.listCached(ctx) // It fails only when the Manager stops.
			for _, object := range objects {
				if summary := summaryOf(&object); summary.held() {
					requests = append(requests, ownersOf(ctx, summary)...)
				}
			}
		}
		return requests
	})
	r.enqueuers = append(r.enqueuers, enqueuer)
	watches.WatchesRawSource(enqueuer)
}

func concernsOwners(update event.UpdateEvent) bool {
	before, after := update.ObjectOld, update.ObjectNew
	if summaryText(before) != summaryText(after) || before.GetUID() != after.GetUID() {
		return true
	}
	summary := summaryOf(after)
	return summary.upstream() || !summary.judgedIn(after.GetObjectKind().GroupVersionKind().GroupVersion().String())
}

// Result is how Run has left an owner.
type Result struct {
	engine.Result
	// View is the owner as it was last observed, with the record that was last saved.
	View rules.View
	// Expectations each report whether the cache shows one of the writes to resources.
	Expectations []func(context.Context) bool
}

// Run takes the steps that are due for an owner, starting from the view that the cache gave.
// An engine.RefusedError comes with a whole Result. With operator.ErrSyncing, the owner is enqueued again.
func (r *Runner) Run(ctx context.Context, name api.OwnerName, subject Subject, view rules.View) (Result, error) {
	s := &session{Runner: r, subject: subject, name: name, view: view, began: time.Now()}
	resources, err := s.cachedResources(ctx)
	if err != nil {
		return Result{}, err
	}
	if terminating, err := s.releaseWhereTerminating(ctx, resources); terminating || err != nil {
		return Result{Expectations: s.expectations}, err
	}
	result, err := engine.Execute(ctx, s, &engine.Observation{Now: s.began, Owner: view.Owner, Resources: resources}, r.config)
	return Result{Result: result, View: s.view, Expectations: s.expectations}, err
}

// Resolve is the cluster's strategy.Resolver.
func (r *Runner) Resolve(kind schema.GroupVersionKind) (*meta.RESTMapping, error) {
	mapping, err := r.mgr.Catalog.RESTMapping(kind.GroupKind(), kind.Version)
	// The catalog answers for a list's kind with that of its items.
	if errors.Is(err, crds.ErrNotServed) || err == nil && mapping.GroupVersionKind != kind {
		return nil, nil
	}
	return mapping, err
}

// RequireNoCRD tells a kind that is gone, with all its objects, from one that is only not served at the moment.
func (r *Runner) RequireNoCRD(ctx context.Context, name string) error {
	if err := r.mgr.GetAPIReader().Get(ctx, client.ObjectKey{Name: name}, kube.Metadata(crds.Kind)); err != nil {
		return kube.IgnoreGone(err)
	}
	return fmt.Errorf("%s is %w at the moment, but its CRD exists", name, crds.ErrNotServed)
}
