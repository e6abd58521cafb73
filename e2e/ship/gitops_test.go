package ship_test

import (
	"strings"
	"testing"
	text "text/template"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators"
)

// These are stand-ins, unless $UPSTREAM_CRDS has the real ones.
var gitOpsCRDs = []cluster.CRD{
	{Group: "argoproj.io", Kind: "ApplicationSet", Plural: "applicationsets", Versions: []string{"v1alpha1"}},
	{Group: "argoproj.io", Kind: "Application", Plural: "applications", Versions: []string{"v1alpha1"}},
	{Group: "source.toolkit.fluxcd.io", Kind: "OCIRepository", Plural: "ocirepositories", Versions: []string{"v1"}},
	{Group: "helm.toolkit.fluxcd.io", Kind: "HelmRelease", Plural: "helmreleases", Versions: []string{"v2"}},
}

func requireAdmitted(t *testing.T, c *cluster.Cluster, namespace, manifests string) {
	c.EnsureNamespace(t, namespace)
	c.Kubectl(t, manifests, "create", "--namespace", namespace, "--dry-run=server", "--validate=strict", "--filename", "-").Must(t)
}

func TestTheGitOpsExamplesFitTheirCRDsAndTheChart(t *testing.T) {
	t.Parallel()
	c := cluster.Start(t, gitOpsCRDs...)
	var chart struct{ Version string }
	require.NoError(t, yaml.Unmarshal([]byte(cluster.ReadFile(t, cluster.Path("charts", umbrella, "Chart.yaml"))), &chart))

	t.Run("Flux", func(t *testing.T) {
		example := cluster.ReadFile(t, cluster.Path("examples/gitops/flux.yaml"))
		requireAdmitted(t, c, "flux-system", example)

		objects := cluster.Parse(t, example)
		require.Equal(t, chart.Version, objects[0].Field(".spec.ref.tag"))
		require.ElementsMatch(t, []string{"mhc-webhook", "vmc-status"}, render(t, umbrella, objects[1].Field(".spec.values")).deployed())
	})

	t.Run("Argo CD", func(t *testing.T) {
		example := cluster.ReadFile(t, cluster.Path("examples/gitops/argocd.yaml"))
		requireAdmitted(t, c, "argocd", example)

		everything, all := map[string]string{}, []string{}
		for _, operator := range operators.All {
			everything["fleetops.dev/"+operator.Operator], all = "enabled", append(all, operator.Operator)
		}
		for _, test := range []struct {
			labels   map[string]string
			deployed []string
		}{
			{everything, all},
			{map[string]string{"fleetops.dev/vmc-status": "enabled", "fleetops.dev/mhc-webhook": "disabled"}, []string{"vmc-status"}},
		} {
			application := applicationFor(t, example, test.labels)
			requireAdmitted(t, c, "argocd", application)
			source := func(field string) string { return cluster.Parse(t, application)[0].Field(".spec.source." + field) }
			require.Equal(t, chart.Version, source("targetRevision"))
			require.ElementsMatch(t, test.deployed, render(t, umbrella, source("helm.values")).deployed())
		}
	})
}

// applicationFor fills in an ApplicationSet with the parameters that the cluster generator gives.
func applicationFor(t *testing.T, applicationSet string, labels map[string]string) string {
	parsed, err := text.New("").Option("missingkey=error").Parse(applicationSet)
	require.NoError(t, err)
	var filled strings.Builder
	require.NoError(t, parsed.Execute(&filled, map[string]any{
		"nameNormalized": "hub", "server": "https://hub.example.com", "metadata": map[string]any{"labels": labels},
	}))
	set := cluster.Parse(t, filled.String())[0]
	body, err := yaml.JSONToYAML([]byte(set.Field(".spec.template")))
	require.NoError(t, err)
	return "apiVersion: argoproj.io/v1alpha1\nkind: Application\n" + string(body)
}
