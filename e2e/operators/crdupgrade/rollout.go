package crdupgrade

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/suite"
)

// Rollouts is the kind UpgradeRollout.
var Rollouts = cluster.Kind{APIVersion: "fleetops.dev/v1alpha1", Kind: "UpgradeRollout"}

// Specs of rollouts over sites, which are ConfigMaps with the label "ring".
const (
	overSites = `
serviceAccountName: runner
targets: {apiVersion: v1, kind: ConfigMap, selector: {matchExpressions: [{key: ring, operator: Exists}]}}
revision: v2
`
	// PatchSites sets a site's "wanted", and waits for its "running".
	PatchSites = overSites + `
patch: "data: {wanted: {{ .Revision }} }"
doneWhen: target.data.running == revision
failedWhen: target.data.running == 'broken'
`
	// SubmitForSites runs a Job for each site.
	SubmitForSites = overSites + `
submit:
  statusPath: .status.conditions[?(@.status=="True")].type
  successValues: [Complete]
  failureValues: [Failed]
  maxRetries: 1
  template: |
    apiVersion: batch/v1
    kind: Job
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: upgrade, image: busybox, args: [{{ .Target.metadata.name }}, {{ .Revision }}]}]
`
	// PaceGroups paces the InstanceGroups that join it.
	PaceGroups = `
serviceAccountName: runner
targets: {apiVersion: instancemgr.keikoproj.io/v1alpha1, kind: InstanceGroup}
`
)

// Rollout is an UpgradeRollout, with the controllers of its targets played by the test.
type Rollout struct {
	cluster.Ref
	Cluster *cluster.Cluster
}

// RolloutYAML returns a rollout's manifest. A field of a later spec replaces that of an earlier one.
func RolloutYAML(t cluster.T, namespace, name string, specs ...string) string {
	fields := map[string]any{}
	for _, spec := range specs {
		var layer map[string]any
		require.NoError(t, yaml.Unmarshal([]byte(spec), &layer))
		maps.Copy(fields, layer)
	}
	spec, err := json.Marshal(fields)
	require.NoError(t, err)
	return fmt.Sprintf("---\napiVersion: %s\nkind: %s\nmetadata: {namespace: %s, name: %s}\nspec: %s\n", Rollouts.APIVersion, Rollouts.Kind, namespace, name, spec)
}

// CreateRollout makes a rollout that is named "fleet".
func CreateRollout(t cluster.T, c *cluster.Cluster, namespace string, specs ...string) Rollout {
	return Rollout{c.Create(t, RolloutYAML(t, namespace, "fleet", specs...))[0].Ref(), c}
}

// Sites returns the manifests of sites at v1. One whose name begins with "canary" is in that ring.
func Sites(namespace string, names ...string) (manifests string) {
	for _, name := range names {
		ring := "production"
		if strings.HasPrefix(name, "canary") {
			ring = "canary"
		}
		manifests += fmt.Sprintf("---\napiVersion: v1\nkind: ConfigMap\nmetadata: {namespace: %s, name: %s, labels: {ring: %s}}\ndata: {wanted: v1, running: v1}\n", namespace, name, ring)
	}
	return manifests
}

// Is asserts the reason and the progress, as "Running 1/4", and which targets have a place.
func (r Rollout) Is(t cluster.T, want string, running ...string) cluster.Object {
	t.Helper()
	object := r.Cluster.Get(t, r.Ref)
	message := object.Field(".status.message")
	require.Equal(t, object.Field(".metadata.generation"), object.Field(".status.observedGeneration"), "the status is behind")
	require.Equal(t, want, strings.TrimSpace(object.Field(".status.reason")+" "+object.Field(".status.progress")), message)
	names := strings.Fields(strings.ReplaceAll(object.Field(".status.running[*].target"), r.Namespace+"/", ""))
	require.ElementsMatch(t, running, names, message)

	kind := cluster.Kind{APIVersion: object.Field(".spec.targets.apiVersion"), Kind: object.Field(".spec.targets.kind")}
	for _, name := range running {
		target := kind.Ref(r.Namespace, name)
		if namespace, rest, elsewhere := strings.Cut(name, "/"); elsewhere {
			target = kind.Ref(namespace, rest)
		}
		require.Contains(t, r.Cluster.Get(t, target).GetAnnotations()[r.RecordKey()], `"phase":"Running"`, "%s has not started", name)
	}
	return object
}

