package rules

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/sandbox"
	"fleetops.dev/pkg/report"
)

const (
	triggerYAML = `
metadata: {name: rotate, namespace: team, uid: uid, generation: 1}
spec:
  source: {apiVersion: v1, kind: ConfigMap, name: images, revisionPath: .data.image}
  template: x
  statusPath: .status.x
  successValues: [ok]
  failureValues: [bad]
  serviceAccountName: runner
`
	sourceYAML = "{kind: ConfigMap, metadata: {name: images, uid: first}, data: {image: a}}"
)

func viewTrigger(t *testing.T, trigger *api.UpgradeTrigger, sourcePatch string) View {
	t.Helper()
	return ViewTrigger(trigger).WithSource(trigger, decode[unstructured.Unstructured](t, sourceYAML, sourcePatch))
}

func TestTriggerRevisions(t *testing.T) {
	for name, test := range map[string]struct{ path, source, want string }{
		"one value":      {".data.image", "", "^a$"},
		"a number":       {".data.image", "data: {image: 12}", "^12$"},
		"several values": {".amis[*].id", "amis: [{id: b}, {id: a}, {id: ''}, {id: b}]", `^a\+b$`},
		"a mapping":      {".data", "data: {b: c}", `^{"b":"c","image":"a"}$`},
		"256 bytes":      {".data.image", "data: {image: " + strings.Repeat("a", 256) + "}", "^a{256}$"},
		"257 bytes":      {".data.image", "data: {image: " + strings.Repeat("a", 257) + "}", "^sha256:[0-9a-f]{64}$"},
		"empty":          {".data.image", "data: {image: ''}", "^$"},
		"an empty list":  {".amis", "amis: []", "^$"},
		"missing":        {".data.nope", "", "^$"},
	} {
		view := viewTrigger(t, decode[api.UpgradeTrigger](t, triggerYAML, "spec: {source: {revisionPath: '"+test.path+"'}}"), test.source)
		assert.Regexp(t, test.want, view.Revision.Value, name)
		if view.Revision.Value == "" {
			assert.Equal(t, ReasonNoRevision, view.Warning.Reason, name)
		} else {
			assert.Equal(t, engine.Hash(view.Revision.Value), view.Revision.ID, name)
		}
	}
}

func TestTriggerTemplatesSeeTheSourceAndTheWholeRevision(t *testing.T) {
	long := strings.Repeat("a", 300)
	data, err := viewTrigger(t, decode[api.UpgradeTrigger](t, triggerYAML, ""), "data: {image: "+long+"}").Strategy.Data()
	require.NoError(t, err)
	got, err := sandbox.Render("x: {{ .Source.metadata.name }} {{ .Revision }}", data, "")
	require.NoError(t, err)
	assert.JSONEq(t, `{"x":"images `+long+`"}`, got)
	_, err = sandbox.Render("{{ .Source.data.nope }}", data, "")
	assert.ErrorContains(t, err, `no key "nope"`)
}

func TestOnlyATriggerWithNothingNewSkipsItsChecks(t *testing.T) {
	first := viewTrigger(t, decode[api.UpgradeTrigger](t, triggerYAML, ""), "")
	assert.False(t, first.Validated)
	for name, test := range map[string]struct {
		trigger, source string
		phase           api.Phase
		fault           report.Problem
		validated       bool
	}{
		"another key changed": {source: "data: {other: x}", phase: api.Succeeded, validated: true},
		"new revision":        {source: "data: {image: b}", phase: api.Succeeded},
		"new source UID":      {source: "metadata: {uid: second}", phase: api.Succeeded, validated: true},
		"new spec":            {trigger: "metadata: {generation: 2}", phase: api.Succeeded},
		"run request":         {trigger: annotated("fleetops.dev/run-request: go"), phase: api.Succeeded},
		"pending":             {phase: api.Pending},
		"retrying":            {phase: api.Retrying},
		"invalid":             {phase: api.Succeeded, fault: report.Problem{Reason: engine.ReasonInvalid}},
	} {
		trigger := decode[api.UpgradeTrigger](t, triggerYAML, test.trigger)
		trigger.Status = TriggerStatus(decode[api.UpgradeTrigger](t, triggerYAML, ""), engine.Owner{Record: &api.Record{OwnerUID: "uid", Revision: "a", Source: first.Source, Phase: test.phase}}, test.fault)
		assert.Equal(t, test.validated, viewTrigger(t, trigger, test.source).Validated, name)
	}
}

func TestInvalidTriggers(t *testing.T) {
	for spec, want := range map[string]string{
		"serviceAccountName: null":      "spec.serviceAccountName must be set",
		"successValues: []":             "spec.successValues must be set",
		"failureValues: [x, OK]":        "no value in common",
		"source: {kind: Secret}":        "a Secret cannot be a source",
		"source: {revisionPath: '.a['}": "spec.source.revisionPath: not JSONPath",
		"statusPath: '{.a}'":            "spec.statusPath: write the path without braces",
		"timeout: 0s":                   "spec.timeout must be above 0",
		"maxRetries: -2":                "-1 or more",
	} {
		assert.Contains(t, ViewTrigger(decode[api.UpgradeTrigger](t, triggerYAML, "spec: {"+spec+"}")).Invalid, want, spec)
	}
}

func TestARecordOfTheFirstReleaseKeepsItsSource(t *testing.T) {
	hash := engine.Hash("v1", "ConfigMap", "images", ".data.image", "first")
	for name, test := range map[string]struct {
		ready, trigger, source string
		same                   bool
	}{
		"recreated source":            {"True", "", "metadata: {uid: second}", true},
		"edited trigger, same source": {"True", "metadata: {generation: 2}", "", true},
		"invalid trigger":             {"False", "", "", true},
		"another path":                {"True", "metadata: {generation: 2}, spec: {source: {revisionPath: .data}}", "", false},
	} {
		status := "status: {ownerUID: uid, revision: old, phase: Baseline, source: '" + hash + "', observedGeneration: 1, conditions: [{type: Ready, status: '" + test.ready + "'}]}"
		assert.Equal(t, test.same, viewTrigger(t, decode[api.UpgradeTrigger](t, triggerYAML+status, test.trigger), test.source).Due(), name)
	}
}

func TestSucceededIsAboutTheCurrentRevision(t *testing.T) {
	for want, test := range map[string]struct {
		phase   api.Phase
		current string
	}{
		"True Succeeded": {api.Succeeded, "a"}, "False NotStarted": {api.Succeeded, "b"}, "Unknown NoRevision": {api.Succeeded, ""},
		"False Baseline": {api.Baseline, "a"}, "False Failed": {api.Failed, "a"},
	} {
		owner := engine.Owner{Revision: engine.Revision{Value: test.current}, Record: &api.Record{Revision: "a", Phase: test.phase}}
		status := TriggerStatus(decode[api.UpgradeTrigger](t, triggerYAML, ""), owner, report.Problem{})
		condition := meta.FindStatusCondition(status.Conditions, ConditionSucceeded)
		assert.Equal(t, want, string(condition.Status)+" "+condition.Reason)
		assert.EqualValues(t, 1, condition.ObservedGeneration)
	}
}
