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
	born      = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
	good      = api.Finding{}
	timeout   = api.Finding{Reason: api.Timeout, Message: "too slow"}
	status500 = api.Finding{Reason: api.BadStatus, Message: "status 500"}
	refused   = api.Finding{Reason: api.Unreachable, Message: "refused"}
)

// fixture plays the controller, the clock and the prober for one public control plane.
type fixture struct {
	rules.Inputs
	t         require.TestingT
	policy    rules.Policy
	requeueAt time.Time
	// probes holds when each was started.
	probes []time.Time
}

func newFixture(t require.TestingT) *fixture {
	f := &fixture{t: t, policy: rules.Policy{
		Streak:  healthcounter.Policy{Successes: 3, Interval: interval},
		SkipAge: 3 * time.Hour, MonitorInterval: time.Minute, VpcEndpointName: "private-hcp",
	}}
	f.Now = born
	f.Plane = parse[api.HostedControlPlane](t, `{"metadata": {"namespace": "ns", "uid": "u"}, "status": {"controlPlaneEndpoint": {"host": "127.0.0.1"}}}`)
	f.Plane.CreationTimestamp = metav1.NewTime(born)
	f.setAvailable(metav1.ConditionTrue)
	return f
}

// passedFixture has just finished its streak.
func passedFixture(t require.TestingT) *fixture {
	f := newFixture(t)
	f.probe(good, good, good)
	f.is("true ProbesPassed 3 true")
	return f
}

func parse[T any](t require.TestingT, text string) *T {
	object := new(T)
	require.NoError(t, json.Unmarshal([]byte(text), object))
	return object
}

func (f *fixture) setAvailable(status metav1.ConditionStatus) {
	f.Plane.Status.Conditions = []metav1.Condition{{Type: "Degraded", Status: metav1.ConditionTrue}, {Type: "Available", Status: status}}
}

func (f *fixture) setVPC(state string) {
	f.Plane.Spec.Platform.Type = "AWS"
	f.VPC = rules.VPC{Endpoint: &api.VpcEndpoint{}}
	f.VPC.Endpoint.Status.State = state
}

func (f *fixture) decide() {
	decision := f.policy.Decide(f.Inputs)
	f.Stored, f.Memory, f.Outcome, f.requeueAt = decision.Verdict, decision.Memory, nil, decision.RequeueAt
	if decision.Probe != nil {
		f.probes = append(f.probes, f.Now)
	}
}

// awaitProbe lets time pass, by the decisions' own timers, until a probe is under way.
func (f *fixture) awaitProbe() {
	for f.decide(); !f.Memory.Probing(); f.decide() {
		f.sleep()
	}
}

func (f *fixture) sleep() {
	require.True(f.t, f.requeueAt.After(f.Now), "no timer is set")
	f.Now = f.requeueAt
}

// end ends the probe under way, and does not decide.
func (f *fixture) end(failure api.Finding) {
	f.Now = f.Now.Add(time.Millisecond)
	f.Outcome = &rules.Outcome{Started: f.probes[len(f.probes)-1], Ended: f.Now, Failure: failure}
}

func (f *fixture) probe(results ...api.Finding) {
	for _, failure := range results {
		f.awaitProbe()
		f.end(failure)
		f.decide()
	}
}

// probeWith ends one probe with the details of outcome.
func (f *fixture) probeWith(outcome rules.Outcome) {
	f.awaitProbe()
	f.end(outcome.Failure)
	f.Outcome.FailedChecks, f.Outcome.CertificateExpiry = outcome.FailedChecks, outcome.CertificateExpiry
	f.decide()
}

func (f *fixture) restart() { f.Memory, f.Outcome = rules.Memory{}, nil }

// is decides, and asserts "READY REASON COUNT [LIVE [LIVEREASON]]".
func (f *fixture) is(want string) {
	f.decide()
	v := f.Stored
	require.Equal(f.t, want, strings.TrimSpace(fmt.Sprintln(v.Ready, v.Reason, v.Count, v.Live, v.LiveReason)))
}