// Await waits until Is holds.
func (r Rollout) Await(t cluster.T, want string, running ...string) (object cluster.Object) {
	t.Helper()
	cluster.Eventually(t, func(t cluster.T) { object = r.Is(t, want, running...) })
	return object
}

// RecordKey is the annotation that the rollout writes on its targets.
func (r Rollout) RecordKey() string { return r.Namespace + ".rollout.fleetops.dev/" + r.Name }

// Report plays the controller of sites in the rollout's namespace.
func (r Rollout) Report(t cluster.T, running string, sites ...string) {
	for _, site := range sites {
		r.Cluster.Patch(t, cluster.ConfigMaps.Ref(r.Namespace, site), "data: {running: "+running+"}")
	}
}

// Held returns the Jobs for a target that still have our finalizer.
func (r Rollout) Held(t cluster.T, target string) (jobs []cluster.Ref) {
	for _, job := range r.Cluster.List(t, Jobs, r.Namespace) {
		if strings.HasSuffix(job.GetAnnotations()["fleetops.dev/owner"], "/"+target) && len(job.GetFinalizers()) > 0 {
			jobs = append(jobs, job.Ref())
		}
	}
	return jobs
}

// Attempting asserts that a target's only unfinished Job is that run and attempt, as "1/2", and returns it.
func (r Rollout) Attempting(t cluster.T, target, want string) cluster.Ref {
	t.Helper()
	jobs := r.Held(t, target)
	require.Len(t, jobs, 1)
	annotations := r.Cluster.Get(t, jobs[0]).GetAnnotations()
	require.Equal(t, want, annotations["fleetops.dev/run"]+"/"+annotations["fleetops.dev/attempt"])
	return jobs[0]
}

// EndJob waits for that attempt, and plays the Job controller.
func (r Rollout) EndJob(t cluster.T, target, attempt string, well bool) {
	t.Helper()
	var job cluster.Ref
	cluster.Eventually(t, func(t cluster.T) { job = r.Attempting(t, target, attempt) })
	End(t, r.Cluster, job, well)
}

// RolloutExample returns the objects of one of the examples of rollouts.
func RolloutExample(t cluster.T, file string) []cluster.Object {
	return cluster.Parse(t, cluster.ReadFile(t, cluster.Path("operators", operator, "examples", "rollouts", file)))
}

// demoRollout follows the guide "Upgrade a fleet".
func demoRollout(t cluster.T, c *cluster.Cluster, say suite.Say) {
	for _, object := range RolloutExample(t, "sites.yaml") {
		if object.GetKind() == Rollouts.Kind {
			awaitRight(t, c, "sites", "upgrader", "patch configmaps", true)
		}
		c.CreateObject(t, object)
	}
	r := Rollout{Rollouts.Ref("sites", "software"), c}
	command := func(args ...string) string {
		return c.Command(t, operator, append([]string{"rollout", "-n", r.Namespace}, args...)...).Must(t)
	}
	show := func(story, want string, running ...string) {
		r.Await(t, want, running...)
		say("%s", story)
		for line := range strings.Lines(command("status", r.Name)) {
			say("  %s", line)
		}
	}

	show("An UpgradeRollout takes four sites to v2, the canary first:", "Running 0/4", "berlin")
	r.Report(t, "v2", "berlin")
	show("The canary succeeds, and production waits:", "Approval 1/4")
	command("approve", r.Name, "production")
	show("crd-upgrade rollout approve software production", "Running 1/4", "lisbon", "oslo")
	r.Report(t, "broken", "oslo")
	r.Await(t, "TooManyFailures 1/4", "lisbon")
	r.Report(t, "v2", "lisbon")
	show("One site fails, so tokyo is not started:", "TooManyFailures 2/4")
	r.Report(t, "v1", "oslo")
	command("retry", r.Name)
	show("crd-upgrade rollout retry software", "Running 2/4", "oslo", "tokyo")
	r.Report(t, "v2", "oslo", "tokyo")
	show("Both end well:", "Succeeded 4/4")
}
