package operator

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/uuid"
	coordinationclient "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
	"k8s.io/utils/ptr"

	"fleetops.dev/pkg/kube"
)

var errLeaseLost = errors.New("leader election lost")

// lease is client-go's leader election, with an eye on the Lease's requests. They
// tell how long ago it was last renewed, and whether etcd has gone back in time.
type lease struct {
	coordinationclient.LeaseInterface
	config leaderelection.LeaderElectionConfig
	// wentBack is called when the Lease is older than it was.
	wentBack func()
	shard    Shard

	lastVersion string
	renewed     atomic.Pointer[time.Time]
	// takenOver ends a campaign in which we led and then saw that we no longer hold the Lease.
	takenOver    func()
	wasTakenOver bool
}

func (p *Process) newLease(name string, times leaderelection.LeaderElectionConfig) (*lease, error) {
	config := rest.AddUserAgent(rest.CopyConfig(p.GetConfig()), "leader-election")
	// One request that hangs must leave time for another.
	config.Timeout = max(times.RenewDeadline/2, time.Second)
	leases, err := coordinationclient.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	host, err := os.Hostname()
	if err != nil {
		return nil, err
	}
	identity := host + "_" + string(uuid.NewUUID())
	l := &lease{LeaseInterface: leases.Leases(p.Namespace), config: times, wentBack: p.restartAfterRestore, shard: p.Shard}
	l.config.Name, l.config.ReleaseOnCancel = name, true
	l.config.Lock = &resourcelock.LeaseLock{
		LeaseMeta: metav1.ObjectMeta{Namespace: p.Namespace, Name: name}, Client: l,
		LockConfig: resourcelock.ResourceLockConfig{
			Identity: identity, EventRecorder: p.GetEventRecorderFor(identity),
		},
	}
	return l, nil
}

// campaign runs work, whose context ends if the Lease is lost. The Lease is released only after work has returned.
func (l *lease) campaign(ctx context.Context, work func(ctx context.Context, elected <-chan struct{}) error) error {
	working, stopWork := context.WithCancelCause(ctx)
	defer stopWork(nil)
	l.renewed.Store(nil)
	l.takenOver, l.wasTakenOver = func() { stopWork(errLeaseLost) }, false
	elected := make(chan struct{})
	l.config.Callbacks.OnStartedLeading = func(context.Context) { close(elected) }
	l.config.Callbacks.OnStoppedLeading = func() { stopWork(errLeaseLost) }
	elector, err := leaderelection.NewLeaderElector(l.config)
	if err != nil {
		return err
	}

	electing, release := context.WithCancel(context.WithoutCancel(ctx))
	var election sync.WaitGroup
	election.Go(func() { elector.Run(electing) })
	defer election.Wait()
	defer release()
	if err := work(working, elected); err != nil || ctx.Err() != nil {
		return err
	}
	return context.Cause(working)
}

func (l *lease) Leases(string) coordinationclient.LeaseInterface { return l }

func (l *lease) Get(ctx context.Context, name string, options metav1.GetOptions) (*coordinationv1.Lease, error) {
	stored, err := l.LeaseInterface.Get(ctx, name, options)
	if err == nil && kube.IsOlder(stored.ResourceVersion, l.lastVersion) || apierrors.IsNotFound(err) && l.lastVersion != "" {
		l.lastVersion = ""
		l.wentBack()
	} else if err == nil {
		l.lastVersion = stored.ResourceVersion
	}
	if err == nil && !l.isOurs(stored) && l.renewed.Swap(nil) != nil {
		l.wasTakenOver = true
		l.takenOver()
	}
	return stored, err
}

func (l *lease) isOurs(stored *coordinationv1.Lease) bool {
	return ptr.Deref(stored.Spec.HolderIdentity, "") == l.config.Lock.Identity()
}

func (l *lease) Create(ctx context.Context, wanted *coordinationv1.Lease, options metav1.CreateOptions) (*coordinationv1.Lease, error) {
	l.shard.describeOn(wanted)
	return l.renew(func() (*coordinationv1.Lease, error) { return l.LeaseInterface.Create(ctx, wanted, options) })
}

func (l *lease) Update(ctx context.Context, wanted *coordinationv1.Lease, options metav1.UpdateOptions) (*coordinationv1.Lease, error) {
	l.shard.describeOn(wanted)
	return l.renew(func() (*coordinationv1.Lease, error) { return l.LeaseInterface.Update(ctx, wanted, options) })
}

func (l *lease) renew(write func() (*coordinationv1.Lease, error)) (*coordinationv1.Lease, error) {
	// client-go would release a Lease that another replica now holds. It would also take back one
	// that has been free again since, and let reconciles go on from what they read before.
	if l.wasTakenOver {
		return nil, errLeaseLost
	}
	sent := time.Now()
	stored, err := write()
	if err == nil {
		l.lastVersion = stored.ResourceVersion
		l.renewed.Store(nil)
		if l.isOurs(stored) {
			l.renewed.Store(&sent)
		}
	}
	return stored, err
}

// fence sends a write only while the last renewal is recent. A process that
// was frozen believes that it leads until its next renewal has failed.
type fence struct {
	http.RoundTripper
	lease *lease
}

func (f fence) RoundTrip(request *http.Request) (*http.Response, error) {
	// The monotonic clock stands still while a machine is suspended, so the wall clock counts too.
	renewed, limit := f.lease.renewed.Load(), f.lease.config.RenewDeadline
	if request.Method == http.MethodGet || renewed != nil && max(time.Since(*renewed), time.Since(renewed.Round(0))) < limit {
		return f.RoundTripper.RoundTrip(request)
	}
	if request.Body != nil {
		_ = request.Body.Close()
	}
	return nil, fmt.Errorf("not sent, because this replica has not renewed its Lease in the last %s", limit)
}
