package operator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"fleetops.dev/pkg/served"
)

// A leader that is cut off tries to renew for renewDeadline, and then to release
// for up to as long again, before it exits. Both must fit within leaseDuration.
const (
	leaseDuration = 17 * time.Second
	renewDeadline = 7 * time.Second
	retryPeriod   = 1500 * time.Millisecond
)

const namedKindsGrace = 3 * time.Second

// Runtime is what an operator is set up with.
type Runtime struct {
	Log logr.Logger
	// API is for every read and write of an object, so that a dry run holds.
	API *served.API
	// Clientset is for requests that store nothing, such as access reviews.
	Clientset kubernetes.Interface
	// Manager takes readiness checks and runnables. Its client and cache are not used.
	Manager manager.Manager
	Events  *Events
	Shard   Shard
	// Namespace is where the Lease is: normally the operator's own.
	Namespace string
	// Lease is the name of the shard's Lease. A dry run holds another, but has the same name here.
	Lease string
	// Linger, if Setup sets it, runs between a clean stop and the exit. The
	// Lease is released by then, so it delays no standby and must not write.
	Linger func()

	workers int
	settled chan struct{}
}

// Everywhere runs on every replica, not only on the leader.
type Everywhere func(context.Context) error

// Start implements manager.Runnable.
func (e Everywhere) Start(ctx context.Context) error { return e(ctx) }

// NeedLeaderElection implements manager.LeaderElectionRunnable.
func (Everywhere) NeedLeaderElection() bool { return false }

func run(command *cobra.Command, program Program, options options, shard Shard) error {
	log := zap.New(zap.UseFlagOptions(&options.log))
	ctrllog.SetLogger(log)
	klog.SetLogger(log)

	// Caches outlive the signal, so that work which is being finished can read them.
	ctx, cancel := context.WithCancel(context.WithoutCancel(command.Context()))
	defer cancel()

	config, namespace, err := loadConfig(command)
	if err != nil {
		return err
	}
	if err := checkReachable(command.Context(), config); err != nil {
		return err
	}
	rt := &Runtime{
		Log:       log,
		Shard:     shard,
		Namespace: cmp.Or(options.leaseNamespace, namespace),
		Lease:     shard.leaseName(program.Name),
		workers:   options.workers,
		settled:   make(chan struct{}),
	}
	if err := rt.connect(ctx, config, program, options); err != nil {
		return err
	}
	if err := rt.newManager(command.Context(), config, options); err != nil {
		return err
	}
	if err := rt.API.FollowCRDs(command.Context()); err != nil {
		return err
	}
	if err := program.Setup(ctx, rt); err != nil {
		return err
	}
	log.Info("Starting", "operator", program.Name, "version", program.Version, "dryRun", options.dryRun)
	if err := rt.Manager.Start(command.Context()); err != nil {
		return err
	}
	rt.Events.flush()
	if rt.Linger != nil {
		rt.Linger()
	}
	return nil
}

func (r *Runtime) connect(ctx context.Context, config *rest.Config, program Program, options options) (err error) {
	protobuf := rest.CopyConfig(config)
	protobuf.ContentType = runtime.ContentTypeProtobuf
	if r.Clientset, err = kubernetes.NewForConfig(protobuf); err != nil {
		return fmt.Errorf("configuring the API client: %w", err)
	}
	r.Events = newEvents(ctx, r.Clientset.EventsV1(), r.Log, program.Name, options)
	r.API, err = served.Dial(ctx, config, served.Config{Log: r.Log, FieldManager: program.Name, DryRun: options.dryRun})
	return err
}

func (r *Runtime) newManager(ctx context.Context, config *rest.Config, options options) (err error) {
	lease := r.Lease
	if options.dryRun {
		lease += "-dry-run"
	}
	if options.leaderElect {
		if err := checkLeaseRights(ctx, r.Clientset, r.Namespace, lease); err != nil {
			return err
		}
	}
	metrics := metricsserver.Options{BindAddress: options.metricsAddress, SecureServing: options.metricsSecure}
	if options.metricsSecure && options.metricsAddress != addressOff {
		if err := secureMetrics(&metrics, r.Clientset); err != nil {
			return err
		}
	}
	r.Manager, err = manager.New(config, manager.Options{
		Logger:                        r.Log,
		LeaderElection:                options.leaderElect,
		LeaderElectionID:              lease,
		LeaderElectionNamespace:       r.Namespace,
		LeaderElectionReleaseOnCancel: true,
		LeaseDuration:                 new(leaseDuration),
		RenewDeadline:                 new(renewDeadline),
		RetryPeriod:                   new(retryPeriod),
		HealthProbeBindAddress:        options.probeAddress,
		PprofBindAddress:              options.pprofAddress,
		Metrics:                       metrics,
	})
	if err != nil {
		return err
	}
	return errors.Join(
		r.Manager.AddHealthzCheck("ping", healthz.Ping),
		r.Manager.AddReadyzCheck("caches", r.checkSettled),
		r.Manager.Add(Everywhere(r.awaitCaches)),
	)
}

func (r *Runtime) awaitCaches(ctx context.Context) error {
	switch err := r.API.WaitSettled(ctx); {
	case ctx.Err() != nil:
		return nil
	case err != nil:
		return err
	}
	// What those caches hold may have started more. Users' objects name these kinds, so none may stop the start.
	briefly, cancel := context.WithTimeout(ctx, namedKindsGrace)
	defer cancel()
	_ = r.API.WaitSettled(briefly)
	close(r.settled)
	return nil
}

// Settled is closed once the caches from Setup are filled, and those that they started have had namedKindsGrace.
func (r *Runtime) Settled() <-chan struct{} { return r.settled }

func (r *Runtime) checkSettled(*http.Request) error {
	select {
	case <-r.settled:
		return nil
	default:
		return errors.New("caches are still being filled")
	}
}
