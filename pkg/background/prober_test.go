package background_test

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"fleetops.dev/pkg/background"
)

var healthy = types.NamespacedName{Name: "healthy"}

func start(t *testing.T) (*background.Prober[string], workqueue.TypedRateLimitingInterface[reconcile.Request]) {
	queue := workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[reconcile.Request]())
	t.Cleanup(queue.ShutDown)
	prober := background.NewProber[string]()
	require.NoError(t, prober.Start(t.Context(), queue))
	return prober, queue
}

func hang(ctx context.Context) string {
	<-ctx.Done()
	return "cancelled"
}

func answer(context.Context) string { return "answered" }

func TestAHundredHungProbesHoldUpAnotherForATenthOfASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		prober, queue := start(t)
		began := time.Now()
		for i := range 100 {
			prober.Probe(types.NamespacedName{Name: fmt.Sprint(i)}, hang)
		}
		prober.Probe(healthy, answer)

		request, _ := queue.Get()
		require.Equal(t, healthy, request.NamespacedName)
		require.Equal(t, 100*time.Millisecond, time.Since(began))
		result, running := prober.Result(healthy)
		require.Equal(t, "answered", *result)
		require.False(t, running)
	})
}

func TestAReplacedOrForgottenProbeIsCancelledAndHasNoResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		prober, queue := start(t)
		prober.Probe(healthy, hang)
		synctest.Wait()
		_, running := prober.Result(healthy)
		require.True(t, running)

		prober.Forget(healthy)
		synctest.Wait()
		result, running := prober.Result(healthy)
		require.Nil(t, result)
		require.False(t, running)
		require.Zero(t, queue.Len())

		prober.Probe(healthy, hang)
		synctest.Wait()
		prober.Probe(healthy, answer)
		synctest.Wait()
		result, _ = prober.Result(healthy)
		require.Equal(t, "answered", *result)
	})
}
