package vmcstatus

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/proxy"
)

func TestEachVMCFollowsItsOwnObjects(t *testing.T) {
	r := begin(t, plain)
	r.createRunning(t, "a", "v1.32.9")
	r.createRunning(t, "b", "v1.33.6")
	r.await(t, "a", provisioned("v1.32.9"))
	r.await(t, "b", provisioned("v1.33.6"))

	r.PatchStatus(t, r.controlPlane("b"), running("v1.34.2"))
	r.await(t, "b", provisioned("v1.34.2"))
	r.Delete(t, r.controlPlane("b"))
	r.await(t, "b", row{"Provisioned", "Unknown", "", kubeadmOnDocker, "ControlPlaneNotFound"})

	r.Patch(t, r.cluster("a"), "{metadata: {finalizers: [test.fleetops.dev/hold]}, spec: {paused: true}}")
	r.Delete(t, r.cluster("a"))
	r.await(t, "a", row{"Deleting", "Unknown", "v1.32.9", kubeadmOnDocker, "True"})
	require.Empty(t, r.requests("get", "secrets"))
}

func TestAClassIsFollowedAcrossWatchedNamespaces(t *testing.T) {
	r := prepare(t, plain)
	classes := fixture{local, local.Namespace(t)}
	r.create(t, clusters, "new", nil, fmt.Sprintf("spec: {topology: {classRef: {name: oke, namespace: %s}, version: v1.34.2}}", classes.namespace))
	r.createVMC(t, "new")
	r.start(t)
	r.await(t, "new", row{"Unknown", "Unknown", "", "", "ReadFailed"})
	require.Contains(t, r.whyUnresolved(t, "new"), "add it to --watch-namespace")

	r.restart(t, "--watch-namespace="+classes.namespace)
	r.await(t, "new", row{"Unknown", "Unknown", "", "", "ClassNotFound"})
	classes.createClass(t, "oke")
	r.await(t, "new", row{"Unknown", "Unknown", "", "Oracle OKE", "VersionNotReported"})
}

func TestAControlPlaneKindIsFollowedAsItsCRDChanges(t *testing.T) {
	r := begin(t, plain)
	// Not the usual group: a change there would have the other tests' operators read their CRDs again.
	crd := cluster.CRD{Group: "infrastructure.cluster.x-k8s.io", Kind: "LateControlPlane", Plural: "latecontrolplanes", Versions: []string{"v1alpha1", "v1beta1", "v1"}}
	installLabelled := func(labels map[string]string) {
		crd.Edit = func(definition *apiextensionsv1.CustomResourceDefinition) { definition.Labels = labels }
		r.InstallCRDs(t, crd)
	}
	awaitWatchOf := func(version string) {
		cluster.Eventually(t, func(t cluster.T) {
			watches := r.requests("watch", crd.Plural)
			require.NotEmpty(t, watches)
			require.Contains(t, watches[len(watches)-1].URI, "/"+version+"/")
		})
	}
	shown := row{"Provisioned", "Unknown", "", "LateControlPlane on DockerCluster Infrastructure", "ControlPlaneNotFound"}
	r.create(t, clusters, "late", nil, strings.Replace(clusterFields("late", crd.Kind, "DockerCluster"), controlPlaneGroup, crd.Group, 1))
	r.createVMC(t, "late")
	r.await(t, "late", shown)

	installLabelled(map[string]string{"cluster.x-k8s.io/v1beta1": "v1beta1_v1alpha1"})
	r.create(t, crd.Stored(), "late", nil, "status: {currentVersion: 1.33.5-gke.100}")
	shown.Version, shown.Resolved = "1.33.5-gke.100", "True"
	r.await(t, "late", shown)
	awaitWatchOf("v1beta1")

	r.proxy.Reset()
	installLabelled(nil)
	awaitWatchOf("v1")
	r.catchUp(t)
	require.Empty(t, r.writesTo("late"), "a change of API version is no news")

	r.PatchStatus(t, crd.Stored().Ref(r.namespace, "late"), "status: {currentVersion: 7}")
	shown.Resolved = "ReadFailed"
	r.await(t, "late", shown)
	require.Contains(t, r.whyUnresolved(t, "late"), "status.currentVersion has an unexpected type")
}

