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
		"applies the CPU default":         {input: files(s, strings.Replace(s.bootstrapYAML("node", "x"), "cpuArchitecture: x", "", 1)), stdout: "4.19.2-x86_64"},
		"takes the capabilities flag":     {input: files(with(3, vips)), args: []string{"--baremetal-capabilities=ingress, Build"}, stdout: `["Ingress","Build"]`},
		"a risk is only reported":         {input: files(with(1, ""), s.workersYAML("pool", 1)), stdout: "workerAgents: 1", stderr: "lab/rack: InstallRisk: "},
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
