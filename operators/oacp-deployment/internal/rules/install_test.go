package rules_test

import (
	"fmt"
	"strings"
	"testing"

	"fleetops.dev/operators/oacp-deployment/internal/rules"
)

const overrides = `.metadata.annotations.agent-install\.openshift\.io/install-config-overrides`

func asking(json string) string {
	return fmt.Sprintf(`metadata: {annotations: {controlplane.cluster.x-k8s.io/install-config-override: %q}}`, json)
}

func invalid(problem string, history ...edits) rule {
	return rule{history: history, outcome: rules.InvalidSpec, problem: problem}
}

func TestHostCounts(t *testing.T) {
	const counts = ".spec.provisionRequirements"
	check(t, map[string]rule{
		"this cluster's pools are summed": {
			history: after(edits{
				"MachineDeployment/lab/two":       `spec: {clusterName: capi, replicas: 2}`,
				"MachineDeployment/lab/zero":      `spec: {clusterName: capi, replicas: 0}`,
				"MachineDeployment/lab/unset":     `spec: {clusterName: capi}`,
				"MachineDeployment/lab/going":     `{spec: {clusterName: capi, replicas: 10}, ` + deleting + `}`,
				"MachineDeployment/lab/other":     `spec: {clusterName: rack, replicas: 100}`,
				"MachineDeployment/elsewhere/two": `spec: {clusterName: capi, replicas: 1000}`,
			}),
			want: fields{{install, counts}: `{"controlPlaneAgents":3,"workerAgents":3}`},
		},
		"one node with workers": {
			history: after(edits{controlPlane: `spec: {replicas: 1}`, "MachineDeployment/lab/a": `spec: {clusterName: capi}`}),
			outcome: rules.InstallRisk, problem: "single control plane node", want: fields{{install, counts}: `{"controlPlaneAgents":1,"workerAgents":1}`},
		},
		"one node alone":   {history: after(edits{controlPlane: `spec: {replicas: 1}`})},
		"no replicas":      invalid("spec.replicas", edits{controlPlane: `spec: {replicas: null}`}),
		"negative workers": invalid(`MachineDeployment "a"`, edits{"MachineDeployment/lab/a": `spec: {clusterName: capi, replicas: -1}`}),
	})
}

func TestPlatform(t *testing.T) {
	platform := func(name, vips, userManaged string) fields {
		return fields{{install, ".spec.platformType"}: name, {install, ".spec['apiVIPs','ingressVIPs']"}: vips, {install, ".spec.networking.userManagedNetworking"}: userManaged}
	}
	const both = `["192.0.2.4"] ["192.0.2.5"]`
	check(t, map[string]rule{
		"created with VIPs": {history: after(edits{controlPlane: withVIPs}), want: platform("BareMetal", both, "")},
		"created without":   {history: after(edits{}), want: platform("None", "", "")},
		"VIPs added":        {history: after(edits{}, edits{controlPlane: withVIPs}), want: platform("BareMetal", both, "false")},
		"VIPs removed":      {history: after(edits{controlPlane: withVIPs}, edits{controlPlane: `spec: {config: {apiVIPs: [], ingressVIPs: null}}`}), want: platform("None", "", "true")},
		"same platform":     {history: after(edits{}, edits{install: `spec: {networking: {userManagedNetworking: false}}`, controlPlane: `spec: {replicas: 5}`}), want: platform("None", "", "false")},
		"only API":          invalid("both or neither", edits{controlPlane: `spec: {config: {apiVIPs: [192.0.2.4]}}`}),
		"only ingress":      invalid("both or neither", edits{controlPlane: `spec: {config: {ingressVIPs: [192.0.2.4]}}`}),
		"single node":       invalid("single node", edits{controlPlane: `spec: {replicas: 1, config: {apiVIPs: [192.0.2.4], ingressVIPs: [192.0.2.5]}}`}),
	})
}

