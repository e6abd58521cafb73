package vmcstatus

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	inventoryv1 "sigs.k8s.io/cluster-inventory-api/apis/v1alpha2"
	"sigs.k8s.io/cluster-inventory-api/pkg/access"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/proxy"
)

var neverSeen = profileRow{"", "Unknown", "Unknown", ""}

func (s fixture) awaitProfile(t *testing.T, name string, want profileRow) cluster.Object {
	t.Helper()
	cluster.Eventually(t, func(t cluster.T) { s.showsProfile(t, name, want) })
	return s.Get(t, s.profile(name))
}

func (s fixture) awaitNoProfile(t *testing.T, name string) {
	cluster.Eventually(t, func(t cluster.T) { require.False(t, s.Exists(t, s.profile(name))) })
}

func TestTheInventoryModulesOwnPluginTurnsAProfileIntoAWorkingClient(t *testing.T) {
	r := begin(t, publishing)
	plugin := filepath.Join(t.TempDir(), "plugin")
	build := exec.Command("go", "build", "-o", plugin, inventoryModule+"/plugins/kubeconfig-secretreader/cmd/plugin")
	cluster.Exec(t, build).Must(t)

	r.createSilent(t, "real", cluster.ReadFile(t, other.Kubeconfig))
	var profile inventoryv1.ClusterProfile
	cluster.Eventually(t, func(t cluster.T) {
		r.Get(t, ClusterProfiles.Serving("v1alpha2").Stored().Ref(r.namespace, "real")).Into(t, &profile)
		require.NotEmpty(t, profile.Status.AccessProviders)
	})
	config, err := access.New([]access.Provider{{Name: "kubeconfig-secretreader", ExecConfig: &clientcmdapi.ExecConfig{
		APIVersion: "client.authentication.k8s.io/v1", Command: plugin, ProvideClusterInfo: true,
		Env: []clientcmdapi.ExecEnvVar{{Name: "KUBECONFIG", Value: local.Kubeconfig}, {Name: "KUBERNETES_SERVICE_HOST"}},
	}}}).BuildConfigFromCP(&profile)
	require.NoError(t, err)
	marker := other.Namespace(t)
	_, err = kubernetes.NewForConfigOrDie(config).CoreV1().Namespaces().Get(t.Context(), marker, metav1.GetOptions{})
	require.NoError(t, err)

	r.Patch(t, cluster.Secrets.Ref(r.namespace, "real-kubeconfig"), "stringData: {value: '['}")
	require.Contains(t, r.AwaitEvent(t, r.vmc("real"), "AccessNotPublished").Note, "is not a kubeconfig")
	r.awaitProfile(t, "real", neverSeen)
}

func TestAVMCCannotPublishAnotherNamespacesKubeconfig(t *testing.T) {
	r := prepare(t, publishing, "--discover=false")
	elsewhere := fixture{local, local.Namespace(t)}
	elsewhere.createCluster(t, "prod", nil)
	elsewhere.createKubeconfig(t, "prod", kubeconfigFor("https://127.0.0.1:1", "token: secret", ""))
	r.create(t, vmcs, "prod", nil, fmt.Sprintf("status: {clusterRef: {name: prod, namespace: %s}}", elsewhere.namespace))
	r.start(t, "--watch-namespace="+elsewhere.namespace)
	r.AwaitEvent(t, r.vmc("prod"), "AccessNotPublished")
	r.awaitProfile(t, "prod", neverSeen)
}

func TestAProfileAtRestCausesNoRequestAndARestartNoWrite(t *testing.T) {
	const server = "https://127.0.0.1:1"
	r := begin(t, publishing)
	r.createKubeconfig(t, "prod", kubeconfigFor(server, "token: secret", ""))
	r.discoverProd(t, map[string]string{"env": "prod"})
	r.report(t, "prod", allWell...)
	r.heartbeat(t, "prod", time.Now(), "v1.34.2+agent")
	profile := r.awaitProfile(t, "prod", profileRow{"v1.34.2+agent", "True", "True", server})
	require.Equal(t, map[string]string{"x-k8s.io/cluster-manager": "fleetops", "env": "prod"}, profile.GetLabels())
	require.Equal(t, "fleetops", profile.Field(".spec.clusterManager.name"))
	require.Equal(t, kubeadmOnDocker+" v1.99.0", profile.Field(".status.properties[*].value"))
	require.Contains(t, r.requests("create", "clusterprofiles")[0].URI, "/v1alpha2/")

	cluster.AwaitSilence(t, quiet, r.proxy.Calls)
	r.proxy.Reset()
	for i := range 5 {
		r.heartbeat(t, "prod", time.Now().Add(time.Duration(i)*time.Second), "v1.34.2+agent")
	}
	cluster.Throughout(t, 2*quiet, func(t cluster.T) { require.Empty(t, r.proxy.Calls()) })

	r.restart(t)
	r.catchUp(t)
	require.Empty(t, r.writesTo("prod"))
}

