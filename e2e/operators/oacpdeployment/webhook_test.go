package oacpdeployment

import (
	"context"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"maps"
	"net/http/httptest"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"fleetops.dev/e2e/cluster"
)

// guard refuses what the webhooks of assisted-service and Hive refuse.
type guard struct {
	mu      sync.Mutex
	refused map[string][]string
}

func (g *guard) Handle(_ context.Context, request admission.Request) admission.Response {
	before, after := cluster.Object{Unstructured: new(unstructured.Unstructured)}, cluster.Object{Unstructured: new(unstructured.Unstructured)}
	if err := after.UnmarshalJSON(request.Object.Raw); err != nil {
		return admission.Denied(err.Error())
	}
	if before.UnmarshalJSON(request.OldObject.Raw) != nil {
		before = after
	}
	fault := faultOf(before, after)
	if fault == "" {
		return admission.Allowed("")
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.refused[request.UserInfo.Username] = append(g.refused[request.UserInfo.Username], fault)
	return admission.Denied(fault)
}

func faultOf(before, after cluster.Object) string {
	for _, immutable := range []string{".spec.imageSetRef", ".spec.clusterInstallRef"} {
		if before.Field(immutable) != after.Field(immutable) {
			return immutable + " is immutable"
		}
	}
	bareMetal, userManaged := after.Field(platform) == "BareMetal", after.Field(".spec.networking.userManagedNetworking")
	if userManaged == fmt.Sprint(bareMetal) || bareMetal && after.Field(".spec.provisionRequirements.controlPlaneAgents") == "1" {
		return "the platform contradicts the rest"
	}

	mutable := []string{"clusterMetadata", "ignitionEndpoint"}
	switch before.Field(`.status.conditions[?(@.type=="Completed")].reason`) {
	case "InstallationInProgress", "ClusterAlreadyInstalling":
	case "InstallationCompleted", "InstallationFailed":
		mutable = append(mutable, "provisionRequirements")
	default:
		return ""
	}
	fixed := func(object cluster.Object) map[string]any {
		spec, _, _ := unstructured.NestedMap(object.Object, "spec")
		maps.DeleteFunc(spec, func(field string, _ any) bool { return slices.Contains(mutable, field) })
		return spec
	}
	if !reflect.DeepEqual(fixed(before), fixed(after)) {
		return "installation has started"
	}
	return ""
}

// startGuard returns once the API server consults it about the site's namespace.
func startGuard(t *testing.T, s site) *guard {
	g := &guard{refused: map[string][]string{}}
	server := httptest.NewTLSServer(&admission.Webhook{Handler: g})
	t.Cleanup(server.Close)
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	local.Create(t, fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: %s}
webhooks:
  - name: guard.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 30
    clientConfig: {url: %q, caBundle: %s}
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}
    rules:
      - apiGroups: [hive.openshift.io, extensions.hive.openshift.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources: [clusterdeployments, agentclusterinstalls]
`, s.namespace, server.URL, base64.StdEncoding.EncodeToString(authority)))

	probe := local.Create(t, site{namespace: s.namespace, name: "probe"}.foreignInstallYAML("probe"))[0]
	cluster.Eventually(t, func(t cluster.T) {
		_, err := local.Client(t, installs, s.namespace).Patch(t.Context(), probe.GetName(), types.MergePatchType,
			[]byte(`{"spec":{"imageSetRef":{"name":"other"}}}`), metav1.PatchOptions{DryRun: []string{metav1.DryRunAll}})
		require.ErrorContains(t, err, "immutable")
	})
	return g
}

func TestTheWebhooksNeverHaveToRefuseUs(t *testing.T) {
	s := newSite(t)
	s.config = useMirrors
	guard := startGuard(t, s)
	local.Create(t, s.mirrorsYAML("mirrors", "first.example"))
	process := converged(t, s)

	// Before: assisted-service has defaulted the networking, and the platform goes there and back.
	local.Patch(t, s.install(), "spec: {networking: {userManagedNetworking: true}}")
	local.Patch(t, s.controlPlane(), "spec: {config: {"+vips+"}}")
	local.Await(t, s.install(), platform, "BareMetal")
	local.Patch(t, s.controlPlane(), "spec: {replicas: 1}")
	local.AwaitEvent(t, s.deployment(), "InvalidSpec")
	local.Patch(t, s.controlPlane(), "spec: {config: {apiVIPs: null, ingressVIPs: null}}")
	install, manifests := local.Await(t, s.install(), platform, "None"), local.Get(t, s.manifests())

	staysFixed := func(stage, change string) {
		local.Patch(t, s.controlPlane(), "spec: {machineTemplate: {metadata: {labels: {stage: "+stage+"}}}, "+change+"}")
		now := local.Await(t, s.install(), ".metadata.labels.stage", stage)
		require.Equal(t, install.Object["spec"], now.Object["spec"])
		require.Empty(t, now.Field(overrides))
		require.Equal(t, manifests, local.Get(t, s.manifests()))
		requireField(t, local, s.imageSet(), releaseImage, ocpRelease+"4.19.2-x86_64")
	}
	// During: the operator's watch does not tell it of the start.
	catchUp := process.Proxy.HoldWatches("agentclusterinstalls")
	local.PatchStatus(t, s.install(), completed("InstallationInProgress"))
	staysFixed("during", "replicas: 3, config: {"+vips+"}")
	catchUp()

	local.PatchStatus(t, s.install(), completed("InstallationCompleted"))
	local.Patch(t, s.deployment(), "spec: {installed: true}")
	staysFixed("after", "distributionVersion: 4.20.1, config: {imageRegistryRef: null}")
	awaitOutcome(t, process, "InstallStarted", 1)

	user := release.User(t)
	guard.mu.Lock()
	defer guard.mu.Unlock()
	require.Empty(t, guard.refused[user])
}

func TestAStartThatTheCacheMissedStillFixesTheImage(t *testing.T) {
	s := newSite(t)
	process := converged(t, s)
	cluster.AwaitSilence(t, silence, process.Proxy.Writes)
	process.Proxy.Reset()
	process.Proxy.HoldWatches("agentclusterinstalls")
	local.PatchStatus(t, s.install(), completed("InstallationInProgress"))
	local.Patch(t, s.controlPlane(), "spec: {distributionVersion: 4.20.1}")
	awaitOutcome(t, process, "InstallStarted", 1)
	require.Empty(t, writes(process))
}