func TestAForbiddenKindStallsNothingElse(t *testing.T) {
	r := prepare(t, plain)
	crd := cluster.CRD{Group: "unlisted.fleetops.dev", Kind: "OddControlPlane", Plural: "oddcontrolplanes", Versions: []string{"v1"}}
	r.InstallCRDs(t, crd)
	r.create(t, crd.Stored(), "odd", nil, "status: {version: v1.34.2}")
	r.create(t, clusters, "odd", nil, "spec: {controlPlaneRef: {apiGroup: unlisted.fleetops.dev, kind: OddControlPlane, name: odd}}\nstatus: {phase: Provisioned}")
	r.create(t, vmcs, "odd", nil, "status: {clusterRef: {name: odd}, kubernetes: {version: v1.33.0}}")
	r.createRunning(t, "usual", "v1.33.6")
	r.start(t)
	r.await(t, "usual", provisioned("v1.33.6"))
	r.await(t, "odd", row{"Provisioned", "Unknown", "v1.33.0", "OddControlPlane", "ReadFailed"})
	require.Contains(t, r.whyUnresolved(t, "odd"), "OddControlPlane "+r.namespace+"/odd: forbidden")

	r.Kubectl(t, "", "-n", r.namespace, "create", "role", "odd", "--verb=list,watch", "--resource="+crd.Name()).Must(t)
	r.Kubectl(t, "", "-n", r.namespace, "create", "rolebinding", "odd", "--role=odd", "--user="+plain.User(t)).Must(t)
	r.await(t, "odd", row{"Provisioned", "Unknown", "v1.34.2", "OddControlPlane", "True"})
}

func TestUnreadableClustersKeepWhatWasKnown(t *testing.T) {
	r := begin(t, plain)
	r.createRunning(t, "prod", "v1.33.6")
	r.await(t, "prod", provisioned("v1.33.6"))

	r.fail("list", "clusters", proxy.Fault{Status: http.StatusInternalServerError})
	r.restart(t)
	r.await(t, "prod", row{"Provisioned", "Unknown", "v1.33.6", kubeadmOnDocker, "ReadFailed"})
	r.catchUp(t)
	r.proxy.Intercept(nil)
	r.await(t, "prod", provisioned("v1.33.6"))
	require.Len(t, r.writesTo("prod"), 2)
}

func TestASlowListAfterARestartChangesNothingAndDelaysNothing(t *testing.T) {
	r := begin(t, plain)
	r.createRunning(t, "prod", "v1.33.6")
	r.await(t, "prod", provisioned("v1.33.6"))

	r.fail("list", "kubeadmcontrolplanes", proxy.Fault{Hang: true})
	began := time.Now()
	r.restart(t)
	require.Greater(t, time.Since(began), 3*time.Second, "readiness gives the list a moment")
	r.catchUp(t)
	require.Empty(t, r.writesTo("prod"))
	r.PatchStatus(t, r.cluster("prod"), "status: {phase: Failed}")
	r.await(t, "prod", row{"Failed", "Unknown", "v1.33.6", kubeadmOnDocker, "True"})
}

func TestAClusterThatCannotBeDecodedFailsAlone(t *testing.T) {
	r := prepare(t, plain)
	r.createRunning(t, "odd", "v1.33.6")
	// The API server takes this for a time. Cluster API's Go type does not.
	r.PatchStatus(t, r.cluster("odd"), `status: {conditions: [{type: Available, status: "True", reason: Up, message: "", lastTransitionTime: "2024-01-01t00:00:00z"}]}`)
	r.createRunning(t, "usual", "v1.33.6")
	r.start(t)
	r.await(t, "usual", provisioned("v1.33.6"))
	r.await(t, "odd", row{"Unknown", "Unknown", "", "", "ReadFailed"})
	require.Contains(t, r.whyUnresolved(t, "odd"), "status.conditions.0.lastTransitionTime has an unexpected type or format")

	r.PatchStatus(t, r.cluster("odd"), "status: {conditions: null}")
	r.await(t, "odd", provisioned("v1.33.6"))
}
