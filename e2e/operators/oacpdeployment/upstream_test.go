package oacpdeployment

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"fleetops.dev/e2e/cluster"
)

func TestAFightEndsInOneConflictThatNamesTheRival(t *testing.T) {
	s := newSite(t)
	process := converged(t, s)
	const hostPrefix = ".spec.networking.clusterNetwork[0].hostPrefix"
	changeBack := func() {
		_, err := local.Client(t, installs, s.namespace).Patch(t.Context(), s.name, types.MergePatchType,
			[]byte(`{"spec":{"networking":{"clusterNetwork":[{"cidr":"10.128.0.0/14","hostPrefix":24}]}}}`), metav1.PatchOptions{FieldManager: "the-provider"})
		require.NoError(t, err)
	}
	for range 3 {
		changeBack()
		local.Await(t, s.install(), hostPrefix, "23")
	}
	changeBack()
	require.Contains(t, local.AwaitEvent(t, s.deployment(), "Conflict").Note, `field manager "the-provider" keeps changing back spec.networking.clusterNetwork`)
	awaitOutcome(t, process, "Conflict", 1)

	process.Proxy.Reset()
	local.Patch(t, s.install(), "metadata: {labels: {touched: again}}")
	cluster.Throughout(t, silence, func(t cluster.T) { require.Empty(t, calls(process)) })
	require.Len(t, local.Events(t, s.deployment(), "Conflict"), 1)

	local.Patch(t, s.deployment(), `metadata: {annotations: {cluster.x-k8s.io/paused: ""}}`)
	awaitOutcome(t, process, "Paused", 1)
}

func TestTheHandOverPatchLeavesTheProviderItsClusterDeployments(t *testing.T) {
	name := newSite(t).name
	const all = "[create, delete, get, list, patch, update, watch]"
	local.Create(t, fmt.Sprintf(`
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: %s}
rules:
  - {apiGroups: [""], resources: [configmaps], verbs: %[2]s}
  - {apiGroups: [""], resources: [secrets], resourceNames: [one], verbs: [get]}
  - {apiGroups: [extensions.hive.openshift.io], resources: [agentclusterinstalls], verbs: %[2]s}
  - {apiGroups: [hive.openshift.io], resources: [clusterdeployments, clusterimagesets], verbs: %[2]s}
  - {apiGroups: [infrastructure.cluster.x-k8s.io], resources: ["*"], verbs: [create]}
  - {nonResourceURLs: [/metrics], verbs: [get]}
`, name, all))
	const reads = `["delete","get","list","watch"]`
	template := cluster.Path("operators", operator, "hand-over", "provider-role.tmpl")
	for range 2 {
		patch := local.Kubectl(t, "", "get", "clusterrole", name, "-o", "go-template-file="+template).Must(t)
		local.Kubectl(t, "", "patch", "clusterrole", name, "--type=merge", "--patch", patch).Must(t)
		require.JSONEq(t, `[
			{"apiGroups": [""], "resources": ["configmaps"], "verbs": `+reads+`},
			{"apiGroups": [""], "resources": ["secrets"], "resourceNames": ["one"], "verbs": ["get"]},
			{"apiGroups": ["extensions.hive.openshift.io"], "resources": ["agentclusterinstalls"], "verbs": `+reads+`},
			{"apiGroups": ["hive.openshift.io"], "resources": ["clusterdeployments"], "verbs": ["create","delete","get","list","patch","update","watch"]},
			{"apiGroups": ["hive.openshift.io"], "resources": ["clusterimagesets"], "verbs": `+reads+`},
			{"apiGroups": ["infrastructure.cluster.x-k8s.io"], "resources": ["*"], "verbs": ["create"]},
			{"nonResourceURLs": ["/metrics"], "verbs": ["get"]}]`,
			local.Kubectl(t, "", "get", "clusterrole", name, "-o", "jsonpath={.rules}").Must(t))
	}
}
