package operator

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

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
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"fleetops.dev/pkg/crds"
)

// A leader that is cut off tries to renew for renewDeadline, and then to release
// for up to as long again, before it exits. Both must fit within leaseDuration.
const (
	leaseDuration = 17 * time.Second
	renewDeadline = 7 * time.Second
	retryPeriod   = 1500 * time.Millisecond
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

	connection, err := connect(command, program.Scheme)
	if err != nil {
		return err
	}
	p := &Process{
		Catalog: connection.Catalog, Shard: shard, DryRun: options.dryRun,
		Namespace: cmp.Or(options.leaseNamespace, connection.Namespace), Lease: shard.leaseName(program.Name),
		program: program, connection: connection, workers: options.workers,
	}
	if p.Manager, err = p.newOuterManager(command.Context(), options); err != nil {
		return err
	}
	err = errors.Join(p.AddHealthzCheck("ping", healthz.Ping), p.AddReadyzCheck("caches", p.checkReady), p.Add(Everywhere(p.runManagers)))
	if err == nil && program.Serve != nil {
		err = program.Serve(p)
	}
	if err != nil {
		return err
	}
	log.Info("Starting", "operator", program.Name, "version", program.Version, "dryRun", options.dryRun)
	return p.Start(command.Context())
}

func (p *Process) newOuterManager(ctx context.Context, options options) (manager.Manager, error) {
	clientset, err := kubernetes.NewForConfig(p.connection.config)
	if err != nil {
		return nil, err
	}
	lease := p.Lease
	if options.dryRun {
		lease += "-dry-run"
	}
	if options.leaderElect {
		if err := checkLeaseRights(ctx, clientset, p.Namespace, lease); err != nil {
			return nil, err
		}
	}
	metrics := metricsserver.Options{BindAddress: options.metricsAddress, SecureServing: options.metricsSecure}
	if options.metricsSecure && options.metricsAddress != addressOff {
		if err := secureMetrics(&metrics, clientset); err != nil {
			return nil, err
		}
	}
	return manager.New(p.connection.config, manager.Options{
		Scheme:                        p.program.Scheme,
		MapperProvider:                func(*rest.Config, *http.Client) (meta.RESTMapper, error) { return p.Catalog, nil },
		LeaderElection:                options.leaderElect,
		LeaderElectionID:              lease,
		LeaderElectionNamespace:       p.Namespace,
		LeaderElectionReleaseOnCancel: true,
		LeaseDuration:                 new(leaseDuration),
		RenewDeadline:                 new(renewDeadline),
		RetryPeriod:                   new(retryPeriod),
		HealthProbeBindAddress:        options.probeAddress,
		PprofBindAddress:              options.pprofAddress,
		Metrics:                       metrics,
	})
}

// runManagers runs one Manager after another.
func (p *Process) runManagers(ctx context.Context) error {
	delay := wait.Backoff{Duration: 100 * time.Millisecond, Factor: 2, Jitter: 0.5, Steps: 10, Cap: 10 * time.Second}.DelayFunc()
	for {
		switch err := p.runManager(ctx); {
		case ctx.Err() != nil:
			return nil
		case errors.As(err, new(fatalError)):
			return err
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

// runManager returns why the Manager has stopped, once all of it has.
func (p *Process) runManager(ctx context.Context) error {
	m := &Manager{Process: p, Events: &Events{scheme: p.GetScheme(), log: p.GetLogger()}}
	if !p.DryRun {
		m.Events.recorder = p.GetEventRecorder("fleetops.dev/" + p.program.Name)
	}
	ctx, m.stop = context.WithCancelCause(ctx)
	m.tasks, m.ctx = errgroup.WithContext(ctx)
	m.stop(m.run(p.program.Setup, p.Elected()))
	_ = m.tasks.Wait() // Its error is the cause.
	return context.Cause(m.ctx)
}

func (p *Process) newClient(cached *client.CacheOptions) (client.WithWatch, error) {
	options := p.connection.options
	options.Cache = cached
	return client.NewWithWatch(p.connection.config, options)
}

func (p *Process) checkReady(*http.Request) error {
	if !p.ready.Load() {
		return errors.New("the caches have not synced yet")
	}
	return nil
}
