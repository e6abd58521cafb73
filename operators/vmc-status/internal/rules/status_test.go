package rules_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/operators/vmc-status/internal/rules"
)

func TestImportedStateFollowsTheHeartbeatAlone(t *testing.T) {
	for name, test := range map[string]struct {
		age      *time.Duration
		state    string
		freshFor time.Duration
	}{
		"none":                {nil, "Pending", 0},
		"past a minute":       {new(70 * time.Second), "Active", 110 * time.Second},
		"about to expire":     {new(3*time.Minute - time.Second), "Active", time.Second},
		"as old as the limit": {new(3 * time.Minute), "Inactive", 0},
		"from the future":     {new(-time.Hour), "Active", 63 * time.Minute},
	} {
		for _, old := range []string{`""`, "Pending", "Active", "Inactive", "Failed"} {
			var f fixture
			decision := policy.Decide(vmcWith(t, "imported: false, provider: Old, kubernetes: {version: agents}, state: "+old, test.age), f.at(now))
			assert.Equal(t, shown{test.state, "Imported", "agents", "True"}, show(&decision.Status), name)
			assert.Equal(t, new(true), decision.Status.Imported, name)
			assert.Equal(t, test.freshFor, decision.FreshFor, name)
			assert.False(t, decision.NeedsProbe, name)
		}
	}
}

func TestStateIsTheClustersPhase(t *testing.T) {
	for fields, state := range map[string]string{
		"status: {phase: Pending}":      "Pending",
		"status: {phase: Provisioning}": "Provisioning",
		"status: {phase: Provisioned}":  "Provisioned",
		"status: {phase: Deleting}":     "Deleting",
		"status: {phase: Failed}":       "Failed",
		"status: {phase: Unknown}":      "Unknown",
		"status: {phase: Active}":       "Unknown",
		"status: {}":                    "Unknown",
		`metadata: {deletionTimestamp: "2026-01-01T00:00:00Z"}, spec: {paused: true}, status: {phase: Provisioned}`: "Deleting",
	} {
		status := (&fixture{cluster: clusterWith(t, "v1beta2", fields)}).decide(vmcWith(t, known+", imported: true", fresh))
		assert.Equal(t, state, status.State, fields)
		assert.Equal(t, new(false), status.Imported, fields)
	}
}

func TestWhichClusterARefNames(t *testing.T) {
	for ref, want := range map[string]string{
		"name: a":                   "team/a",
		"name: a, namespace: other": "other/a",
		"name: a, kind: Cluster, apiVersion: cluster.x-k8s.io/v1alpha3": "team/a",
		"name: a, apiVersion: cluster.x-k8s.io":                         "team/a",
		"name: a, apiVersion: v1beta1":                                  "team/a",
		"":                                                              "",
		"kind: Cluster, namespace: other":                               "",
		"name: a, kind: Machine":                                        "",
		"name: a, apiVersion: management.cattle.io/v3":                  "",
		"name: a, apiVersion: management.cattle.io":                     "",
	} {
		vmc := vmcWith(t, "clusterRef: {"+ref+"}", nil)
		if key, valid := vmc.Cluster(); valid {
			assert.Equal(t, want, key.String(), ref)
		}
		status := new(fixture).decide(vmc)
		assert.Equal(t, want == "", show(status).Resolved == "InvalidRef", ref)
		assert.Equal(t, new(false), status.Imported, ref)
	}
}

func TestWithoutAClusterStaleValuesGo(t *testing.T) {
	for reason, test := range map[string]struct {
		status  string
		cluster rules.Outcome
	}{
		"InvalidRef":       {"clusterRef: {}, state: Provisioned, provider: Old, kubernetes: {version: old}", rules.NotServed},
		"CAPINotInstalled": {known, rules.NotServed},
		"ClusterNotFound":  {known, rules.NotFound},
	} {
		f := fixture{cluster: ended[*api.Cluster](test.cluster)}
		assert.Equal(t, shown{"Unknown", "", "", reason}, show(f.decide(vmcWith(t, test.status, stale))))
		assert.Equal(t, shown{"Unknown", "", "old", reason}, show(f.decide(vmcWith(t, test.status, fresh))))
	}
}

