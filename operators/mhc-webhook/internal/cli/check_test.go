package cli_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/operators/mhc-webhook/internal/api"
	"fleetops.dev/operators/mhc-webhook/internal/apitest"
	"fleetops.dev/operators/mhc-webhook/internal/cli"
	"fleetops.dev/pkg/operator"
)

func run(stdin string, args ...string) (stdout string, err error) {
	stdout, _, err = runWithNotes(stdin, args...)
	return stdout, err
}

func runWithNotes(stdin string, args ...string) (stdout, stderr string, err error) {
	var out, log strings.Builder
	command := cli.Check()
	command.SilenceUsage = true
	command.SetIn(strings.NewReader(stdin))
	command.SetOut(&out)
	command.SetErr(&log)
	command.SetArgs(append([]string{}, args...))
	err = command.Execute()
	return out.String(), log.String(), err
}

const mixed = `apiVersion: v1
kind: ConfigMap
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineHealthCheck
metadata: {name: workers, namespace: team}
spec:
  clusterName: a
  selector: {matchLabels: {pool: a}}
  maxUnhealthy: 120%
  unhealthyConditions:
    - type: Ready
      status: False
      timeout: 5m
`

func TestOutputs(t *testing.T) {
	for format, want := range map[string]string{
		"text": `<stdin>:10: warn: team/workers: spec.maxUnhealthy: is above 100% and acts as 100% [limit-above-100]
<stdin>:13: deny: team/workers: spec.unhealthyConditions[0].status: must be a string, not a boolean; put it in quotes [field-invalid]
`,
		"github": `::warning file=<stdin>,line=10,title=limit-above-100::team/workers: spec.maxUnhealthy: is above 100%25 and acts as 100%25 [limit-above-100]
::error file=<stdin>,line=13,title=field-invalid::team/workers: spec.unhealthyConditions[0].status: must be a string, not a boolean; put it in quotes [field-invalid]
`,
	} {
		out, err := run(mixed, "-o", format, "-")
		assert.ErrorIs(t, err, operator.ErrFinding)
		assert.Equal(t, want, out)
	}

	out, err := run(strings.Replace(mixed, "False", `"False"`, 1), "-o", "json", "-")
	require.NoError(t, err, "a warning is no failure")
	assert.JSONEq(t, `[{"file": "<stdin>", "line": 10, "kind": "MachineHealthCheck", "namespace": "team", "name": "workers", "field": "spec.maxUnhealthy",
		"rule": "limit-above-100", "level": "warn", "message": "is above 100% and acts as 100%"}]`, out)
	out, err = run("{apiVersion: v1, kind: List, items: []}", "-o", "json", "-")
	require.NoError(t, err)
	assert.JSONEq(t, "[]", out)
}

