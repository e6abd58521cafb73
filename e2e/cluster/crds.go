package cluster

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensions "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset/typed/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

// CRD names another project's CRD. Cluster API's come from its Go module. The
// others are read from $UPSTREAM_CRDS if it is set and has them, and else are
// schemaless stand-ins made from these fields.
type CRD struct {
	Group, Kind, Plural string
	// Versions are the ones to serve. The last is stored.
	Versions      []string
	ClusterScoped bool
	// NoStatus leaves out the status subresource.
	NoStatus bool
	// File, if set, finds the definition.
	File func(T) string
	// Edit changes the definition before it is installed.
	Edit func(*apiextensionsv1.CustomResourceDefinition)
}

// Name is the CRD's own name.
func (d CRD) Name() string { return d.Plural + "." + d.Group }

// Serving returns the CRD with only these versions served, and the last stored.
func (d CRD) Serving(versions ...string) CRD {
	d.Versions = versions
	return d
}

// Stored is the kind in its stored version.
func (d CRD) Stored() Kind {
	return Kind{APIVersion: d.Group + "/" + d.Versions[len(d.Versions)-1], Kind: d.Kind}
}

// InstallCRDs creates or updates the CRDs, and waits until they are served.
func (c *Cluster) InstallCRDs(t T, crds ...CRD) {
	t.Helper()
	client := apiextensions.NewForConfigOrDie(c.Config).CustomResourceDefinitions()
	Parallel(t, len(crds), 4, func(t T, i int) {
		definition := crds[i].definition(t)
		Eventually(t, func(t T) {
			existing, err := client.Get(t.Context(), definition.Name, metav1.GetOptions{})
			if apierrors.IsNotFound(err) {
				_, err = client.Create(t.Context(), definition, metav1.CreateOptions{})
			} else if err == nil {
				existing.Labels, existing.Spec = definition.Labels, definition.Spec
				_, err = client.Update(t.Context(), existing, metav1.UpdateOptions{})
			}
			require.NoError(t, err)
		})
		c.resources.Clear()
		for _, version := range crds[i].Versions {
			Eventually(t, func(t T) { c.List(t, Kind{APIVersion: definition.Spec.Group + "/" + version, Kind: crds[i].Kind}, "") })
		}
	})
}

// RemoveCRDs deletes the CRDs with their objects, and waits until they are gone.
func (c *Cluster) RemoveCRDs(t T, crds ...CRD) {
	t.Helper()
	for _, crd := range crds {
		ref := Definitions.Ref("", crd.Name())
		c.Delete(t, ref)
		Eventually(t, func(t T) { require.False(t, c.Exists(t, ref)) })
	}
	c.resources.Clear()
}

func (d CRD) definition(t T) *apiextensionsv1.CustomResourceDefinition {
	t.Helper()
	definition := d.standIn()
	if path := d.file(t); path != "" {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		definition = new(apiextensionsv1.CustomResourceDefinition)
		require.NoError(t, yaml.Unmarshal(text, definition))
		definition.Spec.Conversion = nil
	}
	for i := range definition.Spec.Versions {
		version := &definition.Spec.Versions[i]
		version.Served = slices.Contains(d.Versions, version.Name)
		version.Storage = version.Name == d.Versions[len(d.Versions)-1]
	}
	if d.Edit != nil {
		d.Edit(definition)
	}
	return definition
}

var clusterAPIModule = sync.OnceValues(func() ([]byte, error) {
	command := exec.Command("go", "mod", "download", "-json", "sigs.k8s.io/cluster-api")
	command.Dir, command.Env = Path("e2e"), append(os.Environ(), "GOWORK=off")
	return command.Output()
})

func (d CRD) file(t T) string {
	t.Helper()
	if d.File != nil {
		return d.File(t)
	}
	var folders []string
	if upstream := UpstreamCRDs(); upstream != "" {
		require.DirExists(t, upstream, "UPSTREAM_CRDS")
		folders = append(folders, upstream)
	}
	if strings.HasSuffix(d.Group, "cluster.x-k8s.io") {
		download, err := clusterAPIModule()
		require.NoError(t, err, "finding the Cluster API module: %s", download)
		var module struct{ Dir string }
		require.NoError(t, yaml.Unmarshal(download, &module))
		folders = append(folders, filepath.Join(module.Dir, "core/config/crd/bases"), filepath.Join(module.Dir, "controlplane/kubeadm/config/crd/bases"))
	}
	for _, folder := range folders {
		path := filepath.Join(folder, d.Group+"_"+d.Plural+".yaml")
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

// UpstreamCRDs is the folder of real CRDs, or "" when stand-ins are used. A
// relative $UPSTREAM_CRDS starts at the repository's root.
func UpstreamCRDs() string {
	folder := os.Getenv("UPSTREAM_CRDS")
	if folder == "" || filepath.IsAbs(folder) {
		return folder
	}
	return Path(folder)
}

// Samples returns the manifest files to test an operator on: its examples and,
// if $UPSTREAM_CRDS has a folder samples/<operator> beside it, those too.
func Samples(t T, operator string) []string {
	t.Helper()
	files, err := filepath.Glob(Path("operators", operator, "examples", "*.yaml"))
	require.NoError(t, err)
	if upstream := UpstreamCRDs(); upstream != "" {
		more, err := filepath.Glob(filepath.Join(upstream, "..", "samples", operator, "*.yaml"))
		require.NoError(t, err)
		files = append(files, more...)
	}
	require.NotEmpty(t, files)
	return files
}

func (d CRD) standIn() *apiextensionsv1.CustomResourceDefinition {
	definition := &apiextensionsv1.CustomResourceDefinition{
		ObjectMeta: metav1.ObjectMeta{Name: d.Name()},
		Spec: apiextensionsv1.CustomResourceDefinitionSpec{
			Group: d.Group,
			Names: apiextensionsv1.CustomResourceDefinitionNames{Kind: d.Kind, Plural: d.Plural},
			Scope: apiextensionsv1.NamespaceScoped,
		},
	}
	if d.ClusterScoped {
		definition.Spec.Scope = apiextensionsv1.ClusterScoped
	}
	for _, name := range d.Versions {
		version := apiextensionsv1.CustomResourceDefinitionVersion{
			Name:   name,
			Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)}},
		}
		if !d.NoStatus {
			version.Subresources = &apiextensionsv1.CustomResourceSubresources{Status: &apiextensionsv1.CustomResourceSubresourceStatus{}}
		}
		definition.Spec.Versions = append(definition.Spec.Versions, version)
	}
	return definition
}
