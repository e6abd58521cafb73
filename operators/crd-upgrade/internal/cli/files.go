package cli

import (
	"cmp"

	"github.com/go-json-experiment/json"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/object"
	"fleetops.dev/pkg/manifest"
)

var crdKind = schema.GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}

// files stands in for a cluster.
type files struct {
	owners  []manifest.Document
	objects map[address]*object.Object
	// defined holds the kinds whose CRD is among the files.
	defined map[schema.GroupKind]apiextensionsv1.CustomResourceDefinitionSpec
}

// address has no namespace for an object that names none.
type address struct {
	kind            schema.GroupVersionKind
	namespace, name string
}

func readFiles(reader *manifest.Reader, paths []string) (*files, error) {
	f := &files{objects: map[address]*object.Object{}, defined: map[schema.GroupKind]apiextensionsv1.CustomResourceDefinitionSpec{}}
	for document, err := range reader.Read(paths...) {
		if err != nil {
			return nil, err
		}
		kind := schema.FromAPIVersionAndKind(document.APIVersion, document.Kind)
		if kind == api.InstanceGroupKind || kind == api.UpgradeTriggerKind {
			f.owners = append(f.owners, document)
		}
		if kind.GroupKind() == crdKind {
			f.define(document)
		}
		// Any object may be a source. One that cannot be read is reported as missing, if it is.
		if read := new(object.Object); json.Unmarshal(document.JSON, read) == nil {
			object.Trim(read)
			f.objects[address{kind, read.Namespace, read.Name}] = read
		}
	}
	return f, nil
}

func (f *files) define(document manifest.Document) {
	var crd apiextensionsv1.CustomResourceDefinition
	if json.Unmarshal(document.JSON, &crd) == nil {
		crd.Spec.Versions = nil
		f.defined[schema.GroupKind{Group: crd.Spec.Group, Kind: crd.Spec.Names.Kind}] = crd.Spec
	}
}

// resolve takes a kind without a CRD to be namespaced, and to have the usual plural.
func (f *files) resolve(kind schema.GroupVersionKind) *meta.RESTMapping {
	mapping := &meta.RESTMapping{GroupVersionKind: kind, Scope: meta.RESTScopeNamespace}
	mapping.Resource, _ = meta.UnsafeGuessKindToResource(kind)
	if crd, defined := f.defined[kind.GroupKind()]; defined {
		mapping.Resource.Resource = crd.Names.Plural
		if crd.Scope == apiextensionsv1.ClusterScoped {
			mapping.Scope = meta.RESTScopeRoot
		}
	}
	return mapping
}

// source returns the object in that namespace, else the one that names none, else nil.
func (f *files) source(kind schema.GroupVersionKind, namespace, name string) (*unstructured.Unstructured, error) {
	found := cmp.Or(f.objects[address{kind, namespace, name}], f.objects[address{kind, "", name}])
	if found == nil {
		return nil, nil
	}
	tree, err := found.Tree()
	return &unstructured.Unstructured{Object: tree}, err
}

// decodeOwner reads an owner as kubectl would create it.
func decodeOwner(document manifest.Document, into metav1.Object) error {
	if err := json.Unmarshal(document.JSON, into); err != nil {
		return document.Errorf("%w", err)
	}
	if into.GetName() == "" {
		return document.Errorf("%s has no metadata.name", document.Kind)
	}
	into.SetNamespace(cmp.Or(into.GetNamespace(), metav1.NamespaceDefault))
	return nil
}