func TestAnotherManagersProfileIsNeverTouched(t *testing.T) {
	r := begin(t, publishing)
	theirs := r.create(t, profiles, "edge", nil, "spec: {clusterManager: {name: ocm}}")
	r.create(t, vmcs, "edge", nil, "")
	require.Contains(t, r.AwaitEvent(t, r.vmc("edge"), "ProfileNotKept").Note, "another manager")
	r.Await(t, r.vmc("edge"), ".status.state", "Pending")
	r.Delete(t, r.vmc("edge"))
	r.catchUp(t)
	require.Equal(t, theirs.Object, r.Get(t, r.profile("edge")).Object)

	r.create(t, vmcs, "edge", nil, "")
	r.Await(t, r.vmc("edge"), ".status.state", "Pending")
	r.Delete(t, r.profile("edge"))
	r.awaitProfile(t, "edge", neverSeen)
}

func TestProfilesInOneNamespaceGoWithTheirVMCsAndNoOtherShards(t *testing.T) {
	t.Parallel()
	central, east, west := fixture{local, local.Namespace(t)}, fixture{local, local.Namespace(t)}, fixture{local, local.Namespace(t)}
	install := func(shard fixture) *cluster.Release {
		values := fmt.Sprintf("{watchNamespaces: [%s], clusterProfiles: {enabled: true, namespace: %s}}", shard.namespace, central.namespace)
		shard.create(t, vmcs, "edge", nil, "")
		return local.InstallChart(t, cluster.Chart{Operator: operator, Release: shard.namespace, Values: []string{values}})
	}
	eastRelease := install(east)
	eastProcess := eastRelease.Start(t)
	install(west).Start(t)
	central.awaitProfile(t, east.namespace+".edge", neverSeen)
	kept := central.awaitProfile(t, west.namespace+".edge", neverSeen)

	eastProcess.Stop(t)
	local.Delete(t, east.vmc("edge"))
	eastRelease.Start(t)
	central.awaitNoProfile(t, east.namespace+".edge")
	require.Equal(t, kept.Object, local.Get(t, kept.Ref()).Object)
}

func TestAVMCThatLeavesTheShardKeepsItsProfile(t *testing.T) {
	r := begin(t, publishing, "--discover=false", "--watch-label-selector=shard=east")
	r.create(t, vmcs, "edge", map[string]string{"shard": "east"}, "")
	r.awaitProfile(t, "edge", neverSeen)
	r.Patch(t, r.vmc("edge"), "metadata: {labels: {shard: west}}")
	cluster.Eventually(t, func(t cluster.T) { require.NotEmpty(t, r.requests("get", vmcPlural)) })
	cluster.Throughout(t, quiet, func(t cluster.T) { require.Empty(t, r.requests("delete", "clusterprofiles")) })
}

func TestALateV1Alpha1CRDGetsProfilesAndPrunedFieldsCauseNoWrite(t *testing.T) {
	t.Parallel()
	c := cluster.Start(t, append([]cluster.CRD{verrazzanoCRD}, clusterAPI...)...)
	s := fixture{c, "default"}
	process := c.Install(t, operator, "clusterProfiles: {enabled: true}").Start(t)
	s.createRunning(t, "prod", "v1.34.2")
	s.await(t, "prod", provisioned("v1.34.2"))

	c.InstallCRDs(t, ClusterProfiles.Serving("v1alpha1"))
	profile := s.awaitProfile(t, "prod", profileRow{"v1.34.2", "Unknown", "Unknown", ""})
	require.Contains(t, profile.Field(".status.properties[*].value"), "v1.99.0")
	require.Empty(t, c.Get(t, s.vmc("prod")).Field(".status.kubernetes.desiredVersion"))
	require.False(t, slices.ContainsFunc(process.Proxy.Writes(), func(write proxy.Request) bool { return write.Name == OurCRD.Name() }))

	cluster.AwaitSilence(t, quiet, process.Proxy.Writes)
	process.Proxy.Reset()
	c.Patch(t, s.cluster("prod"), "metadata: {annotations: {touched: once}}")
	cluster.Throughout(t, 2*quiet, func(t cluster.T) { require.Empty(t, process.Proxy.Writes()) })
}
