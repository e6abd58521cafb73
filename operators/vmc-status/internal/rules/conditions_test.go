package rules_test

import (
	"encoding/json"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/operators/vmc-status/internal/rules"
)

func TestReachable(t *testing.T) {
	probed := func(status string) string {
		return "conditions: [{type: Available, status: 'True'}, {type: RemoteConnectionProbe, status: '" + status + "'}]"
	}
	for name, test := range map[string]struct {
		age                   *time.Duration
		version, status, want string
	}{
		"a fresh heartbeat wins":      {fresh, "v1beta2", probed("False"), "True"},
		"the probe beats a stale one": {stale, "v1beta2", probed("True"), "True"},
		"an Unknown probe is copied":  {stale, "v1beta2", probed("Unknown"), "Unknown"},
		"a failed probe":              {nil, "v1beta2", probed("False"), "False"},
		"v1beta1 nests it":            {nil, "v1beta1", "v1beta2: {" + probed("False") + "}", "False"},
		"v1beta1's own do not count":  {nil, "v1beta1", probed("False"), "Unknown"},
		"only a stale heartbeat":      {stale, "v1beta2", "", "False"},
		"nothing":                     {nil, "v1beta2", "", "Unknown"},
	} {
		f := fixture{cluster: clusterWith(t, test.version, "status: {"+test.status+"}")}
		assert.EqualValues(t, test.want, f.decide(vmcWith(t, known, test.age)).Condition(api.Reachable).Status, name)
	}
}

func TestReachableIsKeptWhileTheClusterCannotBeRead(t *testing.T) {
	f := fixture{cluster: ended[*api.Cluster](rules.Failed)}
	reachable := func(status string, age *time.Duration) string {
		return string(f.decide(vmcWith(t, status, age)).Condition(api.Reachable).Status)
	}
	assert.Equal(t, "True", reachable(known+", conditions: [{type: Reachable, status: 'True'}]", stale))
	assert.Equal(t, "True", reachable(known+", conditions: [{type: Reachable, status: 'False'}]", fresh))
	assert.Equal(t, "Unknown", reachable(known, nil))
}

func TestTheTransitionTimeMovesOnlyWithTheStatus(t *testing.T) {
	const before = "conditions: [{type: Reachable, status: 'True', message: other words, lastTransitionTime: '2020-01-01T00:00:00Z'}]"
	assert.Equal(t, "2020-01-01T00:00:00Z", new(fixture).decide(vmcWith(t, before, fresh)).Condition(api.Reachable).LastTransitionTime)
	assert.Equal(t, "2026-06-01T12:00:00Z", new(fixture).decide(vmcWith(t, before, stale)).Condition(api.Reachable).LastTransitionTime)
}

func TestADecisionIsFinalAndKeepsOthersConditions(t *testing.T) {
	const foreign = `{"message":"","reason":"Kept","status":"True","type":"Ready"}`
	random := rand.New(rand.NewPCG(1, 2))
	outcome := func() rules.Outcome { return rules.Outcome(random.IntN(int(rules.Awaited) + 1)) }
	cluster := clusterWith(t, "v1beta2", "spec: {topology: {classRef: {name: c}}, "+controlPlaneRef+"}").Value
	for range 500 {
		f := fixture{
			cluster:      rules.Read[*api.Cluster]{Outcome: []rules.Outcome{rules.Found, outcome()}[random.IntN(2)], Value: cluster},
			class:        rules.Read[*api.ClusterClass]{Outcome: outcome(), Value: new(api.ClusterClass)},
			controlPlane: rules.Read[*api.ControlPlane]{Outcome: outcome(), Value: new(api.ControlPlane)},
			probe:        rules.Read[string]{Outcome: outcome(), Value: "v1.30.0"},
		}
		status := "conditions: [{type: Reachable, status: 'False'}, " + foreign + ", {type: Resolved, status: 'True'}], " + []string{"", known}[random.IntN(2)]
		age := []*time.Duration{nil, fresh, stale}[random.IntN(3)]
		vmc := vmcWith(t, status, age)

		first := f.decide(vmc)
		require.Equal(t, vmcWith(t, status, age), vmc, "the cached VMC was changed")
		require.NotEmpty(t, first.State)
		require.Len(t, first.Conditions, map[bool]int{true: 3, false: 5}[*first.Imported])
		kept, err := json.Marshal(first.Condition("Ready"))
		require.NoError(t, err)
		require.JSONEq(t, foreign, string(kept))

		vmc.Status = *first
		require.Equal(t, *first, policy.Decide(vmc, f.at(now.Add(time.Minute))).Status)
	}
}
