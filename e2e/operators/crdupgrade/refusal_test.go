package crdupgrade

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
)

func TestAnInvalidGroupCreatesNothingAndSpendsNothing(t *testing.T) {
	s := begin(t)
	ru := ByRollingUpgrade
	cases := map[string]struct {
		strategy    Strategy
		patch, want string
	}{
		"kind":      {strategy: Strategy{"pods", ".status.phase", "Succeeded", "Failed", "{apiVersion: v1, kind: Pod}"}, want: "pods is not in --allowed-kinds"},
		"unserved":  {strategy: Strategy{"things", ".status.phase", "Succeeded", "Failed", "{apiVersion: example.com/v1, kind: Thing}"}, want: "does not serve kind Thing"},
		"namespace": {strategy: ru.With("metadata: {namespace: kube-system}"), want: `namespace "kube-system" is neither`},
		"label": {
			strategy: ru.With("  postDrain: {script: {{ .InstanceGroup.Spec.EKSSpec.EKSConfiguration.Labels.team }} }"),
			patch:    `spec: {eks: {configuration: {labels: {team: "x}\n  preDrain: {script: reboot"}}}}`,
			want:     "template line 7: {{ .InstanceGroup.Spec.EKSSpec.EKSConfiguration.Labels.team }} would print",
		},
		"loop":      {strategy: ru.With("{{ range 1000000000000 }}{{ end }}"), want: "more than 200,000 steps"},
		"explosion": {strategy: ru.With(`{{ $s := "x" }}{{ range 64 }}{{ $s = print $s $s }}{{ end }}`), want: "larger than 256 KiB"},
		"nowhere":   {strategy: ru.With("metadata: {name: roll}"), want: "add namespace: {{ .InstanceGroup.Namespace }}"},
		"number":    {strategy: ru.With("  region: {{ .InstanceGroup.Labels.version }}"), patch: `metadata: {labels: {version: "1.30"}}`, want: "which YAML reads as 1.3"},
		"image":     {strategy: ru.With("  region: {{ .InstanceGroup.GetEKSConfiguration.Image }}"), patch: "spec: {eks: {configuration: {image: latest}}}", want: "Image is not known"},
		"warm-pool": {patch: "spec: {eks: {warmPool: {minSize: 1}}}", want: "spec.eks.warmPool"},
	}
	groups := map[string]Owner{}
	for name, bad := range cases {
		groups[name] = s.baseline(t, Group{Name: name, Strategy: bad.strategy})
		if bad.patch != "" {
			c.Patch(t, groups[name].Ref, bad.patch)
		}
		groups[name].Launch(t, 2)
	}
	for name, bad := range cases {
		awaitWarning(t, groups[name], "Invalid", bad.want)
		awaitReason(t, groups[name], bad.want)
	}
	s.catchUp(t)
	for _, write := range s.proxy.Writes() {
		assert.Equal(t, "patch instancegroups", write.Verb+" "+write.Resource)
	}
	assert.EqualValues(t, len(cases), s.process.Metrics(t).Sum("crd_upgrade_owner_phase", "phase=Baseline", "problem=Invalid"))

	c.Patch(t, groups["namespace"].Ref, fmt.Sprintf("spec: {strategy: {crd: {spec: %q}}}", ru.With("metadata: {namespace: shared}").Template))
	record := groups["namespace"].Await(t, "Running 1/1")
	assert.Equal(t, "shared", record.Resource.Namespace)
	assert.Equal(t, "attempt 1 was submitted", record.Reason)
}

func TestARefusalByTheAPIServerIsNoOutcome(t *testing.T) {
	s := begin(t)
	trigger := s.trigger(t, Trigger{Template: strings.Replace(JobTemplate, "Never", "Always", 1)})
	trigger.Publish(t, "b")
	awaitWarning(t, trigger, "Refused", "restartPolicy")
	c.Await(t, trigger.Ref, ready+".reason", "Refused")
	written := len(s.calls("patch", "upgradetriggers"))
	tried := len(s.calls("create", "jobs"))
	cluster.Eventually(t, func(t cluster.T) { require.Greater(t, len(s.calls("create", "jobs")), tried) })
	assert.Len(t, s.calls("patch", "upgradetriggers"), written)
	trigger.Is(t, "Pending 1/1")

	c.Patch(t, trigger.Ref, fmt.Sprintf("spec: {template: %q}", JobTemplate))
	trigger.Await(t, "Running 1/1")
	c.Await(t, trigger.Ref, ready+".status", "True")
}
