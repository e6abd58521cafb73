package strategy

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/sandbox"
	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/served"
)

const roll = "apiVersion: example.com/v1\nkind: Roll\n"

var (
	limits       = Limits{Kinds: []string{"rolls.example.com", "sweeps.example.com"}, Namespaces: []string{"shared"}}
	errDiscovery = errors.New("discovery is down")
)

func resolve(kind schema.GroupVersionKind) (served.Resource, error) {
	switch kind.Kind {
	case "Roll", "Sweep", "Pod":
		return served.Resource{Group: kind.Group, Kind: kind.Kind, Plural: strings.ToLower(kind.Kind) + "s", Namespaced: kind.Kind != "Sweep"}, nil
	case "Flaky":
		return served.Resource{}, errDiscovery
	default:
		return served.Resource{}, served.ErrNotServed
	}
}

func prepare(template, crdName string) (*Manifest, error) {
	return Strategy{
		Owner: annotation.UpgradeOwner{Kind: "InstanceGroup", Namespace: "team", Name: "web"}, Field: "spec.template", Template: template,
		Data: func() (sandbox.Fields, error) { return sandbox.Fields{}, nil }, ID: "lt-2", CRDName: crdName, ScalingGroup: "asg",
		Rule: annotation.OutcomeRule{Path: ".status.x", Success: []string{"ok"}, Failure: []string{"bad"}},
	}.Prepare(limits, resolve)
}

func TestU8_OnlyTheBodyNamespaceLabelsAndAnnotationsAreKept(t *testing.T) {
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
  namespace: team
  finalizers: [fleetops.dev/outcome]
  labels: {team: a, fleetops.dev/owner-uid: uid}
  annotations:
    note: kept
    fleetops.dev/owner: InstanceGroup/team/web
    fleetops.dev/outcome-rule: '{"apiVersion":"example.com/v1","path":".status.x","success":["ok"],"failure":["bad"]}'
    fleetops.dev/revision: lt:2
    fleetops.dev/run: "3"
    fleetops.dev/attempt: "2"
    app.kubernetes.io/managed-by: instance-manager
    instancemgr.keikoproj.io/upgrade-scope: asg
spec: {size: 9007199254740993, note: kept}
`, string(got))
}

func TestU9_U10_WhereADraftGoes(t *testing.T) {
	for name, test := range map[string]struct{ template, crdName, want string }{
		"U9 the owner's namespace, U10 its name": {roll, "rolls", "Roll team/web"},
		"U9 an allowed namespace":                {roll + "metadata: {namespace: shared}", "rolls.example.com", "Roll shared/web"},
		"U9 cluster scope":                       {"{apiVersion: example.com/v1, kind: Sweep, metadata: {namespace: x}}", "sweeps", "Sweep web"},
		"U10 name":                               {roll + "metadata: {name: given.}", "", "Roll team/given"},
		"U10 generateName first":                 {roll + "metadata: {name: given, generateName: generated--}", "", "Roll team/generated"},
		"empty metadata":                         {roll + "metadata:\n  labels:\n", "", "Roll team/web"},
	} {
		manifest, err := prepare(test.template, test.crdName)
		require.NoError(t, err, name)
		assert.Equal(t, test.want, api.Ref(manifest.Draft).String(), name)
	}
}

func TestInvalidOutput(t *testing.T) {
	for name, test := range map[string]struct{ template, crdName, want string }{
		"U8 nothing":        {"# only a comment", "", "exactly one YAML mapping"},
		"U8 a list":         {"[a]", "", "exactly one YAML mapping"},
		"U8 two documents":  {roll + "---\n" + roll, "", "exactly one YAML mapping"},
		"U8 broken":         {roll + "a: [", "", "not YAML: line 3"},
		"U8 no kind":        {"apiVersion: v1", "", "apiVersion and a kind"},
		"U8 no version":     {"{kind: Roll, apiVersion: a/b/c}", "", "apiVersion and a kind"},
		"U8 aliases":        {roll + "a: &a " + strings.Repeat("x", 10_000) + "\nb: [" + strings.Repeat("*a,", 10_000) + "]", "", "aliases are expanded"},
		"U8 alias cycle":    {roll + "a: &a [*a]", "", "alias"},
		"U8 odd metadata":   {roll + "metadata: x", "", "metadata in the output must be a mapping"},
		"U8 number label":   {roll + "metadata: {labels: {v: 2}}", "", "metadata.labels.v in the output must be a string"},
		"U8 bad label":      {roll + "metadata: {labels: {v: a b}}", "", `label "v"`},
		"U9 wrong crdName":  {roll, "sweeps", "set it to rolls.example.com"},
		"U9 wrong group":    {roll, "rolls.example.org", "set it to rolls.example.com"},
		"U9 kind":           {"{apiVersion: v1, kind: Pod}", "pods", "pods is not in --allowed-kinds"},
		"U9 same plural":    {"{apiVersion: example.org/v1, kind: Roll}", "rolls", "rolls.example.org is not in --allowed-kinds"},
		"U9 not served":     {"{apiVersion: v1, kind: Nope}", "", "does not serve kind Nope"},
		"U9 namespace":      {roll + "metadata: {namespace: default}", "", `namespace "default" is neither`},
		"U10 unusable base": {roll + "metadata: {name: Not_DNS}", "", `"Not_DNS" cannot begin a name`},
	} {
		_, err := prepare(test.template, test.crdName)
		assert.ErrorContains(t, err, test.want, name)
		assert.ErrorAs(t, err, new(engine.InvalidError), name)
	}
}

func TestU15_AFailedLookUpIsNotInvalid(t *testing.T) {
	_, err := prepare("{apiVersion: v1, kind: Flaky}", "")
	assert.Equal(t, errDiscovery, err)
}

func TestU12_Outcomes(t *testing.T) {
	rule := annotation.OutcomeRule{Path: ".status.phase", Success: []string{"Done", "true", "0"}, Failure: []string{"Broken", "{}"}}
	byCondition := annotation.OutcomeRule{Path: `.status.conditions[?(@.status=="True")].type`, Success: []string{"Complete"}, Failure: []string{"Failed"}}
	other := schema.GroupResource{Group: "example.com", Resource: "workflows"}
	for name, test := range map[string]struct {
		rule     annotation.OutcomeRule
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
		"no rule":             {annotation.OutcomeRule{}, other, "phase: ''", engine.Unfinished},
		"Argo's Error":        {byCondition, argoWorkflows, "phase: Error", engine.Failure},
		"another's Error":     {rule, other, "phase: Error", engine.Unfinished},
		"a complete Job":      {byCondition, other, "conditions: [{type: SuccessCriteriaMet, status: 'True'}, {type: Complete, status: 'True'}]", engine.Success},
		"a false condition":   {byCondition, other, "conditions: [{type: Complete, status: 'False'}]", engine.Unfinished},
		"both at once":        {byCondition, other, "conditions: [{type: Complete, status: 'True'}, {type: Failed, status: 'True'}]", engine.Failure},
	} {
		object, err := parseMapping("status: {" + test.status + "}")
		require.NoError(t, err)
		assert.Equal(t, test.want, Judge(test.rule, test.resource, object), name)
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
		require.Contains(t, []string{"Roll team", "Roll shared", "Sweep "}, object.GetKind()+" "+object.GetNamespace())
		require.NotContains(t, object.Object, "status")
		require.Equal(t, "uid", annotation.UpgradeOwnerUID.Get(object))
	})
}
