package rules_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/operators/vmc-status/internal/rules"
)

// conditions takes each as "Type=Status" or "Type=Status=message".
func conditions(all ...string) string {
	for i, text := range all {
		parts := append(strings.SplitN(text, "=", 3), "")
		all[i] = fmt.Sprintf("{type: %s, status: %q, message: %q}", parts[0], parts[1], parts[2])
	}
	return "conditions: [" + strings.Join(all, ", ") + "]"
}

func TestHealth(t *testing.T) {
	const up = "RemoteConnectionProbe=True"
	healthy := conditions(up, "Available=True", "ControlPlaneAvailable=True")
	noQuorum := conditions(up, "Available=False=* ControlPlaneAvailable:\n  * no \x1bquorum", "ControlPlaneAvailable=False")
	// want is Reachable, Available, ControlPlaneHealthy, Joined and the health.
	for name, test := range map[string]struct {
		version, fields, status string
		age                     *time.Duration
		want, cause             string
	}{
		"healthy":       {status: healthy, want: "True True True True Healthy"},
		"no quorum":     {status: noQuorum, want: "True False False True Unhealthy", cause: "ControlPlaneAvailable: * no \ufffdquorum"},
		"with an agent": {status: noQuorum, age: fresh, want: "True False False True Unhealthy", cause: "quorum"},
		"only its workers are down": {
			status: conditions(up, "Available=False=workers", "ControlPlaneAvailable=True"), want: "True False True True Unhealthy", cause: "workers",
		},
		"cut off": {
			status: conditions("RemoteConnectionProbe=False=timed out", "ControlPlaneAvailable=True", "ControlPlaneInitialized=True"),
			want:   "False Unknown False True Unhealthy", cause: "timed out",
		},
		"paused": {fields: "spec: {paused: true},", status: healthy, want: "Unknown Unknown Unknown Unknown Unknown", cause: "paused"},
		"paused by annotation": {
			fields: "metadata: {annotations: {cluster.x-k8s.io/paused: ''}},", status: noQuorum + ", initialization: {controlPlaneInitialized: true}",
			want: "Unknown Unknown Unknown True Unknown", cause: "paused",
		},
		"not resumed yet":       {status: conditions(up, "Available=True", "Paused=True"), want: "Unknown Unknown Unknown Unknown Unknown", cause: "paused"},
		"paused, with an agent": {fields: "spec: {paused: true},", status: healthy, age: fresh, want: "True Unknown True True Unknown", cause: "paused"},
		"not initialized": {
			status: conditions("RemoteConnectionProbe=False", "Available=False=no machine", "ControlPlaneInitialized=False"),
			want:   "Unknown Unknown Unknown False Unknown", cause: "not initialized yet: no machine",
		},
		"not probed yet": {
			status: conditions("RemoteConnectionProbe=False=Remote connection not established yet", "ControlPlaneInitialized=True"),
			want:   "Unknown Unknown Unknown True Unknown", cause: "does not say",
		},
		"being deleted": {
			fields: "metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'},", status: conditions(up, "Available=False"),
			want: "True False True False Unknown", cause: "being deleted",
		},
		"v1beta1 with new conditions": {version: "v1beta1", status: conditions("Ready=True") + ", v1beta2: {" + noQuorum + "}", want: "True False False True Unhealthy", cause: "quorum"},
		"v1beta1 with only old ones": {
			version: "v1beta1", status: conditions("Ready=False=etcd is down", "ControlPlaneReady=False", "ControlPlaneInitialized=True"),
			want: "Unknown False False True Unhealthy", cause: "etcd is down",
		},
	} {
		if test.version == "" {
			test.version = "v1beta2"
		}
		f := fixture{cluster: clusterWith(t, test.version, test.fields+"status: {phase: Provisioned, "+test.status+"}")}
		f.cluster.Value.Trim()
		decision := policy.Decide(vmcWith(t, known, test.age), f.at(now))
		status := &decision.Status
		health, cause := rules.Assess(status)
		got := fmt.Sprintln(status.Condition(api.Reachable).Status, status.Condition(api.Available).Status, decision.ControlPlaneHealthy.Status, decision.Joined.Status, health)
		assert.Equal(t, test.want+"\n", got, name)
		assert.Contains(t, cause, test.cause, name)
		assert.Equal(t, test.cause == "", cause == "", name)
	}
}

