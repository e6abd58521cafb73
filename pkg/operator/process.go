package operator

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"fleetops.dev/pkg/crds"
)

// Process is the outer manager, which has the Lease, the probes, the metrics and the event recorder.
type Process struct {
	manager.Manager
	Catalog *crds.Catalog
	Shard   Shard
	DryRun  bool
	// Namespace is where the Lease is: normally the operator's own.
	Namespace string
	// Lease is the name of the shard's Lease. A dry run holds another, but has the same name here.
	Lease string

	program    Program
	connection *Connection
	workers    int
	// ready is set once the first Manager's caches have synced.
	ready atomic.Bool
	// lease is nil without leader election.
	lease   *lease
	current atomic.Pointer[Manager]
	watches watchCollector
	// forbidden holds a forbiddenNamespace under its name.
	forbidden sync.Map
}

// GetAPIReader implements manager.Manager.
func (p *Process) GetAPIReader() client.Reader { return p.connection }

// Everywhere runs on every replica, not only on the leader.
type Everywhere func(context.Context) error

// Start implements manager.Runnable.
func (e Everywhere) Start(ctx context.Context) error { return e(ctx) }

// NeedLeaderElection implements manager.LeaderElectionRunnable.
func (Everywhere) NeedLeaderElection() bool { return false }

// fatalError stops a Manager and its process.
type fatalError struct{ error }

// restartError stops a Manager, so that another is built at once.
type restartError string

func (e restartError) Error() string { return string(e) }

func run(command *cobra.Command, program Program, options options, shard Shard) error {
	log := zap.New(zap.UseFlagOptions(&options.log))
	ctrllog.SetLogger(log)
	klog.SetLogger(log)
	// net/http reports a failed handshake through the standard logger.
	slog.SetDefault(slog.New(logr.ToSlogHandler(log)))

	connection, err := connect(command, program.Scheme)
	if err != nil {
		return err
	}
	p := &Process{
		Catalog: connection.Catalog, Shard: shard, DryRun: options.dryRun,
		Namespace: cmp.Or(options.leaseNamespace, connection.Namespace), Lease: shard.leaseName(program.Name),
		program: program, connection: connection, workers: options.workers,
	}
	if err := p.setUp(command.Context(), options); err != nil {
		return err
	}
	err = errors.Join(
		p.AddHealthzCheck("ping", healthz.Ping), p.AddReadyzCheck("caches", p.checkReady),
		metrics.Registry.Register(&p.watches), p.Add(Everywhere(p.campaign)))
	if err == nil && program.Serve != nil {
		err = program.Serve(p)
	}
	if err != nil {
		return err
	}
	log.Info("Starting", "operator", program.Name, "version", program.Version, "dryRun", options.dryRun)
	return p.Start(command.Context())
}

func (p *Process) setUp(ctx context.Context, options options) error {
	clientset, err := kubernetes.NewForConfig(p.connection.config)
	if err != nil {
		return err
	}
	metricsOptions := metricsserver.Options{BindAddress: options.metricsAddress, SecureServing: options.metricsSecure}
	if options.metricsSecure && options.metricsAddress != addressOff {
		if err := secureMetrics(&metricsOptions, clientset); err != nil {
			return err
		}
	}
	p.Manager, err = manager.New(p.connection.config, manager.Options{
		Scheme:                 p.program.Scheme,
		MapperProvider:         func(*rest.Config, *http.Client) (meta.RESTMapper, error) { return p.Catalog, nil },
		HealthProbeBindAddress: options.probeAddress,
		PprofBindAddress:       options.pprofAddress,
		Metrics:                metricsOptions,
		// The pod's grace period is the limit.
		GracefulShutdownTimeout: new(time.Duration(-1)),
	})
	if err != nil || !options.leaderElect {
		return err
	}
	name := p.Lease
	if options.dryRun {
		name += "-dry-run"
	}
	if err := checkLeaseRights(ctx, clientset, p.Namespace, name); err != nil {
		return err
	}
	p.lease, err = p.newLease(name, options.election)
	return err
}

// campaign ends a controller that has lost its Lease. A webhook goes on serving, and stands again.
func (p *Process) campaign(ctx context.Context) error {
	if p.lease == nil {
		return p.runManagers(ctx, p.Elected())
	}
	for {
		err := p.lease.campaign(ctx, p.runManagers)
		if p.program.Controller || !errors.Is(err, errLeaseLost) {
			return err
		}
		p.GetLogger().Info("Lost the Lease; still serving, and standing for election again")
	}
}

// runManagers runs one Manager after another.
func (p *Process) runManagers(ctx context.Context, elected <-chan struct{}) error {
	delay := wait.Backoff{Duration: 100 * time.Millisecond, Factor: 2, Jitter: 0.5, Steps: 10, Cap: 10 * time.Second}.DelayFunc()
	for {
		var namespace forbiddenNamespace
		switch err := p.runManager(ctx, elected); {
		case ctx.Err() != nil:
			return nil
		case errors.As(err, new(fatalError)):
			return err
		case errors.As(err, &namespace):
			p.forbidden.Store(namespace.name, namespace)
			p.GetLogger().Error(err, "Leaving a namespace out until it can be read", "namespace", namespace.name)
		case errors.As(err, new(restartError)):
			p.GetLogger().Info("Restarting the controllers", "cause", err.Error())
		default:
			p.GetLogger().Error(err, "Cannot start the controllers; retrying")
			select {
			case <-ctx.Done():
			case <-time.After(delay()):
			}
		}
	}
}

// restartAfterRestore drops the caches, whose watches would wait in silence for a resourceVersion of the future.
func (p *Process) restartAfterRestore() {
	if m := p.current.Load(); m != nil {
		m.stop(restartError("resourceVersions have gone back, as after a restore of etcd"))
	}
}

// runManager returns why the Manager has stopped, once all of it has.
func (p *Process) runManager(ctx context.Context, elected <-chan struct{}) error {
	m := &Manager{Process: p, Shard: p.Shard, elected: elected, Events: &Events{scheme: p.GetScheme(), log: p.GetLogger()}}
	if !p.DryRun {
		m.Events.recorder = p.GetEventRecorder("fleetops.dev/" + p.program.Name)
	}
	ctx, m.stop = context.WithCancelCause(ctx)
	m.tasks, m.ctx = errgroup.WithContext(ctx)
	p.current.Store(m)
	m.stop(m.run(p.program.Setup))
	_ = m.tasks.Wait() // Its error is the cause.
	return context.Cause(m.ctx)
}

func (p *Process) newClient(cached *client.CacheOptions) (client.WithWatch, error) {
	options := p.connection.options
	options.Cache = cached
	if p.lease != nil {
		options.HTTPClient = &http.Client{Transport: fence{options.HTTPClient.Transport, p.lease}, Timeout: requestTimeout}
	}
	return client.NewWithWatch(p.connection.config, options)
}

func (p *Process) checkReady(*http.Request) error {
	if !p.ready.Load() {
		return errors.New("the caches have not synced yet")
	}
	return nil
}
