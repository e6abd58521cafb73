package rules_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/jsonpath"
	"sigs.k8s.io/yaml"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/operators/oacp-deployment/internal/rules"
	"fleetops.dev/operators/oacp-deployment/internal/snapshot"
	"fleetops.dev/pkg/capabilities"
)

// The objects of the cluster under test, as KIND/NAMESPACE/NAME.
const (
	capiCluster  = "Cluster/lab/capi"
	controlPlane = "OpenshiftAssistedControlPlane/lab/cp"
	deployment   = "ClusterDeployment/lab/rack"
	install      = "AgentClusterInstall/lab/rack"
	imageSet     = "ClusterImageSet//rack"
	qualifiedSet = "ClusterImageSet//lab.rack"
	registry     = "ConfigMap/lab/mirrors"
	manifests    = "ConfigMap/lab/rack-registry-manifests"
	legacy       = "ConfigMap/lab/additional-registry-config"
)

// Edits that several tests make.
const (
	remove     = "null"
	deleting   = `metadata: {deletionTimestamp: "2026-06-01T00:00:00Z"}`
	withVIPs   = `spec: {config: {apiVIPs: [192.0.2.4], ingressVIPs: [192.0.2.5]}}`
	withMirror = `spec: {config: {imageRegistryRef: {name: mirrors}}}`
	noMirror   = `spec: {config: {imageRegistryRef: null}}`
	newRelease = `spec: {distributionVersion: 4.20.1}`
	installing = `status: {conditions: [{type: Completed, reason: InstallationInProgress}]}`
	registered = `status: {debugInfo: {state: insufficient}}`
	refused    = `status: {conditions: [{type: SpecSynced, status: "False", message: no such image}]}`
	ocp        = "quay.io/openshift-release-dev/ocp-release:"
)

// edits are merge patches in YAML, by object. One to a missing object creates it.
type edits map[string]string

// hub stands in for an API server: it holds whole objects as JSON and applies merge patches.
type hub struct {
	t       require.TestingT
	objects map[string][]byte
	// registry, if not nil, turns on resolving digests, and has the answers by image.
	registry map[string]rules.Resolution
}

// newHub has a Cluster, a control plane and a ClusterDeployment, all named differently.
func newHub(t require.TestingT, changes ...edits) *hub {
	h := &hub{t: t, objects: map[string][]byte{}}
	h.edit(edits{
		capiCluster: `{}`,
		controlPlane: `{apiVersion: controlplane.cluster.x-k8s.io/v1alpha2, spec: {replicas: 3, distributionVersion: 4.19.2},
			metadata: {uid: cp-uid, ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta1, kind: Cluster, name: capi}]}}`,
		deployment: `{spec: {clusterInstallRef: {group: extensions.hive.openshift.io, version: v1beta1, kind: AgentClusterInstall, name: rack}},
			metadata: {uid: cd-uid, creationTimestamp: "2026-01-01T00:00:00Z",
			ownerReferences: [{apiVersion: controlplane.cluster.x-k8s.io/v1alpha3, kind: OpenshiftAssistedControlPlane, name: cp}]}}`,
		registry: mirrorTo("first.example"),
	})
	return h.edit(changes...)
}

func mirrorTo(host string) string {
	return `data: {registries.conf: "registry = [{location = 'quay.io', mirror = [{location = '` + host + `'}]}]"}`
}

func (h *hub) edit(changes ...edits) *hub {
	for _, change := range changes {
		for id, text := range change {
			patch, err := yaml.YAMLToJSON([]byte(text))
			require.NoError(h.t, err, text)
			h.patch(id, patch)
		}
	}
	return h
}

func (h *hub) patch(id string, patch []byte) {
	if string(patch) == remove {
		delete(h.objects, id)
		return
	}
	if parts := strings.Split(id, "/"); h.objects[id] == nil {
		h.objects[id] = []byte(`{"metadata":{"namespace":"` + parts[1] + `","name":"` + parts[2] + `"}}`)
	}
	patched, err := jsonpatch.MergePatch(h.objects[id], patch)
	require.NoError(h.t, err)
	h.objects[id] = patched
}