func TestWhatAMissingInputKeepsAndWhichReasonWins(t *testing.T) {
	const status = known + ", conditions: [{type: Resolved, status: 'False', message: 'InvalidRef: from before'}]"
	cluster := clusterWith(t, "v1beta2", "spec: {topology: {classRef: {name: c}}, "+controlPlaneRef+"}, status: {phase: Provisioned}")
	class, controlPlane := found(new(api.ClusterClass)), found(parse[api.ControlPlane](t, "status: {version: v1.34.2}"))
	failedClass, failedControlPlane := ended[*api.ClusterClass](rules.Failed), ended[*api.ControlPlane](rules.Failed)

	for name, test := range map[string]struct {
		fixture fixture
		want    shown
	}{
		"all is read":           {fixture{cluster: cluster, class: class, controlPlane: controlPlane}, shown{"Provisioned", "KubeadmControlPlane", "v1.34.2", "True"}},
		"the Cluster fails":     {fixture{cluster: ended[*api.Cluster](rules.Failed)}, shown{"Provisioning", "Old", "old", "ReadFailed"}},
		"the class fails":       {fixture{cluster: cluster, class: failedClass, controlPlane: controlPlane}, shown{"Provisioned", "Old", "v1.34.2", "ReadFailed"}},
		"control plane fails":   {fixture{cluster: cluster, class: class, controlPlane: failedControlPlane}, shown{"Provisioned", "KubeadmControlPlane", "old", "ReadFailed"}},
		"the probe fails":       {fixture{cluster: cluster, class: class, probe: ended[string](rules.Failed)}, shown{"Provisioned", "KubeadmControlPlane", "old", "ReadFailed"}},
		"failure before class":  {fixture{cluster: cluster, controlPlane: failedControlPlane}, shown{"Provisioned", "", "old", "ReadFailed"}},
		"class before the rest": {fixture{cluster: cluster}, shown{"Provisioned", "", "", "ClassNotFound"}},
		"no control plane":      {fixture{cluster: cluster, class: class}, shown{"Provisioned", "KubeadmControlPlane", "", "ControlPlaneNotFound"}},
		"its kind is unserved": {
			fixture{cluster: cluster, class: class, controlPlane: ended[*api.ControlPlane](rules.NotServed)},
			shown{"Provisioned", "KubeadmControlPlane", "", "ControlPlaneNotFound"},
		},
		"it reports no version": {
			fixture{cluster: cluster, class: class, controlPlane: found(new(api.ControlPlane))},
			shown{"Provisioned", "KubeadmControlPlane", "", "VersionNotReported"},
		},
		"the Cluster is awaited": {fixture{cluster: ended[*api.Cluster](rules.Awaited)}, shown{"Provisioning", "Old", "old", "InvalidRef"}},
		"the probe is awaited":   {fixture{cluster: cluster, class: class, probe: ended[string](rules.Awaited)}, shown{"Provisioned", "KubeadmControlPlane", "old", "InvalidRef"}},
	} {
		assert.Equal(t, test.want, show(test.fixture.decide(vmcWith(t, status, nil))), name)
	}
}

func TestAFailedReadStillGivesAState(t *testing.T) {
	status := (&fixture{cluster: ended[*api.Cluster](rules.Failed)}).decide(vmcWith(t, "clusterRef: {name: prod}", nil))
	require.Equal(t, "Unknown", status.State)
	require.Equal(t, "ReadFailed: Cluster team/prod: it broke", status.Condition(api.Resolved).Message)
}

func TestVerrazzanosVMCOnlyLosesOurConditions(t *testing.T) {
	vmc := vmcWith(t, known+", conditions: [{type: Reachable, status: 'True'}, {type: Ready, status: 'True'}, {type: Resolved, status: 'True'}]", stale)
	vmc.Finalizers = []string{"managedcluster.verrazzano.io"}
	want := vmc.Status
	want.Conditions = want.Conditions[1:2]
	require.Equal(t, &want, new(fixture).decide(vmc))

	takenOver := rules.Policy{AgentTimeout: time.Minute, TakeOver: true}.Decide(vmc, rules.Inputs{Now: now})
	require.Equal(t, shown{"Unknown", "", "", "ClusterNotFound"}, show(&takenOver.Status))
}
