package capi_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"fleetops.dev/e2e/capi"
	"fleetops.dev/e2e/cluster"
	mhc "fleetops.dev/e2e/operators/mhcwebhook"
)

// coverage names Machines. Blocked holds a sentence for each check that is.
type coverage struct{ Uncovered, Shared, Blocked []string }

func auditedCoverage(t cluster.T, namespace string) (found coverage) {
	var findings []struct{ Name, Rule, Message string }
	require.NoError(t, json.Unmarshal([]byte(management.Command(t, mhc.Operator, "audit", "-n", namespace, "-o", "json").Must(t)), &findings))
	for _, finding := range findings {
		switch finding.Rule {
		case "machine-uncovered":
			found.Uncovered = append(found.Uncovered, finding.Name)
		case "machine-shared":
			found.Shared = append(found.Shared, finding.Name)
		case "remediation-blocked":
			found.Blocked = append(found.Blocked, finding.Name+" "+finding.Message)
		}
	}
	return found
}

func controllersCoverage(t cluster.T, workload capi.Workload) (found coverage) {
	targeted := map[string]int{}
	for _, object := range workload.Objects(t, cluster.MachineHealthChecks) {
		var check clusterv1.MachineHealthCheck
		object.Into(t, &check)
		for _, machine := range check.Status.Targets {
			targeted[machine]++
		}
		if status := check.Status; meta.IsStatusConditionFalse(status.Conditions, clusterv1.MachineHealthCheckRemediationAllowedCondition) {
			found.Blocked = append(found.Blocked, fmt.Sprintf("%s is blocking remediation now: %d of its %d Machines are unhealthy or have not started",
				check.Name, ptr.Deref(status.ExpectedMachines, 0)-ptr.Deref(status.CurrentHealthy, 0), ptr.Deref(status.ExpectedMachines, 0)))
		}
	}
	for _, machine := range workload.Objects(t, cluster.Machines) {
		switch count := targeted[machine.GetName()]; {
		case count == 0:
			found.Uncovered = append(found.Uncovered, machine.GetName())
		case count > 1:
			found.Shared = append(found.Shared, machine.GetName())
		}
	}
	return found
}

func TestAnAuditAgreesWithClusterAPIsController(t *testing.T) {
	t.Parallel()
	namespace := management.NamespaceWithClass(t)
	workload := management.CreateWorkload(t, capi.WorkloadSpec{Namespace: namespace, Name: "harbour", Version: oldVersion, Workers: 3})
	workload.AwaitSettled(t)
	await := func(uncovered, shared, blocked int) {
		t.Helper()
		cluster.Eventually(t, func(t cluster.T) {
			want := controllersCoverage(t, workload)
			require.Equal(t, []int{uncovered, shared, blocked}, []int{len(want.Uncovered), len(want.Shared), len(want.Blocked)})
			require.Equal(t, want, auditedCoverage(t, namespace))
		})
	}
	await(0, 0, 0)

	t.Log("The workers lose their check, and the control plane gets a second one.")
	management.Patch(t, workload.Ref, `
spec: {topology: {workers: {machineDeployments: [{class: default-worker, name: general, replicas: 3, healthCheck: {enabled: false}}]}}}`)
	check := healthCheck(mhc.V1Beta2, namespace)
	check.Name, check.Template, check.Selector.MatchLabels = "second", nil, map[string]string{clusterv1.MachineControlPlaneLabel: ""}
	management.CreateObject(t, check.Object(t))
	await(3, 1, 0)

	t.Log("One worker opts out, and a check finds the other two unhealthy, which is more than it allows.")
	worker := workload.Objects(t, cluster.Machines, clusterv1.MachineDeploymentNameLabel)[0]
	management.Patch(t, worker.Ref(), "metadata: {annotations: {"+clusterv1.MachineSkipRemediationAnnotation+": ''}}")
	check.Name, check.Selector.MatchLabels = "strict", map[string]string{mhc.PoolLabel: worker.GetLabels()[mhc.PoolLabel]}
	check.Limit, check.Nodes = new(intstr.FromInt32(0)), []mhc.Condition{{Type: "Ready", Status: "True"}}
	management.CreateObject(t, check.Object(t))
	await(1, 1, 1)
	workload.Delete(t)
}
