package hcphealthcheck

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"strings"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"fleetops.dev/e2e/cluster"
)

const (
	verdictSuffix   = "-kube-apiserver-rmo-healthcheck"
	countAnnotation = "routemonitor.managed.openshift.io/successful-healthchecks"
	ownerAnnotation = "fleetops.dev/owner-uid"
	readyLabel      = "fleetops.dev/ready"
	liveLabel       = "fleetops.dev/live"
)

var (
	controlPlanes = cluster.HostedControlPlanes.Stored()
	vpcEndpoints  = cluster.VpcEndpoints.Stored()

	vpcEndpointTemplates = cluster.CRD{Group: "avo.openshift.io", Versions: []string{"v1alpha2"}, Kind: "VpcEndpointTemplate", Plural: "vpcendpointtemplates"}
)

// plane describes a HostedControlPlane that is available.
type plane struct {
	namespace, name string
	endpoint        netip.AddrPort
	// awsAccess is spec.platform.aws.endpointAccess. Empty is platform None.
	awsAccess  string
	labels     map[string]string
	finalizers []string
	// machineNetwork replaces the example's CIDR.
	machineNetwork string
	// trustBundle names spec.additionalTrustBundle.
	trustBundle string
}

func (p plane) ref() cluster.Ref { return controlPlanes.Ref(p.namespace, p.name) }

// create starts from an example, so that the real CRD accepts it.
func (p plane) create(t cluster.T, c *cluster.Cluster) cluster.Object {
	t.Helper()
	object := fromExample(t, "public.yaml", controlPlanes)
	if p.awsAccess != "" {
		object = fromExample(t, "private.yaml", controlPlanes)
		require.NoError(t, unstructured.SetNestedField(object.Object, p.awsAccess, "spec", "platform", "aws", "endpointAccess"))
	}
	if p.machineNetwork != "" {
		networks := []any{map[string]any{"cidr": p.machineNetwork}}
		require.NoError(t, unstructured.SetNestedSlice(object.Object, networks, "spec", "networking", "machineNetwork"))
	}
	if p.trustBundle != "" {
		require.NoError(t, unstructured.SetNestedField(object.Object, p.trustBundle, "spec", "additionalTrustBundle", "name"))
	}
	object.SetNamespace(p.namespace)
	object.SetName(p.name)
	object.SetLabels(p.labels)
	object.SetFinalizers(p.finalizers)
	pointAt(t, object, p.endpoint)
	return c.CreateObject(t, object)
}

func examplePath(file string) string { return cluster.Path("operators", name, "examples", file) }

func fromExample(t cluster.T, file string, kind cluster.Kind) cluster.Object {
	t.Helper()
	for _, object := range cluster.Parse(t, cluster.ReadFile(t, examplePath(file))) {
		if object.Ref().Of == kind {
			return object
		}
	}
	require.FailNow(t, "no "+kind.Kind+" in "+file)
	return cluster.Object{}
}

// pointAt replaces the endpoint of a control plane that is yet to be created. The zero address removes it.
func pointAt(t cluster.T, object cluster.Object, endpoint netip.AddrPort) {
	t.Helper()
	unstructured.RemoveNestedField(object.Object, "status", "controlPlaneEndpoint")
	if endpoint.IsValid() {
		require.True(t, endpoint.Addr().IsLoopback(), endpoint)
		value := map[string]any{"host": endpoint.Addr().String(), "port": int64(endpoint.Port())}
		require.NoError(t, unstructured.SetNestedMap(object.Object, value, "status", "controlPlaneEndpoint"))
	}
}

func setAvailable(t cluster.T, c *cluster.Cluster, plane cluster.Ref, status metav1.ConditionStatus) {
	t.Helper()
	c.PatchStatus(t, plane, fmt.Sprintf(
		`status: {conditions: [{type: Available, status: %q, reason: Observed, message: "", lastTransitionTime: "2026-03-02T10:00:00Z"}]}`, status))
}

// trust gives the namespace a root-ca, unless it has one.
func trust(t cluster.T, c *cluster.Cluster, namespace, pem string) {
	t.Helper()
	rootCA := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "root-ca"}, Data: map[string]string{"ca.crt": pem}}
	if _, err := c.Clientset.CoreV1().ConfigMaps(namespace).Create(t.Context(), rootCA, metav1.CreateOptions{}); !apierrors.IsAlreadyExists(err) {
		require.NoError(t, err)
	}
}

