package rules

import (
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/sandbox"
)

const groupYAML = `
apiVersion: instancemgr.keikoproj.io/v1alpha1
kind: InstanceGroup
metadata:
  name: web
  namespace: team
  uid: uid
  labels: {tier: front}
  annotations: {instancemgr.keikoproj.io/lock-upgrades: "TRUE", fleetops.dev/crd-upgrade: enabled}
spec:
  provisioner: eks
  eks:
    minSize: 1
    maxSize: 2000000
    type: LaunchTemplate
    configuration: {clusterName: shop, image: ami-1, instanceType: m5.large, labels: {pool: a}, subnets: [s1, s2]}
  strategy:
    type: CRD
    crd: {spec: x, crdName: rolls, statusJSONPath: .status.x, statusSuccessString: ok, statusFailureString: bad}
status:
  currentState: Locked
  activeScalingGroupName: asg
  activeLaunchTemplateName: shop-web-2026
  latestTemplateVersion: "7"
  nodesInstanceRoleArn: arn:aws:iam::1:role/n
  configMD5: abc
  addedLater: 5
  conditions: []
`

// decode reads YAML with a merge patch laid over it.
func decode[T any](t *testing.T, base, patch string) *T {
	t.Helper()
	original, err := yaml.YAMLToJSON([]byte(base))
	require.NoError(t, err)
	change, err := yaml.YAMLToJSON([]byte("{" + patch + "}"))
	require.NoError(t, err)
	merged, err := jsonpatch.MergePatch(original, change)
	require.NoError(t, err)
	decoded := new(T)
	require.NoError(t, json.Unmarshal(merged, decoded))
	return decoded
}

func viewGroup(t *testing.T, patch string) View {
	t.Helper()
	group := decode[api.InstanceGroup](t, groupYAML, patch)
	group.Trim()
	return ViewGroup(group)
}

func annotated(entries string) string { return "metadata: {annotations: {" + entries + "}}" }
func crd(entries string) string       { return "spec: {strategy: {crd: {" + entries + "}}}" }

func TestWhoMaySubmit(t *testing.T) {
	for patch, hold := range map[string]string{
		"": "",
		annotated("fleetops.dev/crd-upgrade: paused"):                "the group is paused",
		annotated("instancemgr.keikoproj.io/lock-upgrades: 'false'"): "the group is not locked",
		annotated("instancemgr.keikoproj.io/lock-upgrades: null"):    "the group is not locked",
		"metadata: {deletionTimestamp: '2026-03-01T00:00:00Z'}":      "the InstanceGroup is being deleted",
	} {
		view := viewGroup(t, patch)
		assert.Equal(t, hold, view.Hold, patch)
		assert.True(t, view.Managed, patch)
		assert.Empty(t, view.Invalid, patch)
	}
	optedOut := viewGroup(t, annotated("fleetops.dev/crd-upgrade: null, fleetops.dev/upgrade-state: junk"))
	assert.False(t, optedOut.Managed)
	assert.True(t, optedOut.Stored)
}

func TestRevisionAndID(t *testing.T) {
	const noTemplate = "activeLaunchTemplateName: null, "
	long := strings.Repeat("a", 29)
	for status, want := range map[string]engine.Revision{
		"":                                    {Value: "shop-web-2026:7", ID: "2026-7", Versioned: true},
		"activeLaunchConfigurationName: lc-1": {Value: "shop-web-2026:7", ID: "2026-7", Versioned: true},
		noTemplate + "activeLaunchConfigurationName: lc-1": {Value: "lc-1", ID: "1"},
		noTemplate + "activeLaunchConfigurationName: lc-":  {Value: "lc-", ID: engine.Hash("lc-")},
		"activeLaunchTemplateName: My_LT":                  {Value: "My_LT:7", ID: engine.Hash("My_LT:7"), Versioned: true},
		"activeLaunchTemplateName: " + long:                {Value: long + ":7", ID: engine.Hash(long + ":7"), Versioned: true},
		noTemplate:                                         {},
		"activeScalingGroupName: null":                     {},
		"latestTemplateVersion: null":                      {},
		"latestTemplateVersion: '0'":                       {},
	} {
		assert.Equal(t, want, viewGroup(t, "status: {"+status+"}").Revision, status)
	}
}