func TestCopiedFields(t *testing.T) {
	const copied = ".spec['sshPublicKey','mastersSchedulable','proxy','diskEncryption']"
	set := edits{controlPlane: `spec: {config: {sshAuthorizedKey: key, mastersSchedulable: true,
		proxy: {httpProxy: a, httpsProxy: b, noProxy: c}, diskEncryption: {enableOn: all, mode: tang, tangServers: d}}}`}
	check(t, map[string]rule{
		"copied":               {history: after(set), want: fields{{install, copied}: `key true {"httpProxy":"a","httpsProxy":"b","noProxy":"c"} {"enableOn":"all","mode":"tang","tangServers":"d"}`}},
		"part cleared":         {history: after(set, edits{controlPlane: `spec: {config: {proxy: {httpProxy: null, noProxy: ""}}}`}), want: fields{{install, ".spec.proxy"}: `{"httpsProxy":"b"}`}},
		"tang without servers": invalid("needs tangServers", edits{controlPlane: `spec: {config: {diskEncryption: {mode: tang}}}`}),
		"switched off, and the rest kept": {
			history: after(set, edits{
				controlPlane: `spec: {config: null, replicas: 5}`,
				install:      `spec: {holdInstallation: true, networking: {networkType: Cilium}, provisionRequirements: {arbiterAgents: 1}}`,
			}),
			want: fields{{install, copied}: `{} {"enableOn":"none"}`, {install, ".spec.holdInstallation"}: "true", {install, ".spec.networking.networkType"}: "Cilium", {install, ".spec.provisionRequirements.arbiterAgents"}: "1"},
		},
	})
}

func TestLabelsAndOwners(t *testing.T) {
	template := func(labels string) string { return `spec: {machineTemplate: {metadata: {labels: {` + labels + `}}}}` }
	const owners = ".metadata.ownerReferences[*].uid"
	longName := strings.Repeat("c", 64)
	check(t, map[string]rule{
		"ours lie on the template's": {history: after(edits{controlPlane: template("hall: north, cluster.x-k8s.io/cluster-name: wrong")}), want: fields{
			{install, ".metadata.labels"}: `{"agentclusterinstalls.agent-install.openshift.io/consumer":"OpenshiftAssistedControlPlane",` +
				`"cluster.x-k8s.io/cluster-name":"capi","cluster.x-k8s.io/control-plane":"","cluster.x-k8s.io/control-plane-name":"cp","hall":"north"}`,
			{install, ".metadata.ownerReferences"}: `[{"apiVersion":"controlplane.cluster.x-k8s.io/v1alpha2","kind":"OpenshiftAssistedControlPlane","name":"cp","uid":"cp-uid"}]`,
		}},
		"only ours are removed": {
			history: after(edits{controlPlane: template("hall: north")}, edits{controlPlane: template("hall: null"), install: `metadata: {labels: {theirs: kept}, annotations: {theirs: kept}}`}),
			want:    fields{{install, ".metadata.labels['hall','theirs']"}: "kept", {install, ".metadata.annotations"}: `{"theirs":"kept"}`},
		},
		"a name that does not fit": {
			history: after(edits{
				"OpenshiftAssistedControlPlane/lab/" + longName: `{spec: {replicas: 3, distributionVersion: 4.19.2}, metadata: {ownerReferences: [{apiVersion: cluster.x-k8s.io/v1, kind: Cluster, name: capi}]}}`,
				deployment: `metadata: {ownerReferences: [{apiVersion: controlplane.cluster.x-k8s.io/v1, kind: OpenshiftAssistedControlPlane, name: ` + longName + `}]}`,
			}),
			want: fields{{install, `.metadata.labels.cluster\.x-k8s\.io/control-plane-name`}: ""},
		},
		"an existing one gets the owner too, even when it is installed": {
			history: after(edits{install: `{` + upstreamInstall + `, metadata: {ownerReferences: [{kind: ClusterDeployment, uid: cd-uid}]}}`, deployment: `spec: {installed: true}`}),
			outcome: rules.InstallStarted, want: fields{{install, owners}: "cd-uid cp-uid"},
		},
		"a restored control plane is its owner": {history: after(edits{}, edits{controlPlane: `metadata: {uid: restored}`}), want: fields{{install, owners}: "restored"}},
		"a successor is not": {
			history: after(edits{}, edits{
				controlPlane: `metadata: {uid: successor}`,
				deployment:   `metadata: {ownerReferences: [{apiVersion: controlplane.cluster.x-k8s.io/v1, kind: OpenshiftAssistedControlPlane, name: cp, uid: cp-uid}]}`,
			}),
			writes: nothing,
		},
		"not a label": invalid(`"hall": "north side"`, edits{controlPlane: template("hall: north side")}),
	})
}