func TestAnImportedClustersHealthIsItsHeartbeat(t *testing.T) {
	for want, age := range map[string]*time.Duration{"Unknown Unknown Unknown": nil, "Healthy True True": fresh, "Unhealthy Unknown True": stale} {
		decision := policy.Decide(vmcWith(t, "nodes: {ready: 1}, "+conditions("Available=True"), age), rules.Inputs{Now: now})
		health, _ := rules.Assess(&decision.Status)
		assert.Equal(t, want+"\n", fmt.Sprintln(health, decision.ControlPlaneHealthy.Status, decision.Joined.Status))
		assert.Empty(t, decision.Status.Condition(api.Available))
		assert.Nil(t, decision.Status.Nodes)
	}
}

func TestAClusterThatCannotBeReadIsNotCalledHealthy(t *testing.T) {
	f := fixture{cluster: ended[*api.Cluster](rules.Failed)}
	decision := policy.Decide(vmcWith(t, known+", "+conditions("Reachable=True", "Available=True"), nil), f.at(now))
	health, _ := rules.Assess(&decision.Status)
	require.Equal(t, rules.UnknownHealth, health)
	require.EqualValues(t, "Unknown", decision.ControlPlaneHealthy.Status)
}

func TestUpgrading(t *testing.T) {
	const (
		topology = "topology: {version: v1.34.2}, "
		settled  = "spec: {version: v1.34.2}, status: {version: v1.34.2}"
		behind   = "workers: {versions: [{version: v1.33.6}, {version: v1.34.2}]}, "
	)
	for name, test := range map[string]struct{ spec, status, controlPlane, want string }{
		"settled":                {topology, "", settled, "False No upgrade"},
		"the topology is ahead":  {"topology: {version: v1.35.0}, ", "", settled, "True The control plane is going from v1.34.2 to v1.35.0"},
		"compared as numbers":    {"", "", "spec: {version: v1.10.0}, status: {version: v1.9.0}", "True The control plane"},
		"only a minor is wanted": {"", "", "spec: {version: v1.29}, status: {version: v1.29.3}", "False No upgrade"},
		"upgraded by its cloud":  {"", "", "spec: {version: v1.30.3}, status: {version: v1.30.3, autoUpgradeVersion: v1.30.9}", "False No upgrade"},
		"workers behind":         {topology, behind + conditions("TopologyReconciled=False=deferred"), settled, "True The workers are going from v1.33.6 to v1.34.2: deferred"},
		"workers left behind":    {"", behind, settled, "False No upgrade"},
		"workers rolling out":    {"", behind + conditions("RollingOut=True"), settled, "True The workers"},
		"a hook holds the end":   {topology, "conditions: [{type: TopologyReconciled, status: 'False', reason: ClusterUpgrading}]", settled, "True The upgrade to v1.34.2"},
		"an OpenShift release":   {"", "", "kind: ROSAControlPlane, spec: {version: 4.17.9}, status: {version: 4.16.8}", "True The control plane is going from 4.16.8 to 4.17.9"},
		"nothing runs yet":       {topology, "", "spec: {version: v1.34.2}", "Unknown The running"},
		"paused":                 {"paused: true, " + topology, behind, settled, "Unknown The Cluster is paused"},
	} {
		f := fixture{
			cluster:      clusterWith(t, "v1beta2", "spec: {"+test.spec+controlPlaneRef+"}, status: {"+test.status+"}"),
			controlPlane: found(parse[api.ControlPlane](t, "{"+test.controlPlane+"}")),
		}
		upgrading := f.decide(vmcWith(t, known, nil)).Condition(api.Upgrading)
		assert.Contains(t, string(upgrading.Status)+" "+upgrading.Message, test.want, name)
	}
}
