package capi_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"fleetops.dev/e2e/capi"
	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/proxy"
)

const (
	provider = "KubeadmControlPlane on DevCluster Infrastructure"
	// quietPeriod is longer than the 10 seconds between Cluster API's probes of a workload cluster.
	quietPeriod = 12 * time.Second
)

// row is what a VMC says.
type row struct{ State, Reachable, Version, Provider, Resolved string }

func rowOf(vmc cluster.Object) row {
	return row{
		State:     vmc.Field(".status.state"),
		Reachable: vmc.Field(`.status.conditions[?(@.type=="Reachable")].status`),
		Version:   vmc.Field(".status.kubernetes.version"),
		Provider:  vmc.Field(".status.provider"),
		Resolved:  vmc.Field(`.status.conditions[?(@.type=="Resolved")].status`),
	}
}

func vmcOf(workload capi.Workload) cluster.Ref {
	return cluster.ManagedClusters.Stored().Ref(workload.Ref.Namespace, workload.Ref.Name)
}

func awaitRow(t *testing.T, workload capi.Workload, want row) {
	t.Helper()
	cluster.Eventually(t, func(t cluster.T) { require.Equal(t, want, rowOf(management.Get(t, vmcOf(workload)))) })
}

// awaitUpgradedVMC waits for the last write that the upgrade of a cluster with one worker causes.
func awaitUpgradedVMC(t *testing.T, workload capi.Workload) {
	t.Helper()
	awaitRow(t, workload, row{"Provisioned", "True", newVersion, provider, "True"})
	// The Cluster's own status trails its Machines, and the profile trails the VMC.
	cluster.Eventually(t, func(t cluster.T) {
		vmc := management.Get(t, vmcOf(workload))
		require.Equal(t, newVersion, vmc.Field(".status.kubernetes.oldestWorkerVersion"))
		require.JSONEq(t, `{"desired": 2, "ready": 2}`, vmc.Field(".status.nodes"))
		require.Equal(t, "True True False True", vmc.Field(".status.conditions[*].status"))
	})
	cluster.AwaitSilence(t, 3*time.Second, func() []proxy.Request { return writes("vmc-status", workload.Ref.Namespace) })
}

// recordRows watches a namespace's VMCs. stop returns every row that they had, oldest first.
func recordRows(t *testing.T, namespace string) (stop func() []row) {
	watch, err := management.Client(t, cluster.ManagedClusters.Stored(), namespace).Watch(t.Context(), metav1.ListOptions{ResourceVersion: "0"})
	require.NoError(t, err)
	recorded := make(chan []row, 1)
	go func() {
		var rows []row
		for event := range watch.ResultChan() {
			if vmc, ok := event.Object.(*unstructured.Unstructured); ok {
				rows = append(rows, rowOf(cluster.Object{Unstructured: vmc}))
			}
		}
		recorded <- rows
	}()
	return func() []row {
		watch.Stop()
		return <-recorded
	}
}

// requireQuiet checks that no operator writes, and that the topology controller does not fight our webhook's defaults.
func requireQuiet(t *testing.T, workload capi.Workload) {
	t.Helper()
	counts := func() map[string]int {
		counts := map[string]int{}
		for operator := range replicas {
			counts["writes by "+operator] = len(writes(operator, workload.Ref.Namespace))
		}
		for _, check := range workload.Objects(t, cluster.MachineHealthChecks) {
			counts["generation of "+check.Ref().String()] = int(check.GetGeneration())
		}
		return counts
	}
	before := counts()
	// An edit that means nothing still makes every controller look at the cluster again.
	management.Patch(t, workload.Ref, "metadata: {annotations: {example.com/touched: '"+time.Now().Format(time.RFC3339)+"'}}")
	cluster.Sleep(t, quietPeriod)
	all := writes("vmc-status", workload.Ref.Namespace)
	for _, write := range all[before["writes by vmc-status"]:] {
		t.Logf("%s: %s", write, write.Body)
	}
	require.Equal(t, before, counts())
}

func TestAVMCIsTrueThroughItsClustersLife(t *testing.T) {
	t.Parallel()
	namespace := management.NamespaceWithClass(t)
	stopRecording := recordRows(t, namespace)

	t.Log("Paused from the start, the Cluster has only its class to go by.")
	workload := management.CreateWorkload(t, capi.WorkloadSpec{Namespace: namespace, Name: "harbour", Version: oldVersion, Workers: 1, Paused: true})
	awaitRow(t, workload, row{"Unknown", "Unknown", "", provider, "False"})

	t.Log("Created, it has a health check for the control plane and one for the workers.")
	workload.SetPaused(t, false)
	workload.AwaitSettled(t)
	awaitRow(t, workload, row{"Provisioned", "True", oldVersion, provider, "True"})
	checks := workload.Objects(t, cluster.MachineHealthChecks)
	require.Len(t, checks, 2)
	for _, check := range checks {
		management.Await(t, check.Ref(), ".status.currentHealthy", "1")
	}

	t.Log("Halfway through an upgrade, the oldest version counts.")
	release := workload.HoldMachine(t, workload.Object(t, cluster.Machines, clusterv1.MachineControlPlaneLabel).Ref())
	workload.Upgrade(t, newVersion)
	cluster.Within(t, capi.Patience, func(t cluster.T) {
		require.Equal(t, oldVersion+" "+newVersion, workload.Object(t, cluster.KubeadmControlPlanes).Field(".status.versions[*].version"))
	})
	cluster.Throughout(t, 2*time.Second, func(t cluster.T) {
		require.Equal(t, oldVersion, rowOf(management.Get(t, vmcOf(workload))).Version)
	})

	t.Log("Upgraded and settled, nothing is written.")
	release()
	workload.AwaitSettled(t)
	awaitUpgradedVMC(t, workload)
	requireQuiet(t, workload)

	var states, versions []string
	for _, row := range stopRecording() {
		states, versions = append(states, row.State), append(versions, row.Version)
	}
	require.Equal(t, []string{"", oldVersion, newVersion}, slices.Compact(versions))
	require.Equal(t, []string{"Provisioned"}, slices.Compact(states[slices.Index(states, "Provisioned"):]))

	t.Log("Deleted, it keeps its VMC for as long as it exists.")
	release = workload.HoldMachine(t, workload.Object(t, cluster.Machines, clusterv1.MachineDeploymentNameLabel).Ref())
	workload.Delete(t)
	awaitRow(t, workload, row{"Deleting", "True", newVersion, provider, "True"})
	release()
	workload.AwaitGone(t)
	cluster.Eventually(t, func(t cluster.T) { require.False(t, management.Exists(t, vmcOf(workload))) })
}