func TestFields(t *testing.T) {
	v1, v2 := api.V1Beta1, api.V1Beta2
	for _, row := range []struct {
		version     *api.Version
		patch, want string
	}{
		{v2, "spec: {unhealthyConditions: []}", `spec.unhealthyConditions: is not a field here; v1beta2 has spec.checks.unhealthyNodeConditions \[field-unknown`},
		{v1, "spec: {checks: {}}", "spec.checks: .*it belongs to v1beta2"},
		{v1, "spec: {maxunhealthy: 1}", "spec.maxunhealthy: .*write maxUnhealthy"},
		{v1, "metadata: {lables: {}}", "metadata.lables: .*there are annotations, "},
		{v1, "spec: {nodeStartupTimeout: 600}", "spec.nodeStartupTimeout: must be a duration with a unit"},
		{v2, "spec: {checks: {nodeStartupTimeoutSeconds: 10m}}", `spec.checks.nodeStartupTimeoutSeconds: .*not the string "10m"`},
		{v2, "spec: {checks: {unhealthyNodeConditions: [{type: Ready, status: Unknown}]}}", `\[0\].timeoutSeconds: is required`},
		{v1, "spec: {unhealthyRange: [1-2]}", "spec.unhealthyRange: must be a quoted range"},
		{v1, "spec: {unhealthyConditions: {type: Ready}}", "spec.unhealthyConditions: must be a list"},
		{v1, "spec: {unhealthyConditions: [null]}", `spec.unhealthyConditions\[0\]: must be a mapping`},
		{v1, "spec: {selector: {matchLabels: {gpu: true}}}", "spec.selector.matchLabels.gpu: .*put it in quotes"},
		{v1, "spec: {clusterName: 7, selector: {matchLabels: {cluster.x-k8s.io/cluster-name: '7'}}}", "spec.clusterName: must be a string"},
		{v1, "spec: null", "spec: is required"},
		{v1, "metadata: {name: null}", `\(no name\): metadata.name: is required`},
		{v1, "apiVersion: cluster.x-k8s.io/v1alpha4", "apiVersion: must be cluster.x-k8s.io/v1beta1 or cluster.x-k8s.io/v1beta2"},
		{v1, `spec: {"a\n::error::b": 1}`, `spec.a ::error::b: is not a field`},
		{v1, "spec: {unhealthyConditions: [{type: Ready, status: Unknown, timeout: 5}]}", `\[0\].timeout: must be a duration`},
		{v1, "apiVersion: cluster.k8s.io/v1beta1", "apiVersion: must be cluster.x-k8s.io/v1beta1"},
		{v1, "kind: MachineHealtCheck", `MachineHealtCheck team/workers: kind: .*\[kind-unknown`},
		{v2, "kind: machinehealthcheck", `kind: .*\[kind-unknown`},
	} {
		out, err := run(string(apitest.JSON(t, row.version, row.patch)), "-")
		assert.ErrorIs(t, err, operator.ErrFinding, row.patch)
		assert.Regexp(t, `^[^\n]*`+row.want+`[^\n]*\n$`, out, "one mistake is one finding")
	}
}

func TestNothingToReport(t *testing.T) {
	for _, patch := range []string{
		"{status: {anything: 1}, metadata: {creationTimestamp: '2030-01-01T00:00:00Z', managedFields: [{}]}}",
		"metadata: {creationTimestamp: yesterday}",
		"metadata: {name: null, generateName: workers-}",
		"{apiVersion: machine.openshift.io/v1beta1, spec: {clusterName: null}}",
		"{metadata: {namespace: null}, spec: {remediationTemplate: {apiVersion: a/v1, kind: XTemplate, name: x, namespace: team}}}",
	} {
		out, err := run(string(apitest.JSON(t, api.V1Beta1, patch)), "-")
		assert.NoError(t, err, patch)
		assert.Empty(t, out)
	}
}

func TestEqualSelectorsAcrossFilesAndVersions(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, object := range map[string][]byte{
		"a.json":         apitest.JSON(t, api.V1Beta1),
		"c-cluster.json": apitest.JSON(t, api.V1Beta1, "{metadata: {name: c}, spec: {clusterName: b}}"),
		"d-space.json":   apitest.JSON(t, api.V1Beta1, "metadata: {name: d, namespace: other}"),
		"e,twin.json": apitest.JSON(t, api.V1Beta2, "metadata: {name: twin, namespace: null}",
			"spec: {selector: {matchLabels: null, matchExpressions: [{key: pool, operator: In, values: [workers]}]}}"),
	} {
		require.NoError(t, os.WriteFile(name, object, 0o600))
	}
	out, err := run("", "--rule", "overlap=deny", "--namespace", "team", "-o", "github", ".")
	assert.ErrorIs(t, err, operator.ErrFinding)
	assert.Regexp(t, `^::error file=e%2Ctwin.json,line=1,title=overlap::team/twin: spec.selector: equals that of MachineHealthCheck "workers"[^\n]*\n$`, out)
}

func TestUnusableInputIsNoFindingAndHidesNone(t *testing.T) {
	out, err := run(mixed, "absent.yaml", "-")
	assert.ErrorContains(t, err, "absent.yaml")
	assert.NotErrorIs(t, err, operator.ErrFinding)
	assert.Contains(t, out, "[field-invalid]")

	for message, args := range map[string][]string{"needs a file": nil, "holds no Kubernetes object": {"-"}, "--output must be": {"-o", "xml", "-"}, "no rule is named": {"--rule", "x=off", "-"}} {
		_, err := run("", args...)
		assert.ErrorContains(t, err, message)
	}
}
