// Package mhctest builds MachineHealthChecks for tests.
package mhctest

import (
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"fleetops.dev/operators/mhc-webhook/internal/mhc"
)

var clean = map[*mhc.Version]string{
	mhc.V1Beta1: `{nodeStartupTimeout: 10m, maxUnhealthy: 100%, unhealthyConditions: [{type: Ready, status: Unknown, timeout: 5m}]}`,
	mhc.V1Beta2: `{checks: {nodeStartupTimeoutSeconds: 600, unhealthyNodeConditions: [{type: Ready, status: Unknown, timeoutSeconds: 300}]}}`,
}

// JSON returns team/workers of cluster a, which has its defaults and breaks no
// rule, after merge patches that are written as YAML.
func JSON(t testing.TB, version *mhc.Version, patches ...string) []byte {
	t.Helper()
	object := []byte("{}")
	for _, patch := range append([]string{
		"{kind: MachineHealthCheck, apiVersion: cluster.x-k8s.io/" + version.Name + "}",
		"metadata: {namespace: team, name: workers, labels: {cluster.x-k8s.io/cluster-name: a}}",
		"spec: {clusterName: a, selector: {matchLabels: {pool: workers}}}",
		"spec: " + clean[version],
	}, patches...) {
		if patch == "" {
			continue
		}
		text, err := yaml.YAMLToJSON([]byte(patch))
		require.NoError(t, err, patch)
		object, err = jsonpatch.MergePatch(object, text)
		require.NoError(t, err, patch)
	}
	return object
}

// View returns the view of what JSON does.
func View(t testing.TB, version *mhc.Version, patches ...string) *mhc.Check {
	t.Helper()
	read := mhc.Read[mhc.V1Beta2Spec]
	if version == mhc.V1Beta1 {
		read = mhc.Read[mhc.V1Beta1Spec]
	}
	view, err := read(JSON(t, version, patches...), "")
	require.NoError(t, err)
	return view
}
