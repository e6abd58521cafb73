package pods

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/suite"
)

// CountAnnotation holds a verdict's streak.
const CountAnnotation = "routemonitor.managed.openshift.io/successful-healthchecks"

// Count returns a verdict's streak.
func Count(t cluster.T, verdict cluster.Object) int {
	t.Helper()
	count, err := strconv.Atoi(verdict.GetAnnotations()[CountAnnotation])
	require.NoError(t, err, "count of %s", verdict.Ref())
	return count
}

// CreateControlPlane makes a HostedControlPlane whose endpoint is the cluster's own
// API server, which a pod reaches in any cluster and without DNS.
func (f Fixture) CreateControlPlane(t cluster.T, namespace, name string) (controlPlane, verdict cluster.Ref) {
	t.Helper()
	if rootCA := cluster.ConfigMaps.Ref(namespace, "root-ca"); !f.Exists(t, rootCA) {
		var authority string
		cluster.Eventually(t, func(t cluster.T) {
			authority = f.Get(t, cluster.ConfigMaps.Ref(namespace, "kube-root-ca.crt")).Field(`.data.ca\.crt`)
		})
		f.Create(t, fmt.Sprintf("apiVersion: v1\nkind: ConfigMap\nmetadata: {namespace: %s, name: %s}\ndata: {ca.crt: %q}", namespace, rootCA.Name, authority))
	}
	service := f.Get(t, cluster.Services.Ref(metav1.NamespaceDefault, "kubernetes"))
	object := fromExample(t, cluster.HostedControlPlanes.Stored(), "hcp-healthcheck", "public.yaml", namespace, name)
	endpoint := map[string]any{"host": service.Field(".spec.clusterIP"), "port": int64(443)}
	require.NoError(t, unstructured.SetNestedMap(object.Object, endpoint, "status", "controlPlaneEndpoint"))
	return f.CreateObject(t, object).Ref(), cluster.ConfigMaps.Ref(namespace, name+"-kube-apiserver-rmo-healthcheck")
}

// Discovering are vmc-status's values for discovering the Clusters of CreateDiscovered, and no others.
const Discovering = "{discover: true, discoverSelector: inventory=fleet}"

// CreateDiscovered makes a Cluster and its control plane, and waits for the last write to its discovered VMC.
func (f Fixture) CreateDiscovered(t cluster.T, namespace string) (capiCluster, vmc cluster.Ref) {
	t.Helper()
	const name = "payments"
	f.CreateObject(t, fromExample(t, cluster.KubeadmControlPlanes.Stored(), "vmc-status", "upgrading.yaml", namespace, name))
	capiCluster = f.CreateObject(t, fromExample(t, cluster.Clusters.Stored(), "vmc-status", "upgrading.yaml", namespace, name)).Ref()
	f.Patch(t, capiCluster, "spec: {paused: false}")
	vmc = cluster.ManagedClusters.Stored().Ref(namespace, name)
	f.Await(t, vmc, ".status.kubernetes.version", "v1.33.6")
	f.Await(t, vmc, `.status.conditions[?(@.type=="Reachable")].status`, "True")
	return capiCluster, vmc
}

// Populate makes units of an operator's fleet, named after their namespace, and
// waits until they are at rest. The namespace must hold no other output of that operator.
func (f Fixture) Populate(t cluster.T, of suite.Suite, namespace string, size int) (suite.Fleet, []cluster.Ref) {
	t.Helper()
	fleet := of.Fleet(t, f.Cluster)
	mains := fleet.Populate(t, suite.Population{Size: size, Seed: 1, Prefix: namespace, Namespaces: []string{namespace}})
	fleet.AwaitRest(t, f.Cluster, namespace, size)
	return fleet, mains
}

// OfUnits returns the objects of the kinds that Populate made for namespace, or an operator for those.
func (f Fixture) OfUnits(t cluster.T, namespace string, kinds ...cluster.Kind) (refs []cluster.Ref) {
	t.Helper()
	for _, kind := range kinds {
		for _, object := range f.List(t, kind, namespace) {
			if strings.HasPrefix(object.GetName(), namespace) {
				refs = append(refs, object.Ref())
			}
		}
	}
	return refs
}

func fromExample(t cluster.T, kind cluster.Kind, operator, file, namespace, name string) cluster.Object {
	t.Helper()
	objects := cluster.Parse(t, cluster.ReadFile(t, cluster.Path("operators", operator, "examples", file)))
	i := slices.IndexFunc(objects, func(object cluster.Object) bool { return object.Ref().Of == kind })
	require.GreaterOrEqual(t, i, 0, "no %s in %s", kind.Kind, file)
	objects[i].SetNamespace(namespace)
	objects[i].SetName(name)
	return objects[i]
}
