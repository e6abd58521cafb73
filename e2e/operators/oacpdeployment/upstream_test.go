package oacpdeployment

import (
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
