package oacpdeployment

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/proxy"
)

func TestANewClusterCostsOneReadAndItsWritesInOrder(t *testing.T) {
	s := newSite(t)
	s.create(t, local)
	process := start(t, release, s)
	created := local.AwaitEvent(t, s.deployment(), "Created")
	require.Regexp(t, `^created ClusterImageSet \S+; created AgentClusterInstall \S+$`, created.Note)
	cluster.AwaitSilence(t, silence, process.Proxy.Calls)
	requests := calls(process)
	require.Equal(t, []string{"get agentclusterinstalls", "create clusterimagesets", "create agentclusterinstalls"}, requests[len(requests)-3:])
	for _, earlier := range requests[:len(requests)-3] {
		require.Regexp(t, "^list ", earlier)
	}

	process.Proxy.Reset()
	local.Patch(t, s.controlPlane(), "spec: {replicas: 5}")
	require.Contains(t, local.AwaitEvent(t, s.deployment(), "Updated").Note, "changed spec.provisionRequirements.controlPlaneAgents of AgentClusterInstall")
	cluster.AwaitSilence(t, silence, process.Proxy.Calls)
	require.Equal(t, []string{"patch agentclusterinstalls"}, calls(process))
	require.Equal(t, 1.0, process.Metrics(t).Sum("fleetops_oacp_writes_total", "kind=AgentClusterInstall", "verb=patch"))
}

func TestEveryInputIsFollowedWhateverItsName(t *testing.T) {
	s := newSite(t)
	capi, controlPlane, install := s, s, s
	capi.name, controlPlane.name, install.name, controlPlane.config = "capi", "control-plane", "install", useMirrors
	process := start(t, release, s)

	deployment := cluster.Parse(t, s.deploymentYAML())[0]
	deployment.Object["spec"].(map[string]any)["clusterInstallRef"].(map[string]any)["name"] = install.name
	createOwned(t, local, deployment, local.Create(t, controlPlane.controlPlaneYAML())[0])
	awaitOutcome(t, process, "Waiting", 1)
	controlPlane.setOwner(t, local, local.Create(t, capi.clusterYAML())[0])
	require.Contains(t, local.AwaitEvent(t, s.deployment(), "InvalidSpec").Note, `ConfigMap "mirrors": it does not exist`)
	awaitOutcome(t, process, "InvalidSpec", 1)
	require.Empty(t, writes(process))

	local.Create(t, s.mirrorsYAML("mirrors", "first.example"))
	local.Await(t, install.install(), manifestRefs, s.manifests().Name)
	local.Patch(t, cluster.ConfigMaps.Ref(s.namespace, "mirrors"), mirrorData("second.example"))
	cluster.Eventually(t, func(t cluster.T) {
		require.Contains(t, local.Get(t, s.manifests()).Field(digestMirror), "second.example")
	})

	pool := local.Create(t, capi.workersYAML("pool", 2))[0].Ref()
	local.Await(t, install.install(), workerAgents, "2")
	local.Create(t, s.templateYAML("worker", "x86_64"))
	local.Patch(t, pool, `spec: {replicas: 7, template: {spec: {bootstrap: {dataSecretName: null,
		configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: OpenshiftAssistedConfigTemplate, name: worker}}}}}`)
	local.Await(t, install.install(), workerAgents, "7")
	local.Patch(t, configTemplates.Stored().Ref(s.namespace, "worker"), "spec: {template: {spec: {cpuArchitecture: arm64}}}")
	local.Await(t, s.imageSet(), releaseImage, ocpRelease+"4.19.2-multi")
	local.Delete(t, pool)
	local.Await(t, install.install(), workerAgents, "0")

	local.Patch(t, capi.cluster(), "spec: {clusterNetwork: {services: {cidrBlocks: [172.31.0.0/16]}}}")
	local.Await(t, install.install(), ".spec.networking.serviceNetwork[*]", "172.31.0.0/16")

	local.Patch(t, install.install(), "spec: {sshPublicKey: drift}")
	local.Await(t, install.install(), sshKey, "")
	local.Patch(t, s.manifests(), "metadata: {labels: null}")
	local.Await(t, s.manifests(), `.metadata.labels.app\.kubernetes\.io/managed-by`, operator)
	for _, output := range []cluster.Ref{s.imageSet(), s.manifests(), install.install()} {
		local.Delete(t, output)
		local.Await(t, output, ".metadata.name", output.Name)
	}

	local.Patch(t, capi.cluster(), "spec: {paused: true}")
	awaitOutcome(t, process, "Paused", 1)
	process.Proxy.Reset()
	local.Patch(t, controlPlane.controlPlane(), "spec: {config: {imageRegistryRef: null}}")
	requireNoWrites(t, process)
	local.Patch(t, capi.cluster(), "spec: {paused: false}")
	awaitGone(t, s.manifests())
	cluster.Eventually(t, func(t cluster.T) {
		require.Equal(t, []string{"patch agentclusterinstalls", "delete configmaps"}, writes(process))
	})
}

