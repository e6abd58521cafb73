package vmcstatus

import (
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"fleetops.dev/e2e/cluster"
)

// verrazzanoCRD is the real one, or a stand-in that also requires a state.
var verrazzanoCRD = func() cluster.CRD {
	crd := cluster.ManagedClusters
	crd.Edit = func(definition *apiextensionsv1.CustomResourceDefinition) {
		if schema := definition.Spec.Versions[0].Schema.OpenAPIV3Schema; schema.Properties == nil {
			schema.Properties = map[string]apiextensionsv1.JSONSchemaProps{"status": {
				Type: "object", XPreserveUnknownFields: new(true), Required: []string{"state"},
				Properties: map[string]apiextensionsv1.JSONSchemaProps{"state": {Type: "string"}},
			}}
		}
	}
	return crd
}()

var upstreamSamples = map[string]map[string]row{
	"capi-v1beta1.yaml":         {"legacy": provisioned("v1.30.2")},
	"capi-v1beta2.yaml":         {"prod": {"Provisioned", "True", "v1.33.4", kubeadmOnDocker, "True"}},
	"clusterclass-v1beta1.yaml": {"oke-legacy": {"Pending", "Unknown", "", "Oracle OKE", "VersionNotReported"}},
	"clusterclass-v1beta2.yaml": {"oke": {"Pending", "Unknown", "", "Oracle OKE", "VersionNotReported"}},
	"imported.yaml":             {"edge-1": {"Inactive", "False", "v1.27.3+k3s1", "Imported", "True"}},
}

const v1beta1Cluster = `
apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata: {namespace: default, name: early}
spec:
  infrastructureRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: DockerCluster, name: early}
status:
  phase: Provisioned
  v1beta2:
    controlPlane: {versions: [{version: v1.29.5}]}
    conditions: [{type: RemoteConnectionProbe, status: "False", reason: ProbeFailed, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}]
`

// checkSamples applies the samples whose Clusters have that version, or for "" those with no Cluster.
func checkSamples(t *testing.T, c *cluster.Cluster, capiVersion string) {
	for _, file := range cluster.Samples(t, operator) {
		objects := cluster.Parse(t, cluster.ReadFile(t, file))
		version := ""
		if i := slices.IndexFunc(objects, func(o cluster.Object) bool { return o.GetKind() == "Cluster" }); i >= 0 {
			version = objects[i].GroupVersionKind().Version
		}
		if version != capiVersion {
			continue
		}
		s, wanted := fixture{c, "default"}, upstreamSamples[filepath.Base(file)]
		if filepath.Base(filepath.Dir(file)) == "examples" {
			s, wanted = fixture{c, "fleet"}, examples[filepath.Base(file)]
		}
		require.NotEmpty(t, wanted, "nothing is expected of %s", file)
		for _, object := range objects {
			c.CreateObject(t, object)
		}
		for name, want := range wanted {
			if s.namespace == "fleet" {
				s.resumeExample(t, name, want)
			}
			s.await(t, name, want)
			require.Equal(t, strconv.FormatBool(version == ""), c.Get(t, s.vmc(name)).Field(".status.imported"), file)
		}
	}
}

func TestSamplesAsClusterAPIComesAndGoes(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(*testing.T) *cluster.Cluster{
		"our CRD":          func(t *testing.T) *cluster.Cluster { return cluster.Start(t) },
		"Verrazzano's CRD": func(*testing.T) *cluster.Cluster { return other },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := start(t)
			s := fixture{c, "default"}
			serve := func(version string) {
				c.InstallCRDs(t, cluster.Clusters.Serving(version), cluster.ClusterClasses.Serving(version), cluster.KubeadmControlPlanes.Serving(version))
			}
			notInstalled := row{"Unknown", "Unknown", "", "", "CAPINotInstalled"}

			release := c.Install(t, operator, Suite.DemoValues)
			process := release.Start(t)
			cluster.Eventually(t, func(t cluster.T) { c.List(t, vmcs, "") })
			s.create(t, vmcs, "early", nil, `status: {state: "", clusterRef: {apiVersion: cluster.x-k8s.io/v1alpha4, name: early}}`)
			s.await(t, "early", notInstalled)
			checkSamples(t, c, "")

			serve("v1beta1")
			s.await(t, "early", row{"Unknown", "Unknown", "", "", "ClusterNotFound"})
			c.Create(t, v1beta1Cluster)
			s.await(t, "early", row{"Provisioned", "False", "v1.29.5", "DockerCluster Infrastructure", "True"})
			checkSamples(t, c, "v1beta1")

			// With no conversion, v1beta2 lacks the fields that only v1beta1 has.
			c.InstallCRDs(t, cluster.Clusters.Serving("v1beta2", "v1beta1"))
			s.await(t, "early", row{"Provisioned", "Unknown", "", "DockerCluster Infrastructure", "VersionNotReported"})

			c.RemoveCRDs(t, clusterAPI...)
			s.await(t, "early", notInstalled)
			require.True(t, process.Ready())

			serve("v1beta2")
			checkSamples(t, c, "v1beta2")
			checkFinalizerScript(t, s)

			release.Uninstall(t)
			crd := c.Get(t, cluster.Definitions.Ref("", OurCRD.Name()))
			require.Equal(t, c == other, crd.Field(".spec.versions[0].additionalPrinterColumns") == "", "ours is installed only where there is none")
			require.EqualValues(t, 1, crd.GetGeneration())
			require.True(t, c.Exists(t, s.vmc("early")))
		})
	}
}
