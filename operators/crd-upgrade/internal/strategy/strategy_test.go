package strategy

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/sandbox"
	"fleetops.dev/pkg/annotation"
)

const roll = "apiVersion: example.com/v1\nkind: Roll\n"

var (
	limits       = Limits{Kinds: []string{"rolls.example.com", "sweeps.example.com"}, Namespaces: []string{"shared"}}
	errDiscovery = errors.New("discovery is down")
)

func resolve(kind schema.GroupVersionKind) (*meta.RESTMapping, error) {
	resource, _ := meta.UnsafeGuessKindToResource(kind)
	switch kind.Kind {
	case "Roll", "Pod":
		return &meta.RESTMapping{Resource: resource, Scope: meta.RESTScopeNamespace}, nil
	case "Sweep":
		return &meta.RESTMapping{Resource: resource, Scope: meta.RESTScopeRoot}, nil
	case "Flaky":
		return nil, errDiscovery
	default:
		return nil, nil
	}
}

func prepare(template, crdName string) (*Manifest, error) {
	return groupStrategy("default", template, crdName).Prepare(limits, resolve)
}

func groupStrategy(namespace, template, crdName string) Strategy {
	return Strategy{
		Owner: api.OwnerName{Kind: "InstanceGroup", Namespace: namespace, Name: "web"}, Field: "spec.template", Template: template,
		Data: func() (sandbox.Fields, error) { return sandbox.Fields{}, nil }, ID: "lt-2", CRDName: crdName, ScalingGroup: "asg",
		Rule: api.OutcomeRule{Path: ".status.x", Success: []string{"ok"}, Failure: []string{"bad"}},
	}
}

func TestOnlyTheBodyNamespaceLabelsAndAnnotationsAreKept(t *testing.T) {
	manifest, err := prepare("---\n"+roll+`
metadata:
  name: x
  uid: old
  resourceVersion: "4"
  finalizers: [theirs]
  ownerReferences: [{name: x}]
  labels: {team: a, fleetops.dev/owner-uid: forged}
  annotations: {note: &note kept, fleetops.dev/attempt: "9"}
spec: {size: 9007199254740993, note: *note}
status: {x: ok}
---
`, "")
	require.NoError(t, err)
	got, err := yaml.Marshal(manifest.Object(api.Record{OwnerUID: "uid", Revision: "lt:2", Run: 3, Attempt: 2, Resource: &api.Ref{Name: "named"}}).Object)
	require.NoError(t, err)
	assert.YAMLEq(t, roll+`
metadata:
  name: named
  namespace: default
  finalizers: [fleetops.dev/outcome]
  labels: {team: a, fleetops.dev/owner-uid: uid}
  annotations:
    note: kept
    fleetops.dev/owner: InstanceGroup/default/web
    fleetops.dev/outcome-rule: '{"apiVersion":"example.com/v1","path":".status.x","success":["ok"],"failure":["bad"]}'
    fleetops.dev/revision: lt:2
    fleetops.dev/run: "3"
    fleetops.dev/attempt: "2"
    app.kubernetes.io/managed-by: instance-manager
    instancemgr.keikoproj.io/upgrade-scope: asg
spec: {size: 9007199254740993, note: kept}
`, string(got))
}

func TestWhereADraftGoes(t *testing.T) {
	for name, test := range map[string]struct{ template, crdName, want string }{
		"the owner's namespace, and its name": {roll, "rolls", "Roll default/web"},
		"an allowed namespace":                {roll + "metadata: {namespace: shared}", "rolls.example.com", "Roll shared/web"},
		"cluster scope":                       {"{apiVersion: example.com/v1, kind: Sweep, metadata: {namespace: x}}", "sweeps", "Sweep web"},
		"name":                                {roll + "metadata: {name: given.}", "", "Roll default/given"},
		"generateName first":                  {roll + "metadata: {name: given, generateName: generated--}", "", "Roll default/generated"},
		"empty metadata":                      {roll + "metadata:\n  labels:\n", "", "Roll default/web"},
	} {
		manifest, err := prepare(test.template, test.crdName)
		require.NoError(t, err, name)
		assert.Equal(t, test.want, api.Ref(manifest.Draft).String(), name)
	}
}

func TestInvalidOutput(t *testing.T) {
	for name, test := range map[string]struct{ template, crdName, want string }{
		"nothing":       {"# only a comment", "", "exactly one YAML mapping"},
		"a list":        {"[a]", "", "exactly one YAML mapping"},
		"two documents": {roll + "---\n" + roll, "", "exactly one YAML mapping"},
		"broken":        {roll + "a: [", "", "not YAML: line 3"},
		"no kind":       {"apiVersion: v1", "", "apiVersion and a kind"},
		"no version":    {"{kind: Roll, apiVersion: a/b/c}", "", "apiVersion and a kind"},
		"aliases":       {roll + "a: &a " + strings.Repeat("x", 10_000) + "\nb: [" + strings.Repeat("*a,", 10_000) + "]", "", "aliases are expanded"},
		"alias cycle":   {roll + "a: &a [*a]", "", "alias"},
		"odd metadata":  {roll + "metadata: x", "", "metadata in the output must be a mapping"},
		"number label":  {roll + "metadata: {labels: {v: 2}}", "", "metadata.labels.v in the output must be a string"},
		"bad label":     {roll + "metadata: {labels: {v: a b}}", "", `label "v"`},
		"wrong crdName": {roll, "sweeps", "set it to rolls.example.com"},
		"wrong group":   {roll, "rolls.example.org", "set it to rolls.example.com"},
		"kind":          {"{apiVersion: v1, kind: Pod}", "pods", "pods is not in --allowed-kinds"},
		"same plural":   {"{apiVersion: example.org/v1, kind: Roll}", "rolls", "rolls.example.org is not in --allowed-kinds"},
		"not served":    {"{apiVersion: v1, kind: Nope}", "", "does not serve kind Nope"},
		"namespace":     {roll + "metadata: {namespace: other}", "", `namespace "other" is neither`},
		"unusable base": {roll + "metadata: {name: Not_DNS}", "", `"Not_DNS" cannot begin a name`},
	} {
		_, err := prepare(test.template, test.crdName)
		assert.ErrorContains(t, err, test.want, name)
		assert.ErrorAs(t, err, new(engine.InvalidError), name)
	}
}

