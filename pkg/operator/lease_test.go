package operator

import (
	"context"
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordinationclient "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/tools/leaderelection"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
)

// storedLease is an API server with one Lease.
type storedLease struct {
	coordinationclient.LeaseInterface

	mu        sync.Mutex
	lease     coordinationv1.Lease
	downUntil time.Time
}

func (s *storedLease) Get(context.Context, string, metav1.GetOptions) (*coordinationv1.Lease, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Now().Before(s.downUntil) {
		return nil, errors.New("unreachable")
	}
	return s.lease.DeepCopy(), nil
}

func (s *storedLease) Update(_ context.Context, wanted *coordinationv1.Lease, _ metav1.UpdateOptions) (*coordinationv1.Lease, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if wanted.ResourceVersion != s.lease.ResourceVersion {
		return nil, errors.New("conflict")
	}
	s.lease = *wanted.DeepCopy()
	return wanted, nil
}

func TestALeaderThatWasTakenOverStopsAndLeavesTheLeaseAlone(t *testing.T) {
	const renewDeadline, retryPeriod = 7 * time.Second, 2 * time.Second
	for name, test := range map[string]struct {
		holder       string
		outage, ends time.Duration
	}{
		"another replica holds it":              {"other", 0, retryPeriod},
		"the other has released it again":       {"", 0, retryPeriod},
		"it learns of that only as it gives up": {"other", retryPeriod + renewDeadline, retryPeriod + renewDeadline},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				server := &storedLease{lease: coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{ResourceVersion: "1"}}}
				l := &lease{LeaseInterface: server}
				l.config = leaderelection.LeaderElectionConfig{
					LeaseDuration: 17 * time.Second, RenewDeadline: renewDeadline, RetryPeriod: retryPeriod, ReleaseOnCancel: true,
					Lock: &resourcelock.LeaseLock{Client: l, LockConfig: resourcelock.ResourceLockConfig{Identity: "us"}},
				}
				ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
				defer cancel()
				began := time.Now()
				err := l.campaign(ctx, func(ctx context.Context, elected <-chan struct{}) error {
					<-elected
					synctest.Wait()
					server.mu.Lock()
					server.lease.ResourceVersion, server.lease.Spec.HolderIdentity = "2", &test.holder
					server.downUntil = began.Add(test.outage)
					server.mu.Unlock()
					<-ctx.Done()
					return nil
				})
				require.ErrorIs(t, err, errLeaseLost)
				require.Equal(t, test.holder, *server.lease.Spec.HolderIdentity)
				require.Equal(t, test.ends, time.Since(began))
			})
		})
	}
}
