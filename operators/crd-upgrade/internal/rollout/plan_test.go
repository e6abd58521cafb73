package rollout

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAFaultInTheSpecIsNamed(t *testing.T) {
	const submit = "{patch: null, doneWhen: null, submit: {template: x, statusPath: .a, successValues: [ok], failureValues: [bad]}}"
	window := func(fields string) string {
		return merged(t, `{}`, "windows: ["+merged(t, `{"kind":"Allow","schedule":"0 22 * * *","duration":"1h"}`, fields)+"]")
	}
	for spec, want := range map[string]string{
		"doneWhen: 'target.a =='":          "spec.doneWhen: line 1, column 12",
		"healthyWhen: cluster.ready":       "spec.healthyWhen: line 1, column 1: undeclared reference to 'cluster'",
		"failedWhen: revision":             "spec.failedWhen must give true or false",
		"doneWhen: null":                   "spec.doneWhen must be set",
		"revision: null":                   "spec.revision must be set",
		"patch: '{{ .Revision | upper }}'": `spec.patch: template line 1: function "upper" not defined`,
		"{patch: null, doneWhen: null}":    "spec.patch or spec.submit must be set",
		"timeout: 2d":                      `spec.timeout "2d" must be a duration`,
		"targets: {selector: {matchExpressions: [{key: a, operator: Is}]}}": "spec.targets.selector:",
		"targets: {namespaceSelector: {matchLabels: {a: 'b c'}}}":           "spec.targets.namespaceSelector:",
		"stages: [{name: a, maxParallel: 0}]":                               "spec.stages[0].maxParallel",
		"stages: [{name: a, maxParallel: 101%}]":                            "spec.stages[0].maxParallel",
		"stages: [{name: a, soak: -1h}]":                                    "spec.stages[0].soak",
		"stages: [{name: a}, {name: b}]":                                    "stage a has no selector and takes the rest",
		"stages: [{name: a, selector: {matchLabels: {a: b}}}, {name: a}]":   "spec.stages[1].name",
		window("schedule: '0 25 * * *'"):                                    "spec.windows[0].schedule",
		window("schedule: ''"):                                              "spec.windows[0].schedule",
		window("schedule: 'TZ=UTC'"):                                        "use timeZone",
		window("schedule: '0 0 30 2 *'"):                                    "a day that does not exist",
		window("timeZone: Local"):                                           "spec.windows[0].timeZone",
		window("duration: 0s"):                                              "spec.windows[0].duration",
		strings.Replace(submit, "[bad]", "[OK]", 1):                         "no value in common",
		strings.Replace(submit, "template: x", "template: '{{'", 1):         "spec.submit.template: template line 1",
		strings.Replace(submit, "patch: null,", "", 1):                      "cannot both be set",
	} {
		_, err := Compile(newRollout(t, spec), 0)
		require.ErrorContains(t, err, want, spec)
	}
}

func TestAPatchCannotChangeIdentityOwnersFinalizersOrStatus(t *testing.T) {
	for _, patch := range []string{
		"status: {version: v2}", "kind: Other", "apiVersion: v9", "metadata: null", "metadata: {name: b}", "metadata: {namespace: b}", "metadata: {uid: b}",
		"metadata: {finalizers: []}", "metadata: {ownerReferences: []}", "metadata: {resourceVersion: ''}", "metadata: {annotations: null}",
		"metadata: {annotations: {team.rollout.fleetops.dev/other: null}}", "{}",
	} {
		f := newFixture(t, "patch: |\n  "+patch)
		_, err := f.Plan.ChangeFor(f.patched("a"))
		require.ErrorContains(t, err, "spec.patch, for fleet/a", patch)
	}
}

func TestAValueThatTheAPIServerWouldStoreAsItIsCountsAsNoChange(t *testing.T) {
	f := newFixture(t, "patch: 'spec: {version: v1, paused: false, cpu: 0.5, memory: 1024Mi, ports: [{port: 80}], size: 3}'")
	change, err := f.Plan.ChangeFor(f.patched("a", "spec: {size: 2, cpu: 500m, memory: 1Gi, ports: [{port: 80, protocol: TCP}]}"))
	require.NoError(t, err)
	require.Equal(t, []Replaced{{[]string{"spec", "size"}, hashOf(2)}}, change.Replaced)
}

func TestAnExpressionThatCostsTooMuchIsFalse(t *testing.T) {
	f := newFixture(t, "doneWhen: target.items.all(a, target.items.all(b, target.items.all(c, c == 1)))")
	target := f.patched("a", "items: ["+strings.Repeat("1,", 1000)+"]")
	require.False(t, target.Done)
	require.Contains(t, target.Note, "cost limit")
}

func TestSecretsAndRBACKindsAreNeverAllowed(t *testing.T) {
	for _, resource := range []string{"secrets", "clusterroles.rbac.authorization.k8s.io", "Clusters"} {
		require.Error(t, AllowedTargets{resource}.Validate(), resource)
	}
	require.NoError(t, AllowedTargets{"configmaps", "secrets.example.com"}.Validate())
}
