package probe

import (
	"context"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"fleetops.dev/operators/vmc-status/internal/rules"
)

var prod = types.NamespacedName{Namespace: "team", Name: "prod"}

// fixture is a Prober with one kubeconfig and a clock that moves only when told to.
type fixture struct {
	*Prober
	kubeconfig rules.Read[[]byte]
	elapsed    time.Duration
	queue      workqueue.TypedRateLimitingInterface[reconcile.Request]
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{queue: workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[reconcile.Request]())}
	t.Cleanup(f.queue.ShutDown)
	f.Prober = New(func(context.Context, types.NamespacedName) rules.Read[[]byte] { return f.kubeconfig }, func(rules.Outcome) {})
	f.now = func() time.Time { return time.Unix(0, 0).Add(f.elapsed) }
	require.NoError(t, f.Start(t.Context(), f.queue))
	return f
}

// probe expects one to be due, and returns how it ended.
func (f *fixture) probe(t *testing.T, uid types.UID) (rules.Read[string], time.Duration) {
	before, _ := f.Version(prod, uid)
	require.Equal(t, rules.Awaited, before.Outcome)
	f.ProbeIfDue(prod, uid)
	request, _ := f.queue.Get()
	f.queue.Done(request)
	return f.Version(prod, uid)
}

func TestAClusterIsAskedAtMostEveryFiveMinutesWhateverItAnswers(t *testing.T) {
	for outcome, handler := range map[rules.Outcome]http.HandlerFunc{rules.Found: echo, rules.Failed: http.NotFound} {
		var requests atomic.Int32
		_, trusted := serveTLS(t, func(w http.ResponseWriter, request *http.Request) {
			requests.Add(1)
			handler(w, request)
		})
		f := newFixture(t)
		f.kubeconfig = rules.Read[[]byte]{Outcome: rules.Found, Value: kubeconfig(trusted, "")}
		first, standsFor := f.probe(t, "uid")
		require.Equal(t, outcome, first.Outcome)
		require.Equal(t, 5*time.Minute, standsFor)

		f.elapsed += standsFor - time.Second
		f.ProbeIfDue(prod, "uid")
		again, standsFor := f.Version(prod, "uid")
		require.Equal(t, first, again)
		require.Equal(t, time.Second, standsFor)

		f.elapsed += time.Second
		f.probe(t, "uid")
		require.EqualValues(t, 2, requests.Load())
	}
}

func TestAClusterThatTakesAnothersNameIsAskedAtOnceWithItsOwnKubeconfig(t *testing.T) {
	_, trusted := serveTLS(t, echo)
	f := newFixture(t)
	for _, uid := range []string{"first", "second"} {
		f.kubeconfig = rules.Read[[]byte]{Outcome: rules.Found, Value: kubeconfig(trusted, "token: "+uid)}
		version, _ := f.probe(t, types.UID(uid))
		require.Contains(t, version.Value, "Bearer "+uid)
	}
}

func TestAnUnusableSecretIsReadAgainWithBackoff(t *testing.T) {
	f := newFixture(t)
	for _, test := range []struct {
		kubeconfig rules.Read[[]byte]
		want       rules.Read[string]
		wait       time.Duration
	}{
		{rules.Read[[]byte]{}, rules.Read[string]{Outcome: rules.NotFound}, time.Second},
		{rules.Read[[]byte]{Outcome: rules.Failed, Failure: "forbidden"}, failed("forbidden"), 2 * time.Second},
		{rules.Read[[]byte]{Outcome: rules.Found, Value: []byte("[")}, failed(`key "value" of Secret team/prod-kubeconfig is not a kubeconfig`), 4 * time.Second},
	} {
		f.kubeconfig = test.kubeconfig
		version, wait := f.probe(t, "uid")
		require.Equal(t, test.want, version)
		require.Equal(t, test.wait, wait)
		f.elapsed += wait
	}
}