func TestAFailedLookUpIsNotInvalid(t *testing.T) {
	_, err := prepare("{apiVersion: v1, kind: Flaky}", "")
	assert.Equal(t, errDiscovery, err)
}

func TestOutcomes(t *testing.T) {
	rule := api.OutcomeRule{Path: ".status.phase", Success: []string{"Done", "true", "0"}, Failure: []string{"Broken", "{}"}}
	byCondition := api.OutcomeRule{Path: `.status.conditions[?(@.status=="True")].type`, Success: []string{"Complete"}, Failure: []string{"Failed"}}
	other := schema.GroupResource{Group: "example.com", Resource: "workflows"}
	for name, test := range map[string]struct {
		rule     api.OutcomeRule
		resource schema.GroupResource
		status   string
		want     engine.Outcome
	}{
		"success in any case": {rule, other, "phase: DONE", engine.Success},
		"failure in any case": {rule, other, "phase: broken", engine.Failure},
		"a boolean":           {rule, other, "phase: true", engine.Success},
		"a number":            {rule, other, "phase: 0", engine.Success},
		"a mapping":           {rule, other, "phase: {}", engine.Unfinished},
		"another value":       {rule, other, "phase: Done soon", engine.Unfinished},
		"no value":            {rule, other, "", engine.Unfinished},
		"no rule":             {api.OutcomeRule{}, other, "phase: ''", engine.Unfinished},
		"Argo's Error":        {byCondition, argoWorkflows, "phase: Error", engine.Failure},
		"another's Error":     {rule, other, "phase: Error", engine.Unfinished},
		"a complete Job":      {byCondition, other, "conditions: [{type: SuccessCriteriaMet, status: 'True'}, {type: Complete, status: 'True'}]", engine.Success},
		"a false condition":   {byCondition, other, "conditions: [{type: Complete, status: 'False'}]", engine.Unfinished},
		"both at once":        {byCondition, other, "conditions: [{type: Complete, status: 'True'}, {type: Failed, status: 'True'}]", engine.Failure},
	} {
		assert.Equal(t, test.want, Judge(test.rule, test.resource, parse(t, "status: {"+test.status+"}")), name)
	}
}

func parse(t *testing.T, text string) map[string]any {
	t.Helper()
	var object map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(text), &object))
	return object
}

func TestAWorkflowThatFailsAfterAShutdownWasStopped(t *testing.T) {
	rule := api.OutcomeRule{Path: ".status.phase", Success: []string{"Succeeded"}, Failure: []string{"Failed"}}
	for phase, want := range map[string]engine.Outcome{"Failed": engine.Stopped, "Error": engine.Stopped, "Running": engine.Unfinished, "Succeeded": engine.Success} {
		assert.Equal(t, want, Judge(rule, argoWorkflows, parse(t, "{spec: {shutdown: Stop}, status: {phase: "+phase+"}}")), phase)
	}
}

func TestTheMessageOfAFailure(t *testing.T) {
	for status, want := range map[string]string{
		"": "",
		`message: "no\e[2J\nroom", conditions: [{status: "True", message: other}]`:               "no\ufffd[2J room",
		`conditions: [1, {status: "True", message: backoff}, {status: "False", message: later}]`: "backoff",
		"message: " + strings.Repeat("a", 400):                                                   strings.Repeat("a", 300),
	} {
		assert.Equal(t, want, Message(parse(t, "status: {"+status+"}")), status)
	}
}

func TestAGroupOutsideDefaultMustNameItsNamespace(t *testing.T) {
	_, err := groupStrategy("team", roll, "").Prepare(limits, resolve)
	require.ErrorContains(t, err, "add namespace: {{ .InstanceGroup.Namespace }}")
	trigger := groupStrategy("team", roll, "")
	trigger.ScalingGroup = ""
	for _, fine := range []Strategy{trigger, groupStrategy("team", roll+"metadata: {namespace: team}", ""), groupStrategy("team", "{apiVersion: example.com/v1, kind: Sweep}", "")} {
		_, err := fine.Prepare(limits, resolve)
		require.NoError(t, err, fine.Template)
	}
}

func FuzzOutput(f *testing.F) {
	for _, seed := range []string{"", "metadata: {name: a, labels: {b: c}}", "spec: &a {b: [*a]}", "spec: {<<: {a: 1}, 2: !!binary aGk=}\n---\n", "metadata: {namespace: shared}"} {
		f.Add(roll + seed)
	}
	f.Fuzz(func(t *testing.T, template string) {
		manifest, err := prepare(strings.ReplaceAll(template, "{{", ""), "")
		if err != nil {
			return
		}
		object := manifest.Object(api.Record{OwnerUID: "uid", Resource: &api.Ref{Name: "named"}})
		require.Contains(t, []string{"Roll default", "Roll shared", "Sweep "}, object.GetKind()+" "+object.GetNamespace())
		require.NotContains(t, object.Object, "status")
		require.Equal(t, "uid", annotation.UpgradeOwnerUID.Get(object))
	})
}