// serveService puts a server behind the namespace's kube-apiserver Service, which is there until t ends.
func serveService(t cluster.T, c *cluster.Cluster, namespace string, status int) *server {
	t.Helper()
	services := c.Clientset.CoreV1().Services(namespace)
	// The address is picked here, so that the Service never points at a port that is not ours.
	for {
		ip := fmt.Sprintf("127.1.0.%d", 2+rand.IntN(253))
		started := startServer(t, ip, status, "kube-apiserver."+namespace+".svc")
		service, err := services.Create(t.Context(), &corev1.Service{
			ObjectMeta: metav1.ObjectMeta{Name: "kube-apiserver"},
			Spec:       corev1.ServiceSpec{ClusterIP: ip, Ports: []corev1.ServicePort{{Port: int32(started.address.Port())}}},
		}, metav1.CreateOptions{})
		if err != nil && strings.Contains(err.Error(), "already allocated") {
			continue
		}
		require.NoError(t, err)
		// There are few cluster IPs. The cluster may be gone by then.
		t.Cleanup(func() { _ = services.Delete(context.Background(), service.Name, metav1.DeleteOptions{}) })
		return started
	}
}

func setVpcEndpoint(t cluster.T, c *cluster.Cluster, namespace, state string) {
	t.Helper()
	endpoint := fromExample(t, "private.yaml", vpcEndpoints)
	endpoint.SetNamespace(namespace)
	if _, err := c.Client(t, vpcEndpoints, namespace).Create(t.Context(), endpoint.Unstructured, metav1.CreateOptions{}); !apierrors.IsAlreadyExists(err) {
		require.NoError(t, err)
	}
	c.PatchStatus(t, endpoint.Ref(), fmt.Sprintf("status: {status: %q}", state))
}

func verdictOf(plane cluster.Ref) cluster.Ref {
	return cluster.ConfigMaps.Ref(plane.Namespace, plane.Name+verdictSuffix)
}

// leaveCount makes the ConfigMap as route-monitor-operator would.
func leaveCount(t cluster.T, c *cluster.Cluster, plane cluster.Ref, count string, owners ...metav1.OwnerReference) {
	t.Helper()
	_, err := c.Clientset.CoreV1().ConfigMaps(plane.Namespace).Create(t.Context(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
		Name: verdictOf(plane).Name, Annotations: map[string]string{countAnnotation: count}, OwnerReferences: owners,
	}}, metav1.CreateOptions{})
	require.NoError(t, err)
}

// editCount sets the annotation to a YAML value; null removes it.
func editCount(t cluster.T, c *cluster.Cluster, plane cluster.Ref, value string) {
	t.Helper()
	c.Patch(t, verdictOf(plane), fmt.Sprintf("metadata: {annotations: {%s: %s}}", countAnnotation, value))
}

// summary is a verdict in one line, such as "ready=true reason=ProbesPassed count=3 live=true".
func summary(verdict cluster.Object) string {
	countKey := cmp.Or(verdict.Field(".data.countKey"), countAnnotation)
	parts := []string{"ready=" + verdict.Field(".data.ready"), "reason=" + verdict.Field(".data.reason"), "count=" + verdict.GetAnnotations()[countKey]}
	for _, key := range []string{"live", "liveReason"} {
		if value := verdict.Field(".data." + key); value != "" {
			parts = append(parts, key+"="+value)
		}
	}
	return strings.Join(parts, " ")
}

// verdictIs asserts the summary of a control plane's verdict, and returns the verdict.
func verdictIs(t cluster.T, c *cluster.Cluster, plane cluster.Ref, want string) cluster.Object {
	t.Helper()
	verdict := c.Get(t, verdictOf(plane))
	require.Equal(t, want, summary(verdict), verdict.Field(".data.message"))
	require.Equal(t, verdict.Field(".data.ready"), verdict.GetLabels()[readyLabel])
	require.Equal(t, verdict.Field(".data.live"), verdict.GetLabels()[liveLabel])
	return verdict
}

func awaitVerdict(t cluster.T, c *cluster.Cluster, plane cluster.Ref, want string) (verdict cluster.Object) {
	t.Helper()
	cluster.Eventually(t, func(t cluster.T) { verdict = verdictIs(t, c, plane, want) })
	return verdict
}