func TestWhichRecordsCount(t *testing.T) {
	const whole = `{"ownerUID":"uid","revision":"lt:1","run":1,"attempt":1,"phase":"Failed","addedLater":1}`
	for record, counts := range map[string]bool{
		whole:      true,
		whole[:30]: false,
		"null":     false,
		strings.Replace(whole, `"uid"`, `"other"`, 1):  false,
		strings.Replace(whole, "Failed", "Unknown", 1): false,
		strings.Replace(whole, "Failed", "Running", 1): false,
		strings.Replace(whole, "lt:1", "", 1):          false,
	} {
		assert.Equal(t, counts, viewGroup(t, annotated("fleetops.dev/upgrade-state: '"+record+"'")).Record != nil, record)
	}
}

func TestStatesAndDefaults(t *testing.T) {
	for state, want := range map[string]engine.Nodes{"Locked": engine.Outdated, "Ready": engine.UpToDate, "InitUpgrade": engine.Changing, "null": engine.Changing} {
		assert.Equal(t, want, viewGroup(t, "status: {currentState: "+state+"}").Nodes, state)
	}
	for policy, want := range map[string]engine.Policy{"null": engine.Forbid, "queue": engine.Forbid, "ALLOW": engine.Allow, "Replace": engine.Replace} {
		assert.Equal(t, want, viewGroup(t, crd("concurrencyPolicy: "+policy)).Policy, policy)
	}
	for retries, want := range map[string]int32{"null": 3, "0": 0, "-1": -1} {
		assert.Equal(t, want, viewGroup(t, crd("maxRetries: "+retries)).MaxRetries, retries)
	}
	for status, want := range map[string]bool{"": true, "currentState: Ready": false, "strategyResourceName: x": false, "strategyResourceNamespace: x": false} {
		assert.Equal(t, want, viewGroup(t, "status: {"+status+"}").Upstream.RuledOut, status)
	}
}

func TestWhatATemplateSees(t *testing.T) {
	strategy := viewGroup(t, "").Strategy
	data, err := strategy.Data()
	require.NoError(t, err)
	const eks = "InstanceGroup.Spec.EKSSpec."
	for name, want := range map[string]string{
		"InstanceGroup.Name": "web", "InstanceGroup.Namespace": "team", "InstanceGroup.UID": "uid",
		"InstanceGroup.Labels.tier": "front", "InstanceGroup.Labels.unset": "", "InstanceGroup.Annotations.unset": "",
		"InstanceGroup.ObjectMeta.Name": "web", "InstanceGroup.ObjectMeta.Labels.tier": "front",
		"InstanceGroup.GetName": "web", "InstanceGroup.GetNamespace": "team", "InstanceGroup.NamespacedName": "team/web",
		"InstanceGroup.Status.ActiveScalingGroupName": "asg", "InstanceGroup.Status.NodesArn": "arn:aws:iam::1:role/n",
		"InstanceGroup.Status.ConfigHash": "abc", "InstanceGroup.Status.AddedLater": "5", "InstanceGroup.Status.Lifecycle": "",
		"InstanceGroup.Status.CurrentMin": "0", "InstanceGroup.Status.UsingSpotRecommendation": "false",
		"InstanceGroup.Spec.Provisioner": "eks", eks + "MinSize": "1", eks + "MaxSize": "2000000", eks + "Type": "LaunchTemplate",
		eks + "EKSConfiguration.EksClusterName": "shop", eks + "EKSConfiguration.Image": "ami-1",
		eks + "EKSConfiguration.InstanceType": "m5.large", eks + "EKSConfiguration.Labels.pool": "a",
		"Object.kind": "InstanceGroup", "Object.metadata.name": "web", "Object.spec.eks.maxSize": "2000000",
	} {
		got, err := sandbox.Render("x: {{ ."+name+" | quote }}", data, strategy.Hint)
		require.NoError(t, err, name)
		assert.JSONEq(t, `{"x":"`+want+`"}`, got, name)
	}
	for name, want := range map[string]string{"InstanceGroup.Status.ConfigMD5": "under .Object", "Object.spec.eks.warmPool": `no key "warmPool"`} {
		_, err := sandbox.Render("{{ ."+name+" }}", data, strategy.Hint)
		assert.ErrorContains(t, err, want, name)
	}
}

