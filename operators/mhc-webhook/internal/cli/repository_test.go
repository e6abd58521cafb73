package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/operators/mhc-webhook/internal/api"
	"fleetops.dev/operators/mhc-webhook/internal/apitest"
	"fleetops.dev/pkg/operator"
)

var findingLine = regexp.MustCompile(`(?m)^\S+ (deny|warn): [^:]+: (\S+): .*\[(\S+)\]$`)

// brief returns each finding as level, field and rule.
func brief(stdout string) string {
	return strings.TrimSpace(findingLine.ReplaceAllString(stdout, "$1 $2 $3"))
}

func TestAValueWithAVariableIsLeftUnjudged(t *testing.T) {
	const label = api.ClusterLabel
	for patch, want := range map[string]string{
		"spec: {clusterName: '${NAME}', maxUnhealthy: '${LIMIT:=50%}', selector: {matchLabels: {pool: '${NAME}-md'}}}": "",
		"spec: {maxUnhealthy: 1, clusterName: '${NAME}', selector: {matchLabels: {" + label + ": shop}}}":              "",
		"spec: {maxUnhealthy: 1, selector: {matchLabels: {pool: null, '${KEY}': a}}}":                                  "",
		"spec: {maxUnhealthy: 1, nodeStartupTimeout: '${TIME}', unhealthyConditions: '${CONDITIONS}'}":                 "",
		"spec: {maxUnhealthy: 0, unhealthyRange: '${RANGE}'}":                                                          "",
		"spec: {maxUnhealthy: '${LIMIT}', selector: {matchLabels: {pool: null, " + label + ": a}}}":                    "",
		"spec: {maxUnhealthy: 1, clusterName: '${NAME}', selector: {matchLabels: null}}":                               "deny spec.selector selector-empty",
		"spec: {maxUnhealthy: '${LIMIT}', nodeStartupTimeout: 5s}":                                                     "deny spec.nodeStartupTimeout startup-too-short",
	} {
		out, notes, _ := runWithNotes(string(apitest.JSON(t, api.V1Beta1, patch)), "--rule", "no-limit=deny", "--rule", "whole-cluster=deny", "-")
		assert.Equal(t, want, brief(out), patch)
		assert.Contains(t, notes, "note: <stdin>:1: team/workers: not judged, because of a variable: spec.", patch)
	}

	// This is not YAML until the variable is filled in.
	_, notes, err := runWithNotes(strings.NewReplacer("False", "Unknown", "{pool: a}", "{pool: ${POOL}}").Replace(mixed), "-")
	require.NoError(t, err)
	assert.Contains(t, notes, "variable: spec.selector.matchLabels.pool")
}

func TestEmbeddedChecksGetTheSameRulesWithTheirOwnPaths(t *testing.T) {
	const node = "unhealthyNodeConditions: [{type: Ready, status: Unknown, timeoutSeconds: 300}]"
	for _, row := range []struct{ version, kind, spec, want string }{
		{"v1beta1", "ClusterClass", "controlPlane: {machineHealthCheck: {nodeStartupTimeout: 10s}}",
			"deny spec.controlPlane.machineHealthCheck.nodeStartupTimeout startup-too-short\nwarn spec.controlPlane.machineHealthCheck.unhealthyConditions conditions-missing"},
		{"v1beta2", "ClusterClass", "workers: {machineDeployments: [{}, {healthCheck: {checks: {" + node + "}, remediation: {triggerIf: {unhealthyInRange: '[3-1]'}}}}]}",
			"deny spec.workers.machineDeployments[1].healthCheck.remediation.triggerIf.unhealthyInRange range-invalid"},
		{"v1beta2", "Cluster", "topology: {controlPlane: {healthCheck: {checks: {" + node + "}, remediation: {triggerIf: {unhealthyLessThanOrEqualTo: '3'}}}}}",
			"deny spec.topology.controlPlane.healthCheck.remediation.triggerIf.unhealthyLessThanOrEqualTo limit-invalid"},
		{"v1beta2", "Cluster", "topology: {workers: {machineDeployments: [{healthCheck: {enabled: true, remediation: {maxInFlight: 2}}}]}}", ""},
		{"v1beta1", "Cluster", "topology: {controlPlane: {machineHealthCheck: {enable: false}}}", ""},
		{"v1beta1", "Cluster", "topology: {controlPlane: {machineHealthCheck: {enabled: false}}}", "deny spec.topology.controlPlane.machineHealthCheck.enabled field-unknown"},
		{"v1beta2", "ClusterClass", "controlPlane: {machineHealthCheck: {}}", "deny spec.controlPlane.machineHealthCheck field-unknown"},
		{"v1beta2", "ClusterClass", "controlPlane: {healthCheck: true}", "deny spec.controlPlane.healthCheck field-invalid"},
		{"v1beta2", "Clusterclass", "controlPlane: {healthCheck: {}}", "deny kind kind-unknown"},
	} {
		out, _ := run("{apiVersion: cluster.x-k8s.io/"+row.version+", kind: "+row.kind+", metadata: {name: a}, spec: {"+row.spec+"}}", "-")
		assert.Equal(t, row.want, brief(out), row.spec)
	}
}

