package pods

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators/mhcwebhook"
)

const (
	senders = 2
	// pause leaves the cores to the cluster, and still puts several requests into a gap of a tenth of a second.
	pause = 30 * time.Millisecond
)

// Traffic is a steady stream of MachineHealthCheck writes. They are dry runs,
// which the API server sends through both webhooks like any other. None is retried.
type Traffic struct {
	mu       sync.Mutex
	answered int
	failures []error
}

// StartTraffic sends writes in namespace until t ends. In turn, one must be defaulted and one denied.
func (f Fixture) StartTraffic(t cluster.T, namespace string) *Traffic {
	t.Helper()
	client := f.Client(t, mhcwebhook.V1Beta2, namespace)
	valid := mhcwebhook.Healthy(rand.New(rand.NewPCG(1, 1)), mhcwebhook.V1Beta2, namespace, "valid").Object(t)
	faulty := cluster.Parse(t, cluster.ReadFile(t, mhcwebhook.Example("faulty", "denied.yaml")))[0]
	faulty.SetNamespace(namespace)

	traffic := new(Traffic)
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	t.Cleanup(func() { cancel(); running.Wait() })
	for range senders {
		running.Go(func() {
			for ctx.Err() == nil {
				traffic.count(expectDefaulted(ctx, client, valid))
				time.Sleep(pause)
				traffic.count(expectDenied(ctx, client, faulty))
				time.Sleep(pause)
			}
		})
	}
	return traffic
}

// RequireNoneLost waits for some more answers, and asserts that every request so far got the right one.
func (tr *Traffic) RequireNoneLost(t cluster.T, after string) {
	t.Helper()
	before, _ := tr.totals()
	cluster.Eventually(t, func(t cluster.T) {
		answered, failures := tr.totals()
		require.True(t, answered >= before+40 || len(failures) > 0, "the traffic has stalled")
	})
	answered, failures := tr.totals()
	require.NoError(t, errors.Join(failures[:min(len(failures), 5)]...), "after %s, %d requests were lost and %d answered", after, len(failures), answered)
	t.Logf("After %s: %d requests answered, none lost.", after, answered)
}

func (tr *Traffic) count(err error) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	if err != nil {
		tr.failures = append(tr.failures, fmt.Errorf("at %s: %w", time.Now().Format(time.StampMilli), err))
		return
	}
	tr.answered++
}

func (tr *Traffic) totals() (answered int, failures []error) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	return tr.answered, tr.failures
}

var dryRun = metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}}

func expectDefaulted(ctx context.Context, client dynamic.ResourceInterface, check cluster.Object) error {
	created, err := client.Create(ctx, check.Unstructured, dryRun)
	if err == nil && created.GetLabels()[mhcwebhook.ClusterLabel] == "" {
		return errors.New("a check was admitted without its defaults")
	}
	return err
}

func expectDenied(ctx context.Context, client dynamic.ResourceInterface, check cluster.Object) error {
	_, err := client.Create(ctx, check.Unstructured, dryRun)
	switch {
	case err == nil:
		return errors.New("a faulty check was admitted")
	case strings.Contains(err.Error(), "[selector-empty]"):
		return nil
	default:
		return err
	}
}
