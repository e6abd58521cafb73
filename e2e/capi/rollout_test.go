package capi_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"fleetops.dev/e2e/capi"
	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators/crdupgrade"
)

func TestARolloutUpgradesThreeClustersAndAnUnhealthyCanaryHoldsTheOthers(t *testing.T) {
	t.Parallel()
	namespace := management.NamespaceWithClass(t)
	var workloads []capi.Workload
	// The canary's name sorts last, so only its stage can put it first.
	for _, name := range []string{"alder", "birch", "willow"} {
		workloads = append(workloads, management.CreateWorkload(t, capi.WorkloadSpec{Namespace: namespace, Name: name, Version: oldVersion, Workers: 1}))
	}
	others, canary := workloads[:2], workloads[2]
	management.Patch(t, canary.Ref, "metadata: {labels: {ring: canary}}")
	for _, workload := range workloads {
		workload.AwaitSettled(t)
	}

	// The patch and both expressions are the example's.
	example := crdupgrade.RolloutExample(t, "clusters.yaml")
	spec := example[len(example)-1]
	unstructured.RemoveNestedField(spec.Object, "spec", "windows")
	crdupgrade.Allow(t, management.Cluster, "", namespace, "patch clusters.cluster.x-k8s.io")
	rollout := crdupgrade.CreateRollout(t, management.Cluster, namespace, spec.Field(".spec"), fmt.Sprintf(`
serviceAccountName: runner
revision: %s
stages:
  - {name: canary, selector: {matchLabels: {ring: canary}}, soak: 2s}
  - {name: production, approval: true, maxParallel: 2}
`, newVersion))
	await := func(state string, running ...string) {
		cluster.Within(t, capi.Patience, func(t cluster.T) { rollout.Is(t, state, running...) })
	}
	await("Approval 1/3")
	require.Equal(t, newVersion, management.Get(t, canary.Ref).Field(".status.workers.versions[*].version"))

	// Cluster API itself then reports the canary as not available, since nothing sets that condition.
	management.Patch(t, canary.Ref, "spec: {availabilityGates: [{conditionType: SmokeTestPassed}]}")
	await("Unhealthy 1/3")
	management.Command(t, "crd-upgrade", "rollout", "approve", "-n", namespace, rollout.Name, "production").Must(t)
	await("Unhealthy 1/3")
	cluster.Throughout(t, 5*time.Second, func(t cluster.T) {
		for _, write := range writes("crd-upgrade", namespace) {
			require.False(t, slices.ContainsFunc(others, func(other capi.Workload) bool { return other.Ref.Name == write.Name }), "%s", write)
		}
	})

	management.Patch(t, canary.Ref, "spec: {availabilityGates: null}")
	await("Succeeded 3/3")
	for _, workload := range workloads {
		require.Equal(t, newVersion, management.Get(t, workload.Ref).Field(".spec.topology.version"))
		workload.AwaitSettled(t)
	}
}
