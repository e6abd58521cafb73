// Package apitest builds MachineHealthChecks for tests.
package apitest

import (
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"fleetops.dev/operators/mhc-webhook/internal/api"
)

var clean = map[*api.Version]string{
	api.V1Beta1: `{nodeStartupTimeout: 10m, maxUnhealthy: 100%, unhealthyConditions: [{type: Ready, status: Unknown, timeout: 5m}]}`,
	api.V1Beta2: `{checks: {nodeStartupTimeoutSeconds: 600, unhealthyNodeConditions: [{type: Ready, status: Unknown, timeoutSeconds: 300}]}}`,
}

// JSON returns team/workers of cluster a, which has its defaults and breaks no
// rule, after merge patches that are written as YAML.
func JSON(t testing.TB, version *api.Version, patches ...string) []byte {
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
func View(t testing.TB, version *api.Version, patches ...string) *api.Check {
	t.Helper()
	return Lean(t, version, JSON(t, version, patches...))
}

// Lean reads an object as admission does.
func Lean(t testing.TB, version *api.Version, raw []byte) *api.Check {
	t.Helper()
	if version.IsV1Beta1() {
		return lean[api.V1Beta1Spec](t, raw)
	}
	return lean[api.V1Beta2Spec](t, raw)
}

func lean[S api.VersionedSpec](t testing.TB, raw []byte) *api.Check {
	object, err := api.Decode[S](raw)
	require.NoError(t, err)
	view, err := object.View("")
	require.NoError(t, err)
	return view
}