func TestATemplateSeesWhatInstanceManagerWouldGiveIt(t *testing.T) {
	const own = "status: {configMD5: null}, "
	configured := func(entries string) string { return own + "spec: {eks: {configuration: {" + entries + "}}}" }
	for _, test := range []struct{ patch, action, want, refusal string }{
		{patch: "spec: {eks: {type: null}}", action: ".Spec.EKSSpec.Type", want: "LaunchTemplate"},
		{patch: "spec: {eks: {type: null}}, status: {activeLaunchTemplateName: null, activeLaunchConfigurationName: lc}", action: ".GetEKSSpec.IsLaunchConfiguration", want: "true"},
		{action: "index .GetEKSConfiguration.GetSubnets 1", want: "s2"},
		{action: ".GetStatus.GetActiveScalingGroupName", want: "asg"},
		{action: ".GetUpgradeStrategy.GetCRDType.MaxRetries", want: "3"},
		{patch: "status: {conditions: [{type: NodesReady, status: 'True'}]}", action: ".Status.GetNodesReadyCondition", want: "True"},
		{patch: configured(""), action: "(index .GetEKSConfiguration.Volumes 0).Size", want: "32"},
		{patch: configured(""), action: ".GetEKSConfiguration.KeyPairName"},
		{patch: configured("taints: [{key: gpu, effect: NoSchedule}]"), action: "(index .GetEKSConfiguration.Taints 0).Effect", want: "NoSchedule"},
		{patch: configured("lifecycleHooks: [{lifecycle: launch}]"), action: "(index .GetEKSConfiguration.LifecycleHooks 0).HeartbeatTimeout", want: "300"},
		{patch: configured("mixedInstancesPolicy: {spotPools: 2, spotRatio: 50%}"), action: ".GetEKSConfiguration.MixedInstancesPolicy.SpotRatio", want: "50%"},
		{patch: configured("image: Latest"), action: ".Spec.EKSSpec.EKSConfiguration.Image", refusal: "looks the image up"},
		{patch: configured("image: 'ssm://a'"), action: ".GetEKSConfiguration.GetImage", refusal: "looks the image up"},
		{patch: configured("instanceType: null"), action: ".GetEKSConfiguration.InstanceType", refusal: "its ConfigMap"},
		{action: ".GetEKSConfiguration.KeyPairName", refusal: "its ConfigMap"},
	} {
		data, err := viewGroup(t, test.patch).Strategy.Data()
		require.NoError(t, err)
		got, err := sandbox.Render("x: {{ with .InstanceGroup }}{{ "+test.action+" | quote }}{{ end }}", data, "")
		if test.refusal != "" {
			require.ErrorContains(t, err, test.refusal, test.action)
			continue
		}
		require.NoError(t, err, test.action)
		assert.JSONEq(t, `{"x":"`+test.want+`"}`, got, test.action)
	}
}

func TestInvalidGroups(t *testing.T) {
	for patch, want := range map[string]string{
		"spec: {strategy: {type: rollingUpdate}}":   `spec.strategy.type is "rollingUpdate"`,
		"spec: {strategy: null}":                    "spec.strategy.type",
		crd("spec: null"):                           "spec.strategy.crd.spec must be set",
		crd("crdName: ''"):                          "crdName must be set",
		crd("statusJSONPath: null"):                 "statusJSONPath must be set",
		crd("statusSuccessString: null"):            "statusSuccessString must be set",
		crd("statusFailureString: null"):            "statusFailureString must be set",
		crd("statusJSONPath: '.a['"):                "statusJSONPath: not JSONPath",
		crd("statusFailureString: OK"):              "must differ",
		crd("maxRetries: -2"):                       "-1 or more",
		crd("maxRetries: many"):                     "maxRetries",
		annotated("fleetops.dev/timeout: '90'"):     "such as 90m",
		"spec: {eks: {warmPool: {}}}":               "spec.eks.warmPool",
		annotated("fleetops.dev/crd-upgrade: 'on'"): "set it to enabled or paused",
	} {
		assert.Contains(t, viewGroup(t, patch).Invalid, want, patch)
	}
}
