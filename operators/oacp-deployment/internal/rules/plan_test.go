package rules_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"
	"pgregory.net/rapid"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/operators/oacp-deployment/internal/rules"
)

func TestOwnersAreFoundByGroupKindAndName(t *testing.T) {
	const labelOnly = `metadata: {ownerReferences: null, labels: {cluster.x-k8s.io/cluster-name: capi}}`
	waits := func(change edits) rule { return rule{history: after(change), outcome: rules.Waiting, writes: nothing} }
	check(t, map[string]rule{
		"owners in any version and with any UID": {history: after(edits{}), writes: []string{"create " + imageSet, "create " + install}},
		"the label picks the control plane of the same name": {
			history: after(edits{deployment: labelOnly, "OpenshiftAssistedControlPlane/lab/rack": `{spec: {replicas: 5, distributionVersion: 4.19.2},
				metadata: {ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: capi}]}}`}),
			want: fields{{install, ".spec.provisionRequirements.controlPlaneAgents"}: "5"},
		},
		"the label, but no namesake": waits(edits{deployment: labelOnly}),
		"no control plane":           waits(edits{controlPlane: remove}),
		"no Cluster":                 waits(edits{capiCluster: remove}),
		"not owned yet":              waits(edits{controlPlane: `metadata: {ownerReferences: null}`}),
		"a Cluster of another group": waits(edits{controlPlane: `metadata: {ownerReferences: [{apiVersion: other.io/v1, kind: Cluster, name: capi}]}`}),
		"an owner of another kind":   waits(edits{deployment: `metadata: {ownerReferences: [{apiVersion: controlplane.cluster.x-k8s.io/v1, kind: Other, name: cp}]}`}),
	})
}

func TestNothingIsWrittenWhilePausedOrDeleting(t *testing.T) {
	const paused = `metadata: {annotations: {cluster.x-k8s.io/paused: ""}}`
	halts := func(outcome rules.Outcome, id, change string) rule {
		return rule{history: after(edits{}, edits{id: change, imageSet: remove}), outcome: outcome, writes: nothing}
	}
	check(t, map[string]rule{
		"spec.paused":                halts(rules.Paused, capiCluster, `spec: {paused: true}`),
		"Cluster annotated":          halts(rules.Paused, capiCluster, paused),
		"control plane annotated":    halts(rules.Paused, controlPlane, paused),
		"deployment annotated":       halts(rules.Paused, deployment, paused),
		"Cluster deleting":           halts(rules.Deleting, capiCluster, deleting),
		"control plane deleting":     halts(rules.Deleting, controlPlane, deleting),
		"deployment deleting":        halts(rules.Deleting, deployment, deleting),
		"install deleting":           halts(rules.Deleting, install, deleting),
		"paused false is not paused": {history: after(edits{capiCluster: `spec: {paused: false}`}), want: fields{{install, ".spec.platformType"}: "None"}},
	})
}

func TestTheInstallRef(t *testing.T) {
	conflict := func(problem string, change edits) rule {
		return rule{history: after(change), outcome: rules.Conflict, problem: problem}
	}
	check(t, map[string]rule{
		"names the install": {
			history: after(edits{deployment: `spec: {clusterInstallRef: {name: other, version: v9}}`}),
			writes:  []string{"create " + imageSet, "create AgentClusterInstall/lab/other"},
			want:    fields{{"AgentClusterInstall/lab/other", ".spec.clusterDeploymentRef.name"}: "rack"},
		},
		"absent":                  invalid("Hive does not allow adding it", edits{deployment: `spec: {clusterInstallRef: null}`}),
		"another kind":            conflict("ImageClusterInstall", edits{deployment: `spec: {clusterInstallRef: {kind: ImageClusterInstall}}`}),
		"another group":           conflict("other.io", edits{deployment: `spec: {clusterInstallRef: {group: other.io}}`}),
		"absent with Hive's own":  conflict("spec.provisioning", edits{deployment: `spec: {clusterInstallRef: null, provisioning: {}}`}),
		"absent though installed": conflict("spec.installed", edits{deployment: `spec: {clusterInstallRef: null, installed: true}`}),
		"somebody else's install": conflict(`"theirs"`, edits{install: `spec: {clusterDeploymentRef: {name: theirs}}`}),
		"no name":                 {history: after(edits{deployment: `spec: {clusterInstallRef: {name: ""}}`}), outcome: rules.InvalidSpec, problem: "clusterInstallRef.name"},
	})
}

