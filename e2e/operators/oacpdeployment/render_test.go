package oacpdeployment

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
)

func TestRender(t *testing.T) {
	t.Parallel()
	s := site{namespace: "lab", name: "rack"}
	files := func(s site, more ...string) string {
		return strings.Join(append([]string{s.clusterYAML(), s.controlPlaneYAML()}, more...), "\n---\n")
	}
	with := func(replicas int, config string) site {
		return site{namespace: s.namespace, name: s.name, replicas: replicas, config: config}
	}
	mirrors := s.mirrorsYAML("mirrors", "cache.example")
	for name, test := range map[string]struct {
		input          string
		args           []string
		exit           int
		stdout, stderr string
	}{
		"assumes a ClusterDeployment":     {input: files(s), stdout: "fleetops.dev/owner: lab/rack"},
		"uses one that is there":          {input: files(s, strings.Replace(s.deploymentYAML(), "AgentClusterInstall, name: rack", "AgentClusterInstall, name: other", 1)), stdout: "  name: other\n  namespace: lab"},
		"keeps namesakes apart":           {input: files(s, files(site{namespace: "edge", name: "rack"})), stdout: "imageSetRef:\n    name: edge.rack"},
		"the later of two copies wins":    {input: files(s, s.workersYAML("pool", 2), s.workersYAML("pool", 5)), stdout: "workerAgents: 5"},
		"fills in a namespace":            {input: strings.ReplaceAll(files(s), "namespace: lab, ", ""), args: []string{"-n", "team"}, stdout: "owner: team/rack"},
		"applies the encryption default":  {input: files(with(3, "diskEncryption: {mode: tpmv2}")), stdout: "enableOn: none"},
		"applies the CPU default":         {input: strings.Replace(files(s), "cpuArchitecture: x86_64", "", 1), stdout: "4.19.2-x86_64"},
		"takes the capabilities flag":     {input: files(with(3, vips)), args: []string{"--baremetal-capabilities=ingress, BareMetal"}, stdout: `["Ingress","baremetal"]`},
		"a risk is only reported":         {input: files(with(1, ""), s.workersYAML("pool", 1)), stdout: "workerAgents: 1", stderr: "lab/rack: InstallRisk: "},
		"unless it is strict":             {input: files(with(1, ""), s.workersYAML("pool", 1)), args: []string{"--strict"}, exit: 1, stdout: "workerAgents: 1", stderr: "InstallRisk"},
		"a misspelt field":                {input: files(with(3, "imageRegistryRefs: {name: mirrors}")), exit: 1, stdout: "lab/rack", stderr: `document 2: OpenshiftAssistedControlPlane "rack": unknown field "spec.config.imageRegistryRefs"`},
		"a misplaced field":               {input: files(s) + "  agentConfigSpec: {" + useMirrors + "}\n", exit: 1, stdout: "lab/rack", stderr: `"spec.agentConfigSpec"`},
		"one of Cluster API":              {input: strings.Replace(files(s), "pods:", "pod:", 1), exit: 1, stdout: "lab/rack", stderr: `"spec.clusterNetwork.pod"`},
		"one that is allowed":             {input: files(with(3, "newer: true")), args: []string{"--allow-unknown-fields"}, stdout: "lab/rack", stderr: "UnknownField: "},
		"an ignored key":                  {input: files(with(3, useMirrors), strings.Replace(mirrors, "[[registry]]", `short-name-mode = ''\n[[registry]]`, 1)), stdout: "kind: ConfigMap", stderr: "lab/rack: Ignored: registries.conf: short-name-mode"},
		"readable mirror manifests":       {input: files(with(3, useMirrors), mirrors), args: []string{"--mirror-manifests"}, stdout: "  imageDigestMirrors:\n  - mirrors:\n    - cache.example/release\n"},
		"an invalid cluster":              {input: files(with(1, vips)), exit: 1, stderr: "lab/rack: InvalidSpec: "},
		"does not hide a valid one":       {input: files(with(3, useMirrors), files(site{namespace: "lab", name: "fine"})), exit: 1, stdout: "owner: lab/fine", stderr: `ConfigMap "mirrors"`},
		"a missing control plane":         {input: s.clusterYAML(), exit: 1, stderr: `no OpenshiftAssistedControlPlane "rack"`},
		"no cluster":                      {input: s.controlPlaneYAML(), exit: 2, stderr: "no Cluster whose spec.controlPlaneRef"},
		"a number for a version":          {input: files(site{namespace: "lab", name: "rack", release: "4.20"}), exit: 2, stderr: "spec.distributionVersion"},
		"a version that it does not know": {input: strings.Replace(files(s), "v1alpha3", "v2", 1), exit: 2, stderr: "document 2: OpenshiftAssistedControlPlane: version v2"},
		"the benchmark's input":           {input: Suite.Offline.Manifests(rand.New(rand.NewPCG(1, 2)), 60), stdout: "kind: ConfigMap"},
	} {
		t.Run(name, func(t *testing.T) {
			result := cluster.Offline(t, operator, test.input, append([]string{"render", "-"}, test.args...)...)
			require.Equal(t, test.exit, result.ExitCode, result.Stderr)
			require.Contains(t, result.Stdout, test.stdout)
			require.Contains(t, result.Stderr, test.stderr)
			require.Equal(t, test.stdout == "", result.Stdout == "", result.Stdout)
			require.Equal(t, test.stderr == "", result.Stderr == "", result.Stderr)
		})
	}
}

func TestRenderIgnoresItsOwnOutputAmongTheInput(t *testing.T) {
	t.Parallel()
	example := cluster.Path("operators", operator, "examples", "disconnected.yaml")
	output := cluster.Offline(t, operator, "", "render", example).Must(t)
	require.Equal(t, output, cluster.Offline(t, operator, output, "render", example, "-").Must(t))
}

func TestTextFromAManifestStaysOnOneLineOfRendersMessages(t *testing.T) {
	t.Parallel()
	const hostile = `"x\e[2J\n::notice::forged"`
	for _, s := range []site{
		{namespace: hostile, name: "rack"},
		{namespace: "lab", name: hostile},
		{namespace: "lab", name: "rack", config: hostile + ": 1"},
		{namespace: "lab", name: "rack", config: "proxy: !!int " + hostile},
		{namespace: "lab", name: "rack", templateLabels: hostile + ": [1]"},
	} {
		result := cluster.Offline(t, operator, s.clusterYAML()+"---"+s.controlPlaneYAML(), "render", "-")
		require.NotZero(t, result.ExitCode)
		require.Regexp(t, `^[^:\x1b\n][^\x1b\n]*forged[^\x1b\n]*\n$`, result.Stderr)
	}
}
