package vmcstatus

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/proxy"
)

var definition = cluster.Definitions.Ref("", OurCRD.Name())

// releasedChart has what matters here of chart 0.1.0: its CRD, in crds/.
func releasedChart(t *testing.T) string {
	stored := cluster.Parse(t, cluster.ReadFile(t, cluster.Path("e2e/released/testdata/0.1.0/vmcs-crd.yaml")))[0]
	crd, err := yaml.Marshal(map[string]any{
		"apiVersion": stored.GetAPIVersion(), "kind": stored.GetKind(), "metadata": map[string]string{"name": stored.GetName()}, "spec": stored.Object["spec"],
	})
	require.NoError(t, err)
	chart := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(chart, "crds"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(chart, "crds", "vmcs.yaml"), crd, 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(chart, "Chart.yaml"), []byte("{apiVersion: v2, name: vmc-status, version: 0.1.0}"), 0o600))
	return chart
}

func TestTheCRDFromInstallToReplacementByVerrazzanos(t *testing.T) {
	t.Parallel()
	c := cluster.Start(t)
	s := fixture{c, "default"}
	require.NotContains(t, c.Helm(t, "", "template", cluster.Path("charts", operator), "--include-crds").Must(t), "kind: CustomResourceDefinition",
		"Argo CD would apply it over Verrazzano's")

	t.Log("Turned off, the released CRD stays as it is through helm upgrade.")
	release := c.InstallChart(t, cluster.Chart{Operator: operator, Path: releasedChart(t)})
	released, vmc := c.Get(t, definition), s.create(t, vmcs, "edge", nil, "")
	release.Path = cluster.Path("charts", operator)
	release.Upgrade(t, "crds: {install: false}")
	process := release.Start(t)
	c.Await(t, s.vmc("edge"), ".status.state", "Pending")
	require.Equal(t, released.GetGeneration(), c.Get(t, definition).GetGeneration())
	require.False(t, release.Can(t, "patch", "crd/"+definition.Name))
	process.Stop(t)

	t.Log("By default it is upgraded in place.")
	release.Upgrade(t, "crds: {install: true}")
	process = release.Start(t)
	c.Await(t, definition, ".spec.versions[0].selectableFields[0].jsonPath", ".status.state")
	require.Equal(t, vmc.GetUID(), c.Get(t, s.vmc("edge")).GetUID())

	t.Log("Verrazzano's arrives before the operator has heard of it, and is not overwritten.")
	process.Proxy.Intercept(func(request proxy.Request) (fault proxy.Fault) {
		if request.Verb == "patch" && request.Name == definition.Name {
			fault.Status = http.StatusServiceUnavailable
		}
		return fault
	})
	process.Proxy.Reset()
	c.RemoveCRDs(t, OurCRD)
	cluster.Eventually(t, func(t cluster.T) { require.NotEmpty(t, process.Proxy.Writes()) })
	apply := process.Proxy.Writes()[slices.IndexFunc(process.Proxy.Writes(), func(write proxy.Request) bool { return write.Name == definition.Name })]
	c.InstallCRDs(t, verrazzanoCRD)
	late := c.Clientset.Discovery().RESTClient().Patch("application/apply-patch+yaml").RequestURI(apply.URI).Body(apply.Body).Do(t.Context())
	require.ErrorContains(t, late.Error(), "conflict")
	require.EqualValues(t, 1, c.Get(t, definition).GetGeneration())
}
