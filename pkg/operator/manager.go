package operator

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"fleetops.dev/pkg/crds"
	"fleetops.dev/pkg/kube"
)

// optionalCacheGrace is how long the start waits for caches that it can do without.
const optionalCacheGrace = 3 * time.Second

// Manager is the manager.Manager that controllers are set up with. Its caches,
// client and controllers fit the kinds that are served now. When those change it
// is stopped, and the Process builds another, with reconcilers that remember nothing.
type Manager struct {
	*Process
	Events *Events
	// Shard is the Process's, less any namespace that cannot be read.
	Shard Shard

	elected <-chan struct{}
	ctx     context.Context
	stop    context.CancelCauseFunc
	tasks   *errgroup.Group

	cache          cache.Cache
	client         client.Client
	caches         []cache.Cache
	optionalCaches sync.Map
	enqueuers      sync.Map
	runnables      []manager.Runnable
}

// Elected implements manager.Manager.
func (m *Manager) Elected() <-chan struct{} { return m.elected }

// GetCache implements manager.Manager.
func (m *Manager) GetCache() cache.Cache { return m.cache }

// GetFieldIndexer implements manager.Manager.
func (m *Manager) GetFieldIndexer() client.FieldIndexer { return m.cache }

// GetClient implements manager.Manager. In a dry run it logs its writes instead of sending them.
func (m *Manager) GetClient() client.Client { return m.client }

// Add implements manager.Manager, during Program.Setup. The runnable starts once the caches have synced.
func (m *Manager) Add(runnable manager.Runnable) error {
	m.runnables = append(m.runnables, runnable)
	return nil
}

// ServedVersion returns the first of versions in which kind is served. If there
// is none the version is empty, and Program.Setup is called again when one arrives.
func (m *Manager) ServedVersion(kind schema.GroupKind, versions ...string) (string, error) {
	mapping, err := m.Catalog.RESTMapping(kind, versions...)
	if errors.Is(err, crds.ErrNotServed) {
		m.GetLogger().Info("Waiting for a CRD; work on this kind begins when it arrives", "kind", kind.String(), "versions", versions)
		return "", nil
	} else if err != nil {
		return "", err
	}
	return mapping.GroupVersionKind.Version, nil
}

// Serves is ServedVersion for a kind that is read in one version only.
func (m *Manager) Serves(kind schema.GroupVersionKind) (bool, error) {
	version, err := m.ServedVersion(kind.GroupKind(), kind.Version)
	return version != "", err
}

// UseCache makes the manager's cache and client. Program.Setup calls it first, with kinds that are served.
func (m *Manager) UseCache(kinds map[client.Object]cache.ByObject) (err error) {
	if m.cache, err = m.NewCache(kinds); err != nil {
		return err
	}
	writer, err := m.newClient(&client.CacheOptions{Reader: m.cache})
	switch {
	case err != nil:
		return err
	case m.DryRun:
		m.client = kube.DryRun(writer, m.GetLogger())
	default:
		m.client = kube.BackOffRepeats(writer, func(object client.Object) {
			m.Events.Warning(object, "WriteNotKept", "An admission webhook or another writer keeps undoing our patch, so it is sent less and less often")
		})
	}
	return nil
}

// NewCache adds a cache that the start waits for. A second one is needed to watch a kind under two selectors.
func (m *Manager) NewCache(kinds map[client.Object]cache.ByObject) (cache.Cache, error) {
	informers, err := m.newCache(cache.Options{ByObject: kinds}, m.handleRefusal)
	if err != nil {
		return nil, err
	}
	m.caches = append(m.caches, informers)
	for object := range kinds {
		if _, err := informers.GetInformer(m.ctx, object); err != nil {
			return nil, err
		}
	}
	return informers, nil
}

// RegisterMetrics exports collectors for as long as this Manager runs.
func (m *Manager) RegisterMetrics(collectors ...prometheus.Collector) {
	metrics.Registry.MustRegister(collectors...)
	m.tasks.Go(func() error {
		<-m.ctx.Done()
		for _, collector := range collectors {
			metrics.Registry.Unregister(collector)
		}
		return nil
	})
}

func (m *Manager) newCache(options cache.Options, failed failureHandler) (cache.Cache, error) {
	options.HTTPClient, options.ReaderFailOnMissingInformer = m.GetHTTPClient(), true
	if options.Scheme == nil {
		options.Scheme = m.GetScheme()
	}
	options.NewInformer = m.newInformers(options.Scheme, failed)
	if options.Mapper == nil {
		options.Mapper = m.Catalog
	}
	if options.DefaultTransform == nil {
		options.DefaultTransform = cache.TransformStripManagedFields()
	}
	if options.DefaultNamespaces == nil {
		options.DefaultNamespaces = InNamespaces(m.Shard.Namespaces...)
	}
	return cache.New(m.GetConfig(), options)
}

// run returns when the Manager is stopped, or cannot start.
func (m *Manager) run(setup func(context.Context, *Manager) error) error {
	m.leaveOutForbiddenNamespaces()
	if err := m.watchCRDs(); err != nil {
		return err
	}
	if err := setup(m.ctx, m); err != nil {
		return err
	}
	for _, informers := range m.caches {
		m.tasks.Go(func() error { return informers.Start(m.ctx) })
	}
	if err := m.warmUp(); err != nil {
		return err
	}
	m.ready.Store(true)
	for _, runnable := range m.runnables {
		m.tasks.Go(func() error {
			if optional, can := runnable.(manager.LeaderElectionRunnable); can && !optional.NeedLeaderElection() {
				return runnable.Start(m.ctx)
			}
			select {
			case <-m.elected:
				return runnable.Start(m.ctx)
			case <-m.ctx.Done():
				return nil
			}
		})
	}
	<-m.ctx.Done()
	return nil
}

func (m *Manager) watchCRDs() error {
	informers, err := m.newCache(cache.Options{Mapper: crdMapper(), DefaultTransform: kube.KeepIdentity}, m.handleRefusal)
	if err != nil {
		return err
	}
	m.tasks.Go(func() error { return informers.Start(m.ctx) })
	return m.Catalog.Watch(m.ctx, informers, func(group string) { m.stop(restartError("a CRD of " + group + " has changed")) })
}

// warmUp fills the caches and the controllers' queues, on a standby too.
func (m *Manager) warmUp() error {
	for _, informers := range m.caches {
		informers.WaitForCacheSync(m.ctx)
	}
	var warming errgroup.Group
	for _, runnable := range m.runnables {
		if controller, is := runnable.(interface{ Warmup(context.Context) error }); is {
			warming.Go(func() error { return controller.Warmup(m.ctx) })
		}
	}
	err := warming.Wait()
	_ = wait.PollUntilContextTimeout(m.ctx, 10*time.Millisecond, optionalCacheGrace, true, m.optionalCachesTried)
	return errors.Join(err, m.ctx.Err())
}
