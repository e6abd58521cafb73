package operator

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// endless always has a key, unless it is shut down.
type endless struct {
	priorityqueue.PriorityQueue[reconcile.Request]
	shutDown bool
}

func (e endless) GetWithPriority() (reconcile.Request, int, bool) {
	return reconcile.Request{}, 0, e.shutDown
}

func TestHowLongTheNextWorkerWaitsForItsTurn(t *testing.T) {
	for name, row := range map[string]struct {
		first func(ctx context.Context, end func())
		wait  time.Duration
	}{
		"the first has finished":  {func(_ context.Context, end func()) { end(); end() }, 0},
		"the first is computing":  {func(context.Context, func()) {}, longestTurn},
		"the first sent requests": {func(ctx context.Context, _ func()) { sendNowhere(ctx); sendNowhere(ctx) }, 0},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				queue := turnQueue{endless{}, make(chan struct{}, 1)}
				began := time.Now()
				queue.GetWithPriority()
				row.first(queue.inTurn(t.Context()))
				queue.GetWithPriority()
				require.Equal(t, row.wait, time.Since(began))

				time.Sleep(2 * longestTurn)
				require.Len(t, queue.taken, 1, "the second worker keeps its turn")
			})
		})
	}
}

func TestEveryWorkerHearsOfAShutdown(t *testing.T) {
	queue := turnQueue{endless{shutDown: true}, make(chan struct{}, 1)}
	_, _, shutdown := queue.GetWithPriority()
	require.True(t, shutdown)
	require.Empty(t, queue.taken)
}

func sendNowhere(ctx context.Context) {
	transport := &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) { return nil, net.ErrClosed }}
	_, _ = transport.RoundTrip(httptest.NewRequestWithContext(ctx, http.MethodGet, "http://127.0.0.1/", nil)) //nolint:bodyclose // It never connects.
}