func TestFieldsThatOurTypesLackSurvive(t *testing.T) {
	s := newSite(t)
	s.config, s.templateLabels = vips, "hall: north"
	s.create(t, local)
	local.Create(t, s.foreignInstallYAML(s.name))
	const theirs = `{metadata: {labels: {theirs: kept}, annotations: {theirs: kept}, finalizers: [example.com/theirs]},
		spec: {holdInstallation: true, provisionRequirements: {arbiterAgents: 1}, networking: {networkType: Cilium, machineNetwork: [{cidr: 192.0.2.0/24}]}}}`
	local.Patch(t, s.install(), theirs)
	theirsAreIntact := func(install cluster.Object) {
		require.Equal(t, install.Object, local.Patch(t, s.install(), theirs).Object, "setting them again should change nothing")
	}

	start(t, release, s)
	theirsAreIntact(local.Await(t, s.install(), platform, "BareMetal"))

	local.Patch(t, s.controlPlane(), "spec: {config: {apiVIPs: null, ingressVIPs: null}, machineTemplate: {metadata: null}}")
	cleared := local.Await(t, s.install(), platform, "None")
	require.Equal(t, map[string]string{"theirs": "kept"}, cleared.GetAnnotations())
	theirsAreIntact(cleared)
}

func TestAKindThatCannotBeListedIsNotEmpty(t *testing.T) {
	s := newSite(t)
	local.Create(t, s.workersYAML("pool", 2))
	s.create(t, local)
	between := local.NewProxy(t)
	between.Intercept(func(request proxy.Request) (fault proxy.Fault) {
		if request.Resource == "machinedeployments" {
			fault.Status = http.StatusInternalServerError
		}
		return fault
	})
	process := release.Launch(t, cluster.Replica{Proxy: between, Args: []string{"--watch-namespace=" + s.namespace}})
	cluster.Eventually(t, func(t cluster.T) { require.Contains(t, calls(process), "list machinedeployments") })
	requireNoWrites(t, process)

	between.Intercept(nil)
	require.Equal(t, int64(1), local.Await(t, s.install(), workerAgents, "2").GetGeneration())
}

func TestARefusedWriteIsReportedOnceAndRetried(t *testing.T) {
	s := newSite(t)
	process := start(t, release, s)
	process.Proxy.Intercept(func(request proxy.Request) (fault proxy.Fault) {
		if describe(request) == "create agentclusterinstalls" {
			fault.Status = http.StatusForbidden
		}
		return fault
	})
	s.create(t, local)
	require.Contains(t, local.AwaitEvent(t, s.deployment(), "Failed").Note, "cannot create AgentClusterInstall")
	awaitOutcome(t, process, "Failed", 1)
	cluster.Eventually(t, func(t cluster.T) { require.Greater(t, len(writes(process)), 3) })

	process.Proxy.Intercept(nil)
	awaitOutcome(t, process, "Current", 1)
	require.Len(t, local.Events(t, s.deployment(), "Failed"), 1)
}

func TestTheChartSetsTheBareMetalDefaults(t *testing.T) {
	s := newSite(t)
	s.config = vips
	s.create(t, local)
	start(t, local.InstallChart(t, cluster.Chart{Operator: operator, Release: "bare", Values: []string{noElection, "baremetalCapabilities: []"}}), s)
	local.Await(t, s.install(), overrides, `{"capabilities":{"baselineCapabilitySet":"None"}}`)
	require.Contains(t, local.AwaitEvent(t, s.deployment(), "InstallRisk").Note, "needs Ingress")
}

func TestTheOldManifestsNameIsKeptUntilItIsShared(t *testing.T) {
	s := newSite(t)
	s.config = useMirrors
	const listsOld = "  manifestsConfigMapRefs: [{name: additional-registry-config}]\n"
	old := local.Create(t, "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: "+s.namespace+", name: additional-registry-config}}")[0].Ref()
	local.Create(t, s.mirrorsYAML("mirrors", "first.example")+"---"+s.foreignInstallYAML(s.name)+listsOld)
	s.create(t, local)
	process := start(t, release, s)
	awaitOutcome(t, process, "Current", 1)
	require.Contains(t, local.Get(t, old).Field(digestMirror), "first.example")
	requireField(t, local, s.install(), manifestRefs, old.Name)

	local.Create(t, site{namespace: s.namespace, name: "neighbour"}.foreignInstallYAML("unrelated")+listsOld)
	local.Await(t, s.install(), manifestRefs, s.manifests().Name)
	require.True(t, local.Exists(t, old))
}
