package vmcstatus

import (
	"fmt"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
)

const (
	controlPlaneGroup = "controlplane.cluster.x-k8s.io"
	kubeadmOnDocker   = "KubeadmControlPlane on DockerCluster Infrastructure"
)

var (
	vmcs          = cluster.ManagedClusters.Stored()
	clusters      = cluster.Clusters.Stored()
	controlPlanes = cluster.KubeadmControlPlanes.Stored()
)

// row is what a VMC shows. Resolved is True, or the reason why not.
type row struct{ State, Reachable, Version, Provider, Resolved string }

func rowOf(vmc cluster.Object) row {
	resolved := condition(vmc, "Resolved", "status")
	if resolved == "False" {
		resolved, _, _ = strings.Cut(condition(vmc, "Resolved", "message"), ":")
	}
	return row{vmc.Field(".status.state"), condition(vmc, "Reachable", "status"), vmc.Field(".status.kubernetes.version"), vmc.Field(".status.provider"), resolved}
}

func condition(vmc cluster.Object, conditionType, field string) string {
	return vmc.Field(fmt.Sprintf(`.status.conditions[?(@.type==%q)].%s`, conditionType, field))
}

// provisioned is the row of a Cluster that createRunning made.
func provisioned(version string) row {
	return row{"Provisioned", "Unknown", version, kubeadmOnDocker, "True"}
}

// fixture is one namespace. A VMC, its Cluster and its control plane share a name there.
type fixture struct {
	*cluster.Cluster
	namespace string
}

func (s fixture) vmc(name string) cluster.Ref          { return vmcs.Ref(s.namespace, name) }
func (s fixture) cluster(name string) cluster.Ref      { return clusters.Ref(s.namespace, name) }
func (s fixture) controlPlane(name string) cluster.Ref { return controlPlanes.Ref(s.namespace, name) }

func (s fixture) shows(t cluster.T, name string, want row) {
	t.Helper()
	require.Equal(t, want, rowOf(s.Get(t, s.vmc(name))), "VMC %s", name)
}

func (s fixture) await(t cluster.T, name string, want row) {
	t.Helper()
	cluster.Eventually(t, func(t cluster.T) { s.shows(t, name, want) })
}

// create takes the object's other top-level fields as YAML.
func (s fixture) create(t cluster.T, kind cluster.Kind, name string, labels map[string]string, fields string) cluster.Object {
	t.Helper()
	object := cluster.Parse(t, fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {namespace: %s, name: %s}\n%s", kind.APIVersion, kind.Kind, s.namespace, name, fields))[0]
	object.SetLabels(labels)
	return s.CreateObject(t, object)
}

// createVMC makes one that refers to the Cluster of its name.
func (s fixture) createVMC(t cluster.T, name string) {
	t.Helper()
	s.create(t, vmcs, name, nil, referringTo(name))
}

func referringTo(name string) string {
	return fmt.Sprintf(`status: {state: "", clusterRef: {name: %s}}`, name)
}

func clusterFields(name, controlPlaneKind, infrastructureKind string) string {
	return fmt.Sprintf(`
spec:
  controlPlaneRef: {apiGroup: %s, kind: %s, name: %s}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: %s, name: %[3]s}
status: {phase: Provisioned}`, controlPlaneGroup, controlPlaneKind, name, infrastructureKind)
}

// createCluster makes a Provisioned one, and not its control plane.
func (s fixture) createCluster(t cluster.T, name string, labels map[string]string) cluster.Object {
	t.Helper()
	return s.create(t, clusters, name, labels, clusterFields(name, controlPlanes.Kind, "DockerCluster"))
}

// createControlPlane makes one that runs version, and wishes for another.
func (s fixture) createControlPlane(t cluster.T, name, version string) {
	t.Helper()
	s.create(t, controlPlanes, name, nil, `
spec:
  version: v1.99.0
  machineTemplate: {spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DockerMachineTemplate, name: machines}}}
`+running(version))
}

func running(version string) string {
	return fmt.Sprintf("status: {versions: [{version: %s, replicas: 3}]}", version)
}

// createRunning makes a control plane, its Cluster and their VMC.
func (s fixture) createRunning(t cluster.T, name, version string) {
	t.Helper()
	s.createControlPlane(t, name, version)
	s.createCluster(t, name, nil)
	s.createVMC(t, name)
}

// createClass makes a class for OKE.
func (s fixture) createClass(t cluster.T, name string) {
	t.Helper()
	s.create(t, cluster.ClusterClasses.Stored(), name, nil, `
spec:
  controlPlane: {templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: OCIManagedControlPlaneTemplate, name: oke}}
  infrastructure: {templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: OCIManagedClusterTemplate, name: oke}}`)
}

// createKubeconfig gives a Cluster its kubeconfig Secret.
func (s fixture) createKubeconfig(t cluster.T, name, kubeconfig string) {
	t.Helper()
	s.create(t, cluster.Secrets, name+"-kubeconfig", map[string]string{"cluster.x-k8s.io/cluster-name": name}, fmt.Sprintf("stringData: {value: %q}", kubeconfig))
}

// kubeconfigFor takes the user's fields, and more of the cluster's, as YAML.
func kubeconfigFor(server, user, moreOfCluster string) string {
	return fmt.Sprintf(`apiVersion: v1
kind: Config
current-context: workload
contexts: [{name: workload, context: {cluster: workload, user: admin}}]
clusters: [{name: workload, cluster: {server: %q, %s}}]
users: [{name: admin, user: {%s}}]
`, server, moreOfCluster, user)
}

// heartbeat plays Verrazzano's agent.
func (s fixture) heartbeat(t cluster.T, name string, at time.Time, version string) {
	t.Helper()
	s.PatchStatus(t, s.vmc(name), heartbeatFields(at, version))
}

func heartbeatFields(at time.Time, version string) string {
	return fmt.Sprintf(`status: {lastAgentConnectTime: %q, kubernetes: {version: %q}}`, at.UTC().Format(time.RFC3339), version)
}