func (h *hub) read() (*snapshot.Snapshot, *api.ClusterDeployment) {
	read, subject := snapshot.New(), new(api.ClusterDeployment)
	for _, id := range slices.Sorted(maps.Keys(h.objects)) {
		kind, _, _ := strings.Cut(id, "/")
		object := map[string]metav1.Object{
			"Cluster": new(api.Cluster), "MachineDeployment": new(api.MachineDeployment), "ConfigMap": new(corev1.ConfigMap),
			"OpenshiftAssistedControlPlane": new(api.OpenshiftAssistedControlPlane), "OpenshiftAssistedConfigTemplate": new(api.OpenshiftAssistedConfigTemplate),
			"ClusterDeployment": subject, "ClusterImageSet": new(api.ClusterImageSet), "AgentClusterInstall": new(api.AgentClusterInstall),
		}[kind]
		require.NoError(h.t, json.Unmarshal(h.objects[id], object))
		read.Add(object)
	}
	return read, subject
}

func (h *hub) plan() rules.Plan {
	in, err := rules.Observe(h.read())
	require.NoError(h.t, err)
	options := rules.Options{BareMetalCapabilities: capabilities.DefaultBareMetal, ResolveDigests: h.registry != nil}
	tag := rules.Decide(in, options).Resolve
	if answer, known := h.registry[tag]; known {
		in.Resolution, in.Resolution.Image = answer, tag
	}
	return rules.Decide(in, options)
}

func idOf(write rules.Write) string {
	return write.Kind.Kind + "/" + write.Object.GetNamespace() + "/" + write.Object.GetName()
}

func (h *hub) apply(writes []rules.Write) {
	for _, write := range writes {
		require.Equal(h.t, write.Verb != rules.Create, h.objects[idOf(write)] != nil, "%s", write)
		switch write.Verb {
		case rules.Create:
			body, err := json.Marshal(write.Object)
			require.NoError(h.t, err)
			h.objects[idOf(write)] = body
		case rules.Patch:
			h.patch(idOf(write), write.Patch)
		case rules.Delete:
			delete(h.objects, idOf(write))
		}
	}
}

// converge carries out the plan, and requires that to be the end of it.
func (h *hub) converge() rules.Plan {
	result := h.plan()
	h.apply(result.Writes)
	require.Empty(h.t, h.plan().Writes, "a second pass must have nothing to do")
	return result
}

// field is what kubectl's jsonpath prints: "" if it is absent, JSON for a list or map.
func (h *hub) field(id, path string) string {
	require.Contains(h.t, slices.Collect(maps.Keys(h.objects)), id)
	var object any
	require.NoError(h.t, json.Unmarshal(h.objects[id], &object))
	query, text := jsonpath.New(path).AllowMissingKeys(true), new(strings.Builder)
	require.NoError(h.t, query.Parse("{"+path+"}"))
	require.NoError(h.t, query.Execute(text, object))
	return text.String()
}

// fields are expected values, by object and path.
type fields map[[2]string]string

// rule is one row of a table. Each history entry is converged before the next is applied; the last is checked.
type rule struct {
	history  []edits
	registry map[string]rules.Resolution
	// outcome is Current unless set. problem is part of a message.
	outcome rules.Outcome
	problem string
	// writes, if not nil, is each write's verb and object, in order.
	writes []string
	want   fields
}

var nothing = []string{}

func after(history ...edits) []edits { return history }

func check(t *testing.T, rows map[string]rule) {
	for name, rule := range rows {
		t.Run(name, func(t *testing.T) {
			h := newHub(t)
			h.registry = rule.registry
			var result rules.Plan
			for _, step := range rule.history {
				result = h.edit(step).converge()
			}
			if rule.outcome == "" {
				rule.outcome = rules.Current
			}
			require.Equal(t, rule.outcome, result.Outcome, "%v", result.Problems)
			if rule.problem == "" {
				require.Empty(t, result.Problems)
			} else {
				require.Len(t, result.Problems, 1)
				require.Contains(t, result.Problems[0].Message, rule.problem)
			}
			writes := []string{}
			for _, write := range result.Writes {
				writes = append(writes, string(write.Verb)+" "+idOf(write))
			}
			if rule.outcome == rules.InvalidSpec || rule.outcome == rules.Conflict {
				rule.writes = nothing
			}
			if rule.writes != nil {
				require.Equal(t, rule.writes, writes)
			}
			for where, want := range rule.want {
				require.Equal(t, want, h.field(where[0], where[1]), "%v", where)
			}
		})
	}
}