func TestAfterTheStart(t *testing.T) {
	const everything = `{metadata: {annotations: {controlplane.cluster.x-k8s.io/install-config-override: '{"fips":true}'}},
		spec: {distributionVersion: 4.20.1, replicas: 5, config: {sshAuthorizedKey: late}}}`
	const broken = `{metadata: {annotations: {controlplane.cluster.x-k8s.io/install-config-override: broken}},
		spec: {distributionVersion: "", replicas: 0, config: {apiVIPs: [a], capabilities: {baselineCapability: x}}}}`
	mirrored := edits{controlPlane: withMirror}
	started := func(change edits, writes ...string) rule {
		return rule{history: after(mirrored, edits{install: installing}, change), outcome: rules.InstallStarted, writes: append([]string{}, writes...)}
	}
	rows := map[string]rule{
		"inputs are not checked":            started(edits{controlPlane: broken, registry: remove, capiCluster: `spec: {clusterNetwork: {pods: {cidrBlocks: [x]}}}`}),
		"manifests stay as they are":        started(edits{registry: mirrorTo("second.example")}),
		"manifests are not deleted":         started(edits{controlPlane: noMirror}),
		"labels follow":                     started(edits{controlPlane: `spec: {machineTemplate: {metadata: {labels: {a: b}}}}`}, "patch "+install),
		"missing objects are made":          started(edits{imageSet: remove, manifests: remove}, "create "+imageSet, "create "+manifests),
		"unless their inputs are gone":      started(edits{manifests: remove, registry: remove}),
		"a missing install is made":         started(edits{install: remove, deployment: `spec: {installed: true}`}, "create "+install),
		"a mirror that comes late is moot":  {history: after(edits{}, edits{install: installing, controlPlane: withMirror}), outcome: rules.InstallStarted, writes: nothing},
		"spec.installed is a start":         {history: after(edits{}, edits{deployment: `spec: {installed: true}`, controlPlane: everything}), outcome: rules.InstallStarted, writes: nothing},
		"another reason is not":             {history: after(edits{}, edits{install: `status: {conditions: [{type: Completed, reason: InstallationNotStarted}]}`, controlPlane: everything}), writes: []string{"patch " + imageSet, "patch " + install}},
		"nor is the reason on another type": {history: after(edits{}, edits{install: `status: {conditions: [{type: Failed, reason: InstallationFailed}]}`, controlPlane: newRelease}), writes: []string{"patch " + imageSet}},
	}
	for _, reason := range []string{"InstallationInProgress", "InstallationCompleted", "InstallationFailed", "ClusterAlreadyInstalling"} {
		rows[reason] = started(edits{install: `status: {conditions: [{type: SpecSynced}, {type: Completed, reason: ` + reason + `}]}`, controlPlane: everything})
	}
	check(t, rows)
}

type failingReader struct{ rules.Reader }

var errRead = errors.New("the read failed")

func (failingReader) MachineDeployments(types.NamespacedName) ([]*api.MachineDeployment, error) {
	return nil, errRead
}

func TestAFailedReadIsNotEmpty(t *testing.T) {
	read, subject := newHub(t).read()
	_, err := rules.Observe(failingReader{read}, subject)
	require.ErrorIs(t, err, errRead)
}

// Any history of edits, with each pass cut short anywhere, ends like the final inputs applied at once.
func TestOneSpecHasOneResultByAnyRoute(t *testing.T) {
	changes := rapid.SampledFrom([]edits{
		{controlPlane: withVIPs}, {controlPlane: `spec: {config: {apiVIPs: null, ingressVIPs: null}}`},
		{controlPlane: withMirror}, {controlPlane: noMirror}, {controlPlane: newRelease},
		{controlPlane: `spec: {config: {proxy: {noProxy: a}, mastersSchedulable: true}}`}, {controlPlane: `spec: {config: null}`},
		{controlPlane: `spec: {machineTemplate: {metadata: {labels: {a: b}}}}`}, {controlPlane: `spec: {machineTemplate: null}`},
		{controlPlane: asking(`{"fips":true}`)}, {controlPlane: asking(``)},
		{registry: mirrorTo("second.example")}, {registry: mirrorTo("third.example")},
		{"MachineDeployment/lab/a": `spec: {clusterName: capi, replicas: 4}`}, {"MachineDeployment/lab/a": remove},
		{imageSet: remove}, {install: remove}, {manifests: remove},
	})
	rapid.Check(t, func(t *rapid.T) {
		history := rapid.SliceOfN(changes, 1, 8).Draw(t, "history")
		winding, direct := newHub(t), newHub(t, history...)
		for _, change := range history {
			writes := winding.edit(change).plan().Writes
			winding.apply(writes[:rapid.IntRange(0, len(writes)).Draw(t, "writes before the crash")])
		}
		for _, h := range []*hub{winding, direct} {
			h.converge()
			// userManagedNetworking and a proxy that is switched off depend on the route by design, and a patch leaves an empty map where a create has none.
			if h.field(install, ".spec.proxy") == "{}" {
				h.edit(edits{install: `spec: {proxy: null}`})
			}
			h.edit(edits{install: `{spec: {networking: {userManagedNetworking: null}}, metadata: {annotations: {padding: ""}}}`})
		}
		require.Len(t, winding.objects, len(direct.objects))
		for id, want := range direct.objects {
			require.JSONEq(t, string(want), string(winding.objects[id]), id)
		}
	})
}

func TestAnEventNamesFieldsButNoValues(t *testing.T) {
	h := newHub(t)
	h.converge()
	writes := h.edit(edits{controlPlane: `spec: {replicas: 5, config: {proxy: {httpProxy: "http://user:secret@proxy"}}}`}).plan().Writes
	require.Equal(t, "changed spec.provisionRequirements.controlPlaneAgents, spec.proxy.httpProxy of AgentClusterInstall rack", writes[0].String())
}
