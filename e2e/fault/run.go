// Package fault runs each controller's scenarios once cleanly and then under
// every fault that the proxy can cause, and compares how they end. The method
// is that of the Sieve project, with no hook in the operator.
package fault

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/proxy"
	"fleetops.dev/e2e/suite"
)

// restTime is how long an operator must write nothing before its run is judged.
const restTime = 400 * time.Millisecond

// Stage is one scenario with its chart installed.
type Stage struct {
	Cluster  *cluster.Cluster
	Release  *cluster.Release
	Scenario suite.Scenario
	// Idle, if set, calls wait, in which a run only waits for seconds on end. Another run may have its turn meanwhile.
	Idle func(wait func())
}

// run is one playing of a scenario, in its own namespace.
type run struct {
	Stage
	t         cluster.T
	namespace string
	proxy     *proxy.Proxy
	steps     []suite.Step
	struck    atomic.Bool
	watches   []map[string]proxy.WatchCounts
	// startRequests is how many requests a clean run made before its first step.
	startRequests int
	// earlierWrites count too, although proxy does not have them.
	earlierWrites []proxy.Request
	// abandoned is set if the fault is a hang, and closed when that has ended.
	abandoned chan struct{}

	// replica is how start runs the operator, but for the proxy.
	replica cluster.Replica
	// mustStayUp fails the run if the operator exits, even after the fault has struck.
	mustStayUp bool

	process atomic.Pointer[cluster.Process]
	// doomed is the process that a fault has killed, or is about to.
	doomed atomic.Pointer[cluster.Process]
	// stop ends the operator and its restarts.
	stop func()
}

// Play runs the scenario under fault. Its report is nil if every step settled.
func (s Stage) Play(ctx context.Context, fault Fault) (outcome Outcome, report error) {
	report = cluster.Try(ctx, func(t cluster.T) {
		r := &run{Stage: s, t: t, namespace: s.Cluster.Namespace(t), proxy: s.Cluster.NewProxy(t), stop: func() {}}
		r.steps = s.Scenario.Steps(t, s.Cluster, r.namespace)
		defer func() {
			r.stop()
			if t.Failed() {
				t.Logf("writes: %v", r.proxy.Writes())
			}
		}()
		fault.play(r)

		struck := r.struck.Load()
		r.rest()
		if !struck && r.struck.Load() {
			// It struck during the rest, so the operator has not had a whole one since.
			struck = true
			r.rest()
		}
		outcome = r.outcome()
		outcome.Struck = struck

		// Later runs would have to read what this one leaves in the kinds that are watched across namespaces.
		r.stop()
		for _, ref := range outcome.objects {
			err := s.Cluster.Client(t, ref.Of, ref.Namespace).Delete(t.Context(), ref.Name, metav1.DeleteOptions{})
			require.True(t, err == nil || apierrors.IsNotFound(err), "deleting %s: %v", ref, err)
		}
	})
	return outcome, report
}

// rest waits until the operator has stopped writing, and checks the stated end state.
func (r *run) rest() {
	// After a kill on the last write, the next process must get its chance to do harm.
	r.awaitReady()
	cluster.AwaitSilence(r.t, restTime, r.proxy.Writes)
	r.settle(len(r.steps) - 1)
}

func (r *run) idle(wait func()) {
	if r.Idle == nil {
		wait()
	} else {
		r.Idle(wait)
	}
}

func (r *run) launch(replica cluster.Replica) *cluster.Process {
	// Nothing scrapes a run, and the metrics server makes itself a certificate at each start.
	// With leader election, each kill would cost a Lease's lifetime.
	replica.Args = append([]string{"--watch-namespace=" + r.namespace, "--metrics-bind-address=0", "--leader-elect=false"}, replica.Args...)
	process := r.Release.Launch(r.t, replica)
	r.process.Store(process)
	return process
}

// start runs the operator and, like a kubelet, starts it again when it exits.
func (r *run) start() {
	replica := r.replica
	replica.Proxy = r.proxy
	ctx, cancel := context.WithCancel(r.t.Context())
	var supervisor sync.WaitGroup
	r.stop = func() { cancel(); supervisor.Wait() }
	process := r.launch(replica)
	supervisor.Go(func() {
		for ; ; process = r.launch(replica) {
			select {
			case <-ctx.Done():
				process.Kill()
			case <-process.Done():
			}
			require.NotContains(r.t, process.Log(), "panic")
			if ctx.Err() != nil {
				return
			}
			require.True(r.t, r.struck.Load() && !r.mustStayUp, "the operator exited by itself")
			r.proxy.Intercept(nil)
		}
	})
	r.awaitReady()
}

func (r *run) awaitReady() {
	r.eventually(func(t cluster.T) {
		process := r.process.Load()
		require.True(t, process != r.doomed.Load() && process.Ready(), "the operator is not ready")
	})
}

// perform does the steps from first up to, but not including, end, and lets each settle.
func (r *run) perform(first, end int) {
	for i := first; i < end; i++ {
		r.steps[i].Do(r.t)
		r.settle(i)
	}
}

func (r *run) settle(step int) {
	r.t.Logf("settling %q", r.steps[step].Name)
	r.eventually(r.steps[step].Settled)
}

// straight plays the whole scenario with the operator running.
func (r *run) straight() {
	r.start()
	r.perform(0, len(r.steps))
}
