package capi

import (
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/stretchr/testify/require"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"fleetops.dev/e2e/cluster"
)

// Patience is how long a workload cluster may take over one step. Cluster API
// replaces Machines one after another, and waits up to 30 seconds between some of its checks.
const Patience = 6 * time.Minute

const (
	className = "in-memory"
	holdKey   = clusterv1.PreTerminateDeleteHookAnnotationPrefix + "/fleetops-test"
)

var startupDuration = regexp.MustCompile(`startupDuration: .*`)

// NamespaceWithClass creates a namespace that holds Cluster API's own in-memory
// ClusterClass, which has health checks. Its Machines start without delay.
func (m *Management) NamespaceWithClass(t cluster.T) string {
	t.Helper()
	namespace := m.Namespace(t)
	manifests := cluster.ReadFile(t, devProvider.path(t, "templates/clusterclass-in-memory.yaml"))
	for _, object := range cluster.Parse(t, startupDuration.ReplaceAllString(manifests, "startupDuration: 0s")) {
		object.SetNamespace(namespace)
		m.CreateObject(t, object)
	}
	m.Await(t, cluster.ClusterClasses.Stored().Ref(namespace, className), condition("VariablesReady", "status"), "True")
	return namespace
}

// WorkloadSpec describes a cluster with one control plane Machine and one MachineDeployment.
type WorkloadSpec struct {
	// Namespace comes from NamespaceWithClass.
	Namespace, Name string
	Version         string
	Workers         int
	Paused          bool
}

// Workload is an in-memory cluster. Only its Await methods wait, so a test can move several at once.
type Workload struct {
	// Ref names the Cluster.
	Ref        cluster.Ref
	management *Management
}

// CreateWorkload creates the Cluster. It stays until Delete, or until the management cluster ends.
func (m *Management) CreateWorkload(t cluster.T, spec WorkloadSpec) Workload {
	t.Helper()
	created := m.Create(t, fmt.Sprintf(`
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {namespace: %q, name: %q}
spec:
  paused: %t
  topology:
    classRef: {name: %q}
    version: %q
    controlPlane: {replicas: 1}
    workers:
      machineDeployments: [{class: default-worker, name: general, replicas: %d}]
`, spec.Namespace, spec.Name, spec.Paused, className, spec.Version, spec.Workers))
	return Workload{created[0].Ref(), m}
}

// SetPaused pauses or resumes the Cluster.
func (w Workload) SetPaused(t cluster.T, paused bool) {
	t.Helper()
	w.management.Patch(t, w.Ref, fmt.Sprintf("spec: {paused: %t}", paused))
}

// Upgrade asks for another Kubernetes version.
func (w Workload) Upgrade(t cluster.T, version string) {
	t.Helper()
	// Cluster API's webhook refuses this until the statuses show that the last change is over.
	cluster.Eventually(t, func(t cluster.T) {
		w.management.Patch(t, w.Ref, fmt.Sprintf("spec: {topology: {version: %q}}", version))
	})
}

// Delete asks for the Cluster's deletion.
func (w Workload) Delete(t cluster.T) {
	t.Helper()
	w.management.Delete(t, w.Ref)
}

// Objects lists the cluster's objects of a kind that match every label selector.
func (w Workload) Objects(t cluster.T, crd cluster.CRD, selectors ...string) []cluster.Object {
	t.Helper()
	return w.management.List(t, crd.Stored(), w.Ref.Namespace, append(selectors, clusterv1.ClusterNameLabel+"="+w.Ref.Name)...)
}

// Object returns the cluster's only object of a kind that matches every label selector.
func (w Workload) Object(t cluster.T, crd cluster.CRD, selectors ...string) cluster.Object {
	t.Helper()
	objects := w.Objects(t, crd, selectors...)
	require.Len(t, objects, 1, "%s of %s", crd.Plural, w.Ref)
	return objects[0]
}

// HoldMachine keeps a Machine from ending until release is called, which stops an upgrade or a deletion halfway.
func (w Workload) HoldMachine(t cluster.T, machine cluster.Ref) (release func()) {
	t.Helper()
	w.management.Patch(t, machine, fmt.Sprintf("metadata: {annotations: {%q: held}}", holdKey))
	return func() { w.management.Patch(t, machine, fmt.Sprintf("metadata: {annotations: {%q: null}}", holdKey)) }
}

// AwaitSettled waits until the cluster is available, with just the Machines that it asks for, all at its version.
func (w Workload) AwaitSettled(t cluster.T) {
	t.Helper()
	cluster.Within(t, Patience, func(t cluster.T) {
		object := w.management.Get(t, w.Ref)
		for _, name := range []string{"TopologyReconciled", "Available", "ControlPlaneMachinesUpToDate", "WorkerMachinesUpToDate"} {
			require.Equal(t, "True", object.Field(condition(name, "status")), "%s of %s: %s", name, w.Ref, object.Field(condition(name, "message")))
			require.Equal(t, object.Field(".metadata.generation"), object.Field(condition(name, "observedGeneration")), "%s of %s", name, w.Ref)
		}
		workers, err := strconv.Atoi(object.Field(".spec.topology.workers.machineDeployments[0].replicas"))
		require.NoError(t, err)
		want := make([]string, 1+workers)
		for i := range want {
			want[i] = "Running " + object.Field(".spec.topology.version")
		}
		var got []string
		for _, machine := range w.Objects(t, cluster.Machines) {
			got = append(got, machine.Field(".status.phase")+" "+machine.Field(".spec.version"))
		}
		require.Equal(t, want, got, "Machines of %s", w.Ref)
	})
}

// AwaitGone waits until the Cluster is gone, with its Machines and health checks.
func (w Workload) AwaitGone(t cluster.T) {
	t.Helper()
	cluster.Within(t, Patience, func(t cluster.T) {
		require.False(t, w.management.Exists(t, w.Ref), "%s still exists", w.Ref)
		require.Empty(t, w.Objects(t, cluster.Machines))
		require.Empty(t, w.Objects(t, cluster.MachineHealthChecks))
	})
}

func condition(name, field string) string {
	return fmt.Sprintf(".status.conditions[?(@.type==%q)].%s", name, field)
}
