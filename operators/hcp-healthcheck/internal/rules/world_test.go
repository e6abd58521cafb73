package rules_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/operators/hcp-healthcheck/internal/rules"
	"fleetops.dev/pkg/healthcounter"
)

const interval = 30 * time.Second

var (
	born    = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
	good    = api.Finding{}
	timeout = api.Finding{Reason: api.Timeout, Message: "too slow"}
	refused = api.Finding{Reason: api.Unreachable, Message: "refused"}
)

// world plays the controller, the clock and the prober for one public control plane.
type world struct {
	rules.Inputs
	t      require.TestingT
	policy rules.Policy
	wake   time.Time
	// probes holds when each was started.
	probes []time.Time
}

func newWorld(t require.TestingT) *world {
	w := &world{t: t, policy: rules.Policy{
		Streak:  healthcounter.Policy{Successes: 3, Interval: interval},
		SkipAge: 3 * time.Hour, MonitorInterval: time.Minute, VpcEndpointName: "private-hcp",
	}}
	w.Now = born
	w.Plane = parse[api.ControlPlane](t, `{"metadata": {"namespace": "ns", "uid": "u"}, "status": {"controlPlaneEndpoint": {"host": "127.0.0.1"}}}`)
	w.Plane.CreationTimestamp = metav1.NewTime(born)
	w.setAvailable(metav1.ConditionTrue)
	return w
}

// passedWorld has just finished its streak.
func passedWorld(t require.TestingT) *world {
	w := newWorld(t)
	w.probe(good, good, good)
	w.is("true ProbesPassed 3 true")
	return w
}

func parse[T any](t require.TestingT, text string) *T {
	object := new(T)
	require.NoError(t, json.Unmarshal([]byte(text), object))
	return object
}

func (w *world) setAvailable(status metav1.ConditionStatus) {
	w.Plane.Status.Conditions = []api.Condition{{Type: "Degraded", Status: metav1.ConditionTrue}, {Type: "Available", Status: status}}
}

func (w *world) setVPC(state string) {
	w.Plane.Spec.Platform.Type = "AWS"
	w.VPC = rules.VPC{Served: true, Endpoint: &api.VpcEndpoint{}}
	w.VPC.Endpoint.Status.State = state
}

func (w *world) decide() {
	decision := w.policy.Decide(w.Inputs)
	w.Stored, w.Memory, w.Outcome, w.wake = decision.Verdict, decision.Memory, nil, decision.Wake
	if decision.Probe != nil {
		w.probes = append(w.probes, w.Now)
	}
}

// awaitProbe lets time pass, by the decisions' own timers, until a probe is under way.
func (w *world) awaitProbe() {
	for w.decide(); w.Memory.Awaited == rules.NoProbe; w.decide() {
		w.sleep()
	}
}

func (w *world) sleep() {
	require.True(w.t, w.wake.After(w.Now), "no timer is set")
	w.Now = w.wake
}

// end ends the probe under way, and does not decide.
func (w *world) end(failure api.Finding) {
	w.Now = w.Now.Add(time.Millisecond)
	w.Outcome = &rules.Outcome{Started: w.probes[len(w.probes)-1], Ended: w.Now, Failure: failure}
}

func (w *world) probe(results ...api.Finding) {
	for _, failure := range results {
		w.awaitProbe()
		w.end(failure)
		w.decide()
	}
}

func (w *world) restart() { w.Memory, w.Outcome = rules.Memory{}, nil }

// is decides, and asserts "READY REASON COUNT [LIVE [LIVEREASON]]".
func (w *world) is(want string) {
	w.decide()
	v := w.Stored
	require.Equal(w.t, want, strings.TrimSpace(fmt.Sprintln(v.Ready, v.Reason, v.Count, v.Live, v.LiveReason)))
}
