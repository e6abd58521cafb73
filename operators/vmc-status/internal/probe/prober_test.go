package probe

import (
	"context"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"

	"fleetops.dev/operators/vmc-status/internal/rules"
)

var prod = types.NamespacedName{Namespace: "team", Name: "prod"}

// bench is a Prober with one Secret and a clock that moves only when told to.
type bench struct {
	*Prober
	secret  rules.Read[map[string][]byte]
	elapsed time.Duration
	done    chan struct{}
}

func newBench(t *testing.T) *bench {
	b := &bench{done: make(chan struct{}, 1)}
	b.Prober = New(t.Context(), Config{
		Log: logr.Discard(),
		ReadSecret: func(_ context.Context, key types.NamespacedName) (secret rules.Read[map[string][]byte]) {
			if key.String() == "team/prod-kubeconfig" {
				secret = b.secret
			}
			return secret
		},
		Done: func(types.NamespacedName, rules.Outcome) { b.done <- struct{}{} },
	})
	b.now = func() time.Time { return time.Unix(0, 0).Add(b.elapsed) }
	return b
}

func (b *bench) store(kubeconfig []byte) {
	b.secret = rules.Read[map[string][]byte]{Outcome: rules.Found, Value: map[string][]byte{"value": kubeconfig}}
}

// probe expects one to be due, and returns how it ended.
func (b *bench) probe(t *testing.T) (rules.Read[string], time.Duration) {
	started, _ := b.Version(prod, "uid")
	require.Equal(t, rules.Awaited, started.Outcome)
	<-b.done
	return b.Version(prod, "uid")
}

func TestV13_AClusterIsAskedAtMostEveryFiveMinutesWhateverItAnswers(t *testing.T) {
	for outcome, handler := range map[rules.Outcome]http.HandlerFunc{rules.Found: echo, rules.Failed: http.NotFound} {
		var requests atomic.Int32
		_, trusted := serveTLS(t, func(w http.ResponseWriter, request *http.Request) {
			requests.Add(1)
			handler(w, request)
		})
		b := newBench(t)
		b.store(kubeconfig(trusted, ""))
		first, standsFor := b.probe(t)
		require.Equal(t, outcome, first.Outcome)
		require.Equal(t, 5*time.Minute, standsFor)

		b.elapsed += standsFor - time.Second
		again, standsFor := b.Version(prod, "uid")
		require.Equal(t, first, again)
		require.Equal(t, time.Second, standsFor)

		b.elapsed += time.Second
		b.probe(t)
		require.EqualValues(t, 2, requests.Load())
	}
}

func TestV13_TheClientIsReusedUntilTheSecretChanges(t *testing.T) {
	_, trusted := serveTLS(t, echo)
	b := newBench(t)
	probeWith := func(token string) *client {
		b.store(kubeconfig(trusted, "token: "+token))
		b.elapsed += interval
		result, _ := b.probe(t)
		require.Contains(t, result.Value, "Bearer "+token)
		return b.targets["uid"].client
	}
	first := probeWith("a")
	require.Same(t, first, probeWith("a"))
	require.NotSame(t, first, probeWith("b"))
	b.Forget("uid")
	require.Empty(t, b.targets)
}

func TestV10_V13_AnUnusableSecretIsReadAgainWithBackoff(t *testing.T) {
	b := newBench(t)
	for _, test := range []struct {
		secret rules.Read[map[string][]byte]
		want   rules.Read[string]
		wait   time.Duration
	}{
		{rules.Read[map[string][]byte]{}, rules.Read[string]{Outcome: rules.NotFound}, time.Second},
		{rules.Read[map[string][]byte]{Outcome: rules.Failed, Failure: "forbidden"}, failed("Secret team/prod-kubeconfig: forbidden"), 2 * time.Second},
		{rules.Read[map[string][]byte]{Outcome: rules.Found}, failed(`Secret team/prod-kubeconfig has no key "value"`), 4 * time.Second},
	} {
		b.secret = test.secret
		result, wait := b.probe(t)
		require.Equal(t, test.want, result)
		require.Equal(t, test.wait, wait)
		b.elapsed += wait
	}
}
