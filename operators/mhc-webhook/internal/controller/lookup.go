package controller

import (
	"context"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/mhc-webhook/internal/api"
	"fleetops.dev/operators/mhc-webhook/internal/rules"
	"fleetops.dev/pkg/kube"
	"fleetops.dev/pkg/operator"
)

// byCluster is the index of both kinds. Its keys are a namespace with a cluster's name, or with one of api.MachineKeys.
const byCluster = "cluster"

// lookups answers from the caches of the current Manager. It never waits for
// them: while they cannot answer, the rules that need them are skipped.
type lookups struct {
	caches  atomic.Pointer[lookupCaches]
	skipped prometheus.Counter
}

type lookupCaches struct{ machines, checks kindCache }

// kindCache is zero if its kind is not served. There are then no objects of it.
// It reads the informer's index, because a client's List copies each object, and a write may match hundreds.
type kindCache struct {
	cache *operator.OptionalCache
	index toolscache.Indexer
}

func newLookups(registry prometheus.Registerer) *lookups {
	return &lookups{skipped: promauto.With(registry).NewCounter(prometheus.CounterOpts{
		Name: "mhc_webhook_lookups_skipped_total",
		Help: "Writes judged without looking at Machines and other MachineHealthChecks, because those could not be read.",
	})}
}

func (l *lookups) setupWithManager(ctx context.Context, mgr *operator.Manager) (err error) {
	caches := new(lookupCaches)
	machineKeys := func(machine client.Object) []string { return api.MachineKeys(machine.GetLabels()) }
	if caches.machines, err = watchKind(mgr, api.MachineKind, new(metav1.PartialObjectMetadata), machineKeys); err != nil {
		return err
	}
	checkKeys := func(check client.Object) []string { return []string{check.(*api.MachineHealthCheck).ClusterName} }
	if caches.checks, err = watchKind(mgr, api.HealthCheckKind, new(api.MachineHealthCheck), checkKeys); err != nil {
		return err
	}
	l.caches.Store(caches)
	context.AfterFunc(ctx, func() { l.caches.CompareAndSwap(caches, nil) })
	return nil
}

func watchKind(mgr *operator.Manager, kind schema.GroupKind, object client.Object, keys client.IndexerFunc) (watched kindCache, err error) {
	count := prometheus.NewGauge(prometheus.GaugeOpts{
		Name: "mhc_webhook_cached_objects", Help: "Objects held for the warnings that look at other objects.",
		ConstLabels: prometheus.Labels{"kind": kind.Kind},
	})
	mgr.RegisterMetrics(count)
	version, err := mgr.ServedVersion(kind, api.V1Beta2.Name, api.V1Beta1.Name)
	if version == "" {
		return watched, err
	}
	object.GetObjectKind().SetGroupVersionKind(kind.WithVersion(version))
	options := cache.Options{DefaultTransform: kube.Transform(api.TrimMachine)}
	if watched.cache, err = mgr.NewOptionalCache(object, options, nil, func() {}); err != nil {
		return watched, err
	}
	watched.index = watched.cache.Informer.(toolscache.SharedIndexInformer).GetIndexer()
	err = watched.cache.Informer.AddIndexers(toolscache.Indexers{byCluster: func(item any) ([]string, error) {
		cached := item.(client.Object)
		indexed := keys(cached)
		for i, key := range indexed {
			indexed[i] = cached.GetNamespace() + "/" + key
		}
		return indexed, nil
	}})
	if err != nil {
		return watched, err
	}
	_, err = watched.cache.Informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc:    func(any) { count.Inc() },
		DeleteFunc: func(any) { count.Dec() },
	})
	return watched, err
}

func (k kindCache) find(namespace, key string) ([]any, error) {
	if k.cache == nil {
		return nil, nil
	}
	if err := k.cache.Err(); err != nil {
		return nil, err
	}
	return k.index.ByIndex(byCluster, namespace+"/"+key)
}

// related is a rules.Lookup.
func (l *lookups) related(check *api.Check, scope api.Scope) rules.Related {
	if caches := l.caches.Load(); caches != nil {
		if related, err := caches.related(check, scope); err == nil {
			return related
		}
	}
	l.skipped.Inc()
	return rules.Related{}
}

func (c *lookupCaches) related(check *api.Check, scope api.Scope) (related rules.Related, err error) {
	machines, err := c.machines.find(check.Namespace, check.MachineKey())
	if err == nil && len(machines) == 0 {
		machines, err = c.machines.find(check.Namespace, check.ClusterName)
	}
	if err != nil {
		return related, err
	}
	checks, err := c.checks.find(check.Namespace, check.ClusterName)
	if err != nil {
		return related, err
	}
	matched := make([]labels.Set, 0, len(machines))
	for _, machine := range machines {
		if set := labels.Set(machine.(*metav1.PartialObjectMetadata).Labels); scope.Matches(set) {
			matched = append(matched, set)
		}
	}
	others := make([]*api.MachineHealthCheck, len(checks))
	for i, other := range checks {
		others[i] = other.(*api.MachineHealthCheck)
	}
	return rules.Related{HasMachines: len(machines) > 0, Matched: len(matched), Overlaps: rules.Overlaps(check.Name, scope, matched, others)}, nil
}
