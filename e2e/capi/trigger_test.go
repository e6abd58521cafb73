package capi_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"fleetops.dev/e2e/capi"
	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/proxy"
)

// createTrigger has a RollingUpgrade submitted for each new version of a MachineDeployment.
func createTrigger(t *testing.T, deployment cluster.Ref) cluster.Ref {
	objects := management.Create(t, fmt.Sprintf(`
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {namespace: %[1]s, name: %[2]s}
rules:
  - {apiGroups: [cluster.x-k8s.io], resources: [machinedeployments], verbs: [get]}
  - {apiGroups: [upgrademgr.keikoproj.io], resources: [rollingupgrades], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {namespace: %[1]s, name: %[2]s}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: %[2]s}
subjects: [{kind: ServiceAccount, namespace: %[1]s, name: %[2]s}]
---
apiVersion: v1
kind: ServiceAccount
metadata: {namespace: %[1]s, name: %[2]s}
---
apiVersion: fleetops.dev/v1alpha1
kind: UpgradeTrigger
metadata: {namespace: %[1]s, name: %[2]s}
spec:
  serviceAccountName: %[2]s
  source: {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDeployment, name: %[2]s, revisionPath: .spec.template.spec.version}
  statusPath: .status.currentStatus
  successValues: [completed]
  failureValues: [error]
  template: |
    apiVersion: upgrademgr.keikoproj.io/v1alpha1
    kind: RollingUpgrade
    spec:
      asgName: workers-{{ .Revision }}
`, deployment.Namespace, deployment.Name))
	return objects[len(objects)-1].Ref()
}

func TestATriggerOnAMachineDeploymentFiresOncePerUpgrade(t *testing.T) {
	t.Parallel()
	namespace := management.NamespaceWithClass(t)
	workload := management.CreateWorkload(t, capi.WorkloadSpec{Namespace: namespace, Name: "quay", Version: oldVersion, Workers: 1})

	// The trigger is there early, so that it sees all of Cluster API's writes to a new MachineDeployment.
	var deployment cluster.Ref
	cluster.Eventually(t, func(t cluster.T) { deployment = workload.Object(t, cluster.MachineDeployments).Ref() })
	trigger := createTrigger(t, deployment)
	workload.AwaitSettled(t)
	require.Equal(t, oldVersion, management.Await(t, trigger, ".status.phase", "Baseline").Field(".status.revision"))

	release := workload.HoldMachine(t, workload.Object(t, cluster.Machines, clusterv1.MachineDeploymentNameLabel).Ref())
	workload.Upgrade(t, newVersion)
	cluster.Within(t, capi.Patience, func(t cluster.T) {
		require.Equal(t, "Running", management.Get(t, trigger).Field(".status.phase"))
	})
	submitted := management.List(t, cluster.RollingUpgrades.Stored(), namespace)
	require.Len(t, submitted, 1)
	require.Equal(t, "workers-"+newVersion, submitted[0].Field(".spec.asgName"))

	// The run ends while Cluster API is still replacing Machines, so a second one would be free to start.
	management.PatchStatus(t, submitted[0].Ref(), "status: {currentStatus: completed}")
	management.Await(t, trigger, ".status.phase", "Succeeded")
	management.Await(t, submitted[0].Ref(), ".metadata.finalizers[*]", "")
	release()
	workload.AwaitSettled(t)
	awaitUpgradedVMC(t, workload)
	requireQuiet(t, workload)

	record := management.Get(t, trigger)
	require.Equal(t, "Succeeded", record.Field(".status.phase"))
	require.Equal(t, newVersion, record.Field(".status.revision"))
	require.Equal(t, "1", record.Field(".status.run"))
	creates := slices.DeleteFunc(writes("crd-upgrade", namespace), func(r proxy.Request) bool { return r.Verb != "create" || !r.Succeeded() })
	require.Len(t, creates, 1)
}