func TestCapabilitiesReachTheInstall(t *testing.T) {
	check(t, map[string]rule{
		"none without VIPs": {history: after(edits{}), want: fields{{install, overrides}: ""}},
		"the defaults with VIPs": {history: after(edits{controlPlane: withVIPs}), want: fields{
			{install, overrides}: `{"capabilities":{"baselineCapabilitySet":"None","additionalEnabledCapabilities":["baremetal","Console","Insights","OperatorLifecycleManager","Ingress"]}}`,
		}},
		"a bad baseline": invalid("baselineCapability", edits{controlPlane: `spec: {config: {capabilities: {baselineCapability: xv4.1y}}}`}),
		"an unmet need": {
			history: after(edits{controlPlane: `spec: {config: {capabilities: {baselineCapability: None}}}`}),
			outcome: rules.InstallRisk, problem: "needs Ingress", want: fields{{install, overrides}: `{"capabilities":{"baselineCapabilitySet":"None"}}`},
		},
	})
}

func TestOverrides(t *testing.T) {
	stored := func(json string) string {
		return fmt.Sprintf(`metadata: {annotations: {agent-install.openshift.io/install-config-overrides: %q}}`, json)
	}
	fips := edits{controlPlane: asking(`{"fips":true}`)}
	check(t, map[string]rule{
		"others' keys stay and our stale ones go": {
			history: after(fips, edits{install: stored(`{"fips":true,"theirs":1}`), controlPlane: asking(`{"a":2}`)}),
			want:    fields{{install, overrides}: `{"a":2,"theirs":1}`},
		},
		"computed capabilities win": {
			history: after(edits{controlPlane: asking(`{"capabilities":{"x":1}}`)}, edits{controlPlane: `spec: {config: {capabilities: {baselineCapability: v4.16}}}`}),
			want:    fields{{install, overrides}: `{"capabilities":{"baselineCapabilitySet":"v4.16"}}`},
		},
		"removed when empty":       {history: after(fips, edits{controlPlane: asking("")}), want: fields{{install, ".metadata.annotations"}: "{}"}},
		"another spelling stays":   {history: after(fips, edits{install: stored(`{ "fips" : true }`)}), writes: nothing},
		"bad on the control plane": invalid("OpenshiftAssistedControlPlane", edits{controlPlane: asking(`[]`)}),
		"bad on the install":       invalid("AgentClusterInstall", fips, edits{install: stored(`{`)}),
	})
}

func TestWhatTheProviderWroteIsKept(t *testing.T) {
	const theirs = `{"capabilities":{"baselineCapabilitySet":"None","additionalEnabledCapabilities":` +
		`["baremetal","Console","Insights","OperatorLifecycleManager","Ingress","marketplace","NodeTuning","DeploymentConfig"%s]}}`
	adopt := edits{
		controlPlane: `spec: {config: {clusterName: shop, apiVIPs: [192.0.2.4], ingressVIPs: [192.0.2.5], capabilities: {additionalEnabledCapabilities: [Storage]}}}`,
		install: fmt.Sprintf(`{%s, metadata: {labels: {cluster.x-k8s.io/cluster-name: shop}, annotations: {agent-install.openshift.io/install-config-overrides: %q}}}`,
			upstreamInstall, fmt.Sprintf(theirs, `,"Storage"`)),
	}
	check(t, map[string]rule{
		"its capabilities and its label": {
			history: after(adopt), want: fields{{install, overrides}: fmt.Sprintf(theirs, `,"Storage"`), {install, `.metadata.labels.cluster\.x-k8s\.io/cluster-name`}: "shop"},
		},
		"the control plane's own still follow it": {
			history: after(adopt, edits{controlPlane: `spec: {config: {capabilities: null}}`}), want: fields{{install, overrides}: fmt.Sprintf(theirs, "")},
		},
	})
}

func TestARefusalByAssistedServiceIsARisk(t *testing.T) {
	check(t, map[string]rule{
		"with its message":     {history: after(edits{}, edits{install: refused}), outcome: rules.InstallRisk, problem: `"rack": no such image`},
		"but not once started": {history: after(edits{}, edits{install: refused, deployment: `spec: {installed: true}`}), outcome: rules.InstallStarted},
	})
}