func TestNothingIsPassedOverInSilence(t *testing.T) {
	clean := strings.NewReplacer("False", "Unknown", "120%", "2").Replace(mixed)
	for input, want := range map[string]string{
		clean + "  maxUnhealthy: 3\n":               "deny spec.maxUnhealthy key-repeated",
		clean + "apiVersion: v1\nkind: ConfigMap\n": "deny apiVersion key-repeated\ndeny kind key-repeated",
		clean + "---\n" + clean:                     "deny metadata.name name-repeated",
	} {
		out, err := run(input, "-")
		assert.ErrorIs(t, err, operator.ErrFinding)
		assert.Equal(t, want, brief(out))
	}
	_, notes, err := runWithNotes(strings.Replace(mixed, "cluster.x-k8s.io", "machine.openshift.io", 1), "-")
	require.NoError(t, err)
	assert.Contains(t, notes, "team/workers: skipped, as it is OpenShift's kind")
}

func TestChecksThatAreValidInClusterAPIPass(t *testing.T) {
	for want, object := range map[string][]byte{
		"warn spec.unhealthyConditions conditions-missing": apitest.JSON(t, api.V1Beta1, "spec: {unhealthyConditions: null}"),
		"": apitest.JSON(t, api.V1Beta2, "spec: {checks: {unhealthyNodeConditions: null, unhealthyExpressions: [{expression: 'true', message: m}]}}"),
	} {
		out, err := run(string(object), "-")
		require.NoError(t, err)
		assert.Equal(t, want, brief(out))
	}
}

func TestOnlyFilesThatAreAppliedTogetherAreCompared(t *testing.T) {
	named := func(name string) string { return string(apitest.JSON(t, api.V1Beta1, "metadata: {name: '"+name+"'}")) }
	const overlap = "warn spec.selector overlap"
	for name, row := range map[string]struct {
		files map[string]string
		want  string
	}{
		"one folder":            {map[string]string{"a.yaml": named("a"), "b.yaml": named("b")}, overlap},
		"one name in a folder":  {map[string]string{"a.yaml": named("a"), "b.yaml": named("a")}, "warn metadata.name name-repeated"},
		"two folders":           {map[string]string{"prod/a.yaml": named("a"), "test/b.yaml": named("b"), "test2/a.yaml": named("a")}, ""},
		"flavours":              {map[string]string{"cluster-template.yaml": named("a"), "cluster-template-ha.yaml": named("b")}, ""},
		"templates":             {map[string]string{"a.yaml": named("${NAME}-a"), "b.yaml": named("${NAME}-b")}, ""},
		"one template":          {map[string]string{"a.yaml": named("${NAME}-a") + named("${NAME}-b")}, overlap},
		"one kustomization":     {map[string]string{"a.yaml": named("a"), "more/b.yaml": named("b"), "kustomization.yaml": "resources: [a.yaml, more/b.yaml]"}, overlap},
		"left out of the build": {map[string]string{"a.yaml": named("a"), "b.yaml": named("b"), "kustomization.yaml": "resources: [a.yaml]"}, ""},
	} {
		folder := t.TempDir()
		for file, content := range row.files {
			require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, file)), 0o700))
			require.NoError(t, os.WriteFile(filepath.Join(folder, file), []byte(content), 0o600))
		}
		out, err := run("", folder)
		require.NoError(t, err, name)
		assert.Equal(t, row.want, brief(out), name)
	}
}

func TestAManifestsTextStaysOnItsLine(t *testing.T) {
	input := string(apitest.JSON(t, api.V1Beta1, `{metadata: {name: "a\n::notice::\e[2J"}, spec: {maxUnhealthy: "${A}", "b\r\e": 1}}`))
	for _, format := range []string{"text", "github"} {
		out, notes, _ := runWithNotes(input, "-o", format, "-")
		assert.Contains(t, out, "[field-unknown]")
		assert.NotRegexp(t, "(?m)^::notice|[\x1b\r]", out+notes)
	}
}
