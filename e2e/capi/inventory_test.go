package capi_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"fleetops.dev/e2e/capi"
	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators/vmcstatus"
)

// listed is a cluster's row in vmc-status list, with its ClusterProfile's two conditions.
type listed struct {
	Health, Reachable, Upgrading                 string
	Version, DesiredVersion, OldestWorkerVersion string
	ControlPlaneHealthy, Joined                  string
}

func TestAClustersRowAndProfileAreTrueThroughAnUpgradeAnOutageAndAPause(t *testing.T) {
	t.Parallel()
	namespace := management.NamespaceWithClass(t)
	stopRecording := recordRows(t, namespace)
	workload := management.CreateWorkload(t, capi.WorkloadSpec{Namespace: namespace, Name: "quay", Version: oldVersion, Workers: 1})
	profile := vmcstatus.ClusterProfiles.Stored().Ref(namespace, "quay")
	await := func(want listed, cause string, flags ...string) {
		t.Helper()
		// Running the command at each poll would take the CPU from Cluster API.
		cluster.Within(t, capi.Patience, func(t cluster.T) {
			vmc, published := management.Get(t, vmcOf(workload)), management.Get(t, profile)
			require.Equal(t, want.Version+want.OldestWorkerVersion, vmc.Field(".status.kubernetes.version")+vmc.Field(".status.kubernetes.oldestWorkerVersion"))
			require.Equal(t, want.Upgrading, vmc.Field(`.status.conditions[?(@.type=="Upgrading")].status`))
			require.Equal(t, want.ControlPlaneHealthy, published.Field(`.status.conditions[?(@.type=="ControlPlaneHealthy")].status`))

			var rows []struct {
				listed
				Cause string
			}
			output := management.Command(t, "vmc-status", append([]string{"list", "-n", namespace, "-o", "json"}, flags...)...).Must(t)
			require.NoError(t, json.Unmarshal([]byte(output), &rows))
			require.Len(t, rows, 1)
			rows[0].ControlPlaneHealthy, rows[0].Joined = want.ControlPlaneHealthy, published.Field(`.status.conditions[?(@.type=="Joined")].status`)
			require.Equal(t, want, rows[0].listed)
			require.Regexp(t, cause, rows[0].Cause)
		})
	}

	t.Log("While it is being created, it is never called unreachable.")
	workload.AwaitSettled(t)
	await(listed{"Healthy", "True", "False", oldVersion, oldVersion, oldVersion, "True", "True"}, "^$")
	management.Await(t, vmcOf(workload), ".status.nodes", `{"desired":2,"ready":2}`)
	management.Await(t, profile, ".status.accessProviders[*].name", "kubeconfig-secretreader")
	for _, row := range stopRecording() {
		require.NotEqual(t, "False", row.Reachable)
	}

	t.Log("With its workers behind, it is upgrading and old.")
	release := workload.HoldMachine(t, workload.Object(t, cluster.Machines, clusterv1.MachineDeploymentNameLabel).Ref())
	workload.Upgrade(t, newVersion)
	await(listed{"Healthy", "True", "True", newVersion, newVersion, oldVersion, "True", "True"}, "^The workers are going", "--upgrading", "--older-than", "1.34")
	release()
	workload.AwaitSettled(t)
	healthy := listed{"Healthy", "True", "False", newVersion, newVersion, newVersion, "True", "True"}
	await(healthy, "^$")

	t.Log("Its API server stops answering.")
	workload.SetListening(t, false)
	await(listed{"Unhealthy", "False", "False", newVersion, newVersion, newVersion, "False", "True"}, "Remote connection probe failed", "--unhealthy")

	t.Log("Paused, its frozen conditions are not believed.")
	workload.SetPaused(t, true)
	await(listed{"Unknown", "Unknown", "Unknown", newVersion, newVersion, newVersion, "Unknown", "True"}, "paused")
	workload.SetListening(t, true)
	workload.SetPaused(t, false)
	await(healthy, "^$")

	t.Log("Deleted, it leaves the inventory.")
	release = workload.HoldMachine(t, workload.Object(t, cluster.Machines, clusterv1.MachineDeploymentNameLabel).Ref())
	workload.Delete(t)
	management.Await(t, profile, `.status.conditions[?(@.type=="Joined")].status`, "False")
	release()
	workload.AwaitGone(t)
	cluster.Eventually(t, func(t cluster.T) {
		require.False(t, management.Exists(t, vmcOf(workload)))
		require.False(t, management.Exists(t, profile))
	})
}
