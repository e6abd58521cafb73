package cluster

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"path"
	"strings"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/util/jsonpath"
)

// Kind is a kind in one version.
type Kind struct{ APIVersion, Kind string }

// Built-in kinds.
var (
	ConfigMaps = Kind{"v1", "ConfigMap"}
	Secrets    = Kind{"v1", "Secret"}
	Services   = Kind{"v1", "Service"}
	// Definitions are CRDs.
	Definitions = Kind{"apiextensions.k8s.io/v1", "CustomResourceDefinition"}
)

// Ref names one object of the kind.
func (k Kind) Ref(namespace, name string) Ref { return Ref{k, namespace, name} }

// Ref names one object.
type Ref struct {
	Of              Kind
	Namespace, Name string
}

func (r Ref) String() string { return r.Of.Kind + " " + path.Join(r.Namespace, r.Name) }

// Object is any object, as the API server has it.
type Object struct{ *unstructured.Unstructured }

// Ref names the object.
func (o Object) Ref() Ref {
	return Kind{o.GetAPIVersion(), o.GetKind()}.Ref(o.GetNamespace(), o.GetName())
}

// Field returns what kubectl's -o jsonpath={path} prints: "" if it is absent, JSON for a list or map.
func (o Object) Field(path string) string {
	query := jsonpath.New(path).AllowMissingKeys(true)
	var text strings.Builder
	if err := query.Parse("{" + path + "}"); err != nil {
		panic(err)
	}
	if err := query.Execute(&text, o.Object); err != nil {
		return ""
	}
	return text.String()
}

// AsOwner returns a plain owner reference to the object.
func (o Object) AsOwner() metav1.OwnerReference {
	return metav1.OwnerReference{APIVersion: o.GetAPIVersion(), Kind: o.GetKind(), Name: o.GetName(), UID: o.GetUID()}
}

// Into converts the object to a struct, whose fields need no tags.
func (o Object) Into(t T, typed any) {
	t.Helper()
	text, err := o.MarshalJSON()
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, typed))
}

// Parse reads YAML or JSON documents.
func Parse(t T, manifests string) (objects []Object) {
	t.Helper()
	for decoder := yaml.NewYAMLOrJSONDecoder(strings.NewReader(manifests), 4096); ; {
		var document runtime.RawExtension
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return objects
		}
		require.NoError(t, err, manifests)
		if len(document.Raw) > 0 {
			object := new(unstructured.Unstructured)
			require.NoError(t, object.UnmarshalJSON(document.Raw))
			objects = append(objects, Object{object})
		}
	}
}

// ReadFile returns a file's text.
func ReadFile(t T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}
