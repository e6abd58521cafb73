package ship_test

import (
	"archive/zip"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"testing"
	text "text/template"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators"
)

const (
	argoCD           = "github.com/argoproj/argo-cd/v3@v3.6.7"
	helmController   = "github.com/fluxcd/helm-controller@v1.7.3"
	sourceController = "github.com/fluxcd/source-controller@v1.10.3"
)

// installCRD takes a CRD from a Go module's archive.
func installCRD(t *testing.T, c *cluster.Cluster, module, path string) {
	download := exec.Command("go", "mod", "download", "-json", module)
	download.Dir, download.Env = t.TempDir(), append(os.Environ(), "GOWORK=off", "GOTOOLCHAIN=local")
	// It fails if building the module takes a newer Go, but has still downloaded and verified the archive.
	result := cluster.Exec(t, download)
	var downloaded struct{ Zip string }
	require.NoError(t, json.Unmarshal([]byte(result.Stdout), &downloaded), result.Stderr)
	archive, err := zip.OpenReader(downloaded.Zip)
	require.NoError(t, err, result.Stdout)
	defer archive.Close()
	definition, err := fs.ReadFile(archive, module+"/"+path)
	require.NoError(t, err)
	name := c.Kubectl(t, string(definition), "create", "--filename", "-", "--output", "name").Must(t)
	c.Await(t, cluster.Definitions.Ref("", strings.TrimSpace(name[strings.Index(name, "/")+1:])), `.status.conditions[?(@.type=="Established")].status`, "True")
}

// requireAdmitted also requires that an unknown field would not be.
func requireAdmitted(t *testing.T, c *cluster.Cluster, namespace, manifests string) {
	c.EnsureNamespace(t, namespace)
	create := func(t cluster.T, manifests string) cluster.Result {
		return c.Kubectl(t, manifests, "create", "--namespace", namespace, "--dry-run=server", "--validate=strict", "--filename", "-")
	}
	cluster.Eventually(t, func(t cluster.T) { create(t, manifests).Must(t) })
	require.Contains(t, create(t, strings.Replace(manifests, "\nspec:\n", "\nspec:\n  typo: true\n", 1)).Stderr, `unknown field "spec.typo"`)
}

func TestTheGitOpsExamplesFitTheirCRDsAndTheChart(t *testing.T) {
	t.Parallel()
	c := cluster.Start(t)
	var chart struct{ Version string }
	require.NoError(t, yaml.Unmarshal([]byte(cluster.ReadFile(t, cluster.Path("charts", umbrella, "Chart.yaml"))), &chart))

	t.Run("Flux", func(t *testing.T) {
		installCRD(t, c, sourceController, "config/crd/bases/source.toolkit.fluxcd.io_ocirepositories.yaml")
		installCRD(t, c, helmController, "config/crd/bases/helm.toolkit.fluxcd.io_helmreleases.yaml")
		example := cluster.ReadFile(t, cluster.Path("examples/gitops/flux.yaml"))
		requireAdmitted(t, c, "flux-system", example)

		objects := cluster.Parse(t, example)
		require.Equal(t, chart.Version, objects[0].Field(".spec.ref.tag"))
		require.ElementsMatch(t, []string{"mhc-webhook", "vmc-status"}, render(t, umbrella, objects[1].Field(".spec.values")).deployed())
	})

	t.Run("Argo CD", func(t *testing.T) {
		installCRD(t, c, argoCD, "manifests/crds/applicationset-crd.yaml")
		installCRD(t, c, argoCD, "manifests/crds/application-crd.yaml")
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
