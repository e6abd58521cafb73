package rollouts

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators/crdupgrade"
)

// example applies an example in the fixture's namespace, without its waits.
func (f *fixture) example(file string) (r crdupgrade.Rollout) {
	for _, object := range crdupgrade.RolloutExample(f.t, file) {
		object.SetNamespace(f.namespace)
		switch object.GetKind() {
		case "RoleBinding":
			object.Object["subjects"].([]any)[0].(map[string]any)["namespace"] = f.namespace
		case crdupgrade.Rollouts.Kind:
			spec := object.Object["spec"].(map[string]any)
			delete(spec, "windows")
			for _, stage := range spec["stages"].([]any) {
				unstructured.RemoveNestedField(stage.(map[string]any), "soak")
			}
		}
		r = crdupgrade.Rollout{Ref: c.CreateObject(f.t, object).Ref(), Cluster: c}
	}
	return r
}

func condition(name string) string {
	return fmt.Sprintf(`conditions: [{type: %s, status: "True", reason: AsExpected, message: "", lastTransitionTime: "2026-03-01T12:00:00Z"}]`, name)
}

func TestThePatchExamplesTakeATargetToTheirRevision(t *testing.T) {
	t.Parallel()
	for file, test := range map[string]struct{ target, field, want, halfway, done string }{
		"clusters.yaml": {
			target: `{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, spec: {topology: {classRef: {name: small}, version: v1.33.6}},
status: {controlPlane: {versions: [{version: v1.33.6, replicas: 1}]}, ` + condition("Available") + `}}`,
			field: ".spec.topology.version", want: "v1.34.2",
			halfway: "controlPlane: {versions: [{version: v1.34.2, replicas: 1}]}, workers: {versions: [{version: v1.33.6, replicas: 1}]}",
			done:    "workers: null",
		},
		"machinedeployments.yaml": {
			target: `{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDeployment, spec: {clusterName: a, replicas: 2, selector: {},
template: {spec: {clusterName: a, version: v1.33.6, bootstrap: {dataSecretName: a}, infrastructureRef: {apiGroup: example.com, kind: A, name: a}}}},
status: {observedGeneration: 1, replicas: 2, upToDateReplicas: 2, ` + condition("Available") + `}}`,
			field: ".spec.template.spec.version", want: "v1.34.2",
			halfway: "observedGeneration: 2, replicas: 3", done: "replicas: 2",
		},
		"nodepools.yaml": {
			target: `{apiVersion: hypershift.openshift.io/v1beta1, kind: NodePool, spec: {clusterName: a, replicas: 2, management: {upgradeType: Replace},
platform: {type: None}, release: {image: "quay.io/openshift-release-dev/ocp-release:4.19.9-multi"}}, status: {version: 4.19.9, ` + condition("Ready") + `}}`,
			field: ".spec.release.image", want: "quay.io/openshift-release-dev/ocp-release:4.19.10-multi",
			halfway: "version: 4.19.10, " + condition("UpdatingVersion"), done: condition("Ready"),
		},
	} {
		t.Run(file, func(t *testing.T) {
			f := begin(t)
			object := cluster.Parse(t, "---\n"+test.target)[0]
			object.SetNamespace(f.namespace)
			object.SetName("a")
			object.SetLabels(map[string]string{"ring": "canary"})
			target := c.CreateObject(t, object).Ref()

			r := f.example(file)
			r.Await(t, "Running 0/1", "a")
			assert.Equal(t, test.want, c.Get(t, target).Field(test.field))
			c.PatchStatus(t, target, "status: {"+test.halfway+"}")
			cluster.Throughout(t, quietTime, func(t cluster.T) { r.Is(t, "Running 0/1", "a") })
			c.PatchStatus(t, target, "status: {"+test.done+"}")
			r.Await(t, "Succeeded 1/1")
		})
	}
}

func TestTheJobExampleRunsAJobForEachCluster(t *testing.T) {
	f := begin(t)
	c.Create(t, "---\n{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, metadata: {name: a, namespace: "+f.namespace+"}, spec: {paused: false}}")
	r := f.example("jobs.yaml")
	r.EndJob(t, "a", "1/1", true)
	r.Await(t, "Succeeded 1/1")
}

func TestTheInstanceGroupExamplePacesAGroup(t *testing.T) {
	f := begin(t)
	r := f.example("instancegroups.yaml")
	group := crdupgrade.Group{}.Create(t, c, f.namespace)
	c.Patch(t, group.Ref, "metadata: {labels: {ring: canary}, annotations: {fleetops.dev/rollout: nodes}}")
	group.Await(t, "Baseline 0/0")
	group.Launch(t, 2)
	group.Await(t, "Running 1/1")
	group.Succeed(t)
	r.Await(t, "Succeeded 1/1")
}

func TestPlanReadsFilesWithNoCluster(t *testing.T) {
	t.Parallel()
	plan := cluster.Offline(t, operator, "", "rollout", "plan", "-f", cluster.Path("operators", operator, "examples", "rollouts", "sites.yaml")).Must(t)
	require.Equal(t, `UpgradeRollout sites/software, revision v2
Stage canary: 1 selected, 1 at a time
  sites/berlin: earliest start now
      data:
        wanted: v2
Stage production: 3 selected, 2 at a time, after an approval
  sites/lisbon: earliest start now
      data:
        wanted: v2
  sites/oslo: earliest start now
      (the same change)
  sites/tokyo: earliest start now
      (the same change)
`, plan)

	for spec, want := range map[string]struct {
		exit int
		text string
	}{canaryFirst: {1, "stage canary selects no target"}, "maxFailure: 1": {2, "maxFailure"}} {
		result := cluster.Offline(t, operator, crdupgrade.Sites("a", "b")+crdupgrade.RolloutYAML(t, "a", "fleet", crdupgrade.PatchSites, spec), "rollout", "plan", "-f", "-")
		assert.Equal(t, want.exit, result.ExitCode)
		assert.Contains(t, result.Stderr, want.text)
	}
}
