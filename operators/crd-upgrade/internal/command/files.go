package command

import (
	"cmp"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"fleetops.dev/operators/crd-upgrade/internal/object"
	"fleetops.dev/operators/crd-upgrade/internal/owner"
	"fleetops.dev/pkg/manifest"
	"fleetops.dev/pkg/served"
)

var crdKind = schema.GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}

// files stands in for a cluster.
type files struct {
	owners  []manifest.Document
	objects map[address]*object.Object
	// defined holds the kinds whose CRD is among the files.
	defined map[schema.GroupKind]served.Resource
}

// address has no namespace for an object that names none.
type address struct {
	kind schema.GroupVersionKind
	served.Key
}

func readFiles(stdin io.Reader, paths []string) (*files, error) {
	f := &files{objects: map[address]*object.Object{}, defined: map[schema.GroupKind]served.Resource{}}
	for document, err := range manifest.Read(stdin, paths...) {
		if err != nil {
			return nil, err
		}
		kind := schema.FromAPIVersionAndKind(document.APIVersion, document.Kind)
		if is(kind, owner.Groups) || is(kind, owner.Triggers) {
			f.owners = append(f.owners, document)
		}
		if kind.GroupKind() == crdKind {
			f.define(document)
		}
		// Any object may be a source. One that cannot be read is reported as missing, if it is.
		if read := new(object.Object); json.Unmarshal(document.JSON, read) == nil {
			read.Trim()
			f.objects[address{kind, served.KeyOf(read)}] = read
		}
	}
	return f, nil
}

func is(kind schema.GroupVersionKind, wanted served.Kind) bool {
	return kind.Group == wanted.Group && kind.Kind == wanted.Kind && slices.Contains(wanted.Versions, kind.Version)
}

func (f *files) define(document manifest.Document) {
	var crd apiextensionsv1.CustomResourceDefinition
	if json.Unmarshal(document.JSON, &crd) == nil {
		spec := crd.Spec
		f.defined[schema.GroupKind{Group: spec.Group, Kind: spec.Names.Kind}] = served.Resource{
			Group: spec.Group, Kind: spec.Names.Kind, Plural: spec.Names.Plural, Namespaced: spec.Scope != apiextensionsv1.ClusterScoped,
		}
	}
}

// resolve takes a kind without a CRD to be namespaced, and to have the usual plural.
func (f *files) resolve(kind schema.GroupVersionKind) served.Resource {
	resource, defined := f.defined[kind.GroupKind()]
	if !defined {
		plural, _ := meta.UnsafeGuessKindToResource(kind)
		resource = served.Resource{Group: kind.Group, Kind: kind.Kind, Plural: plural.Resource, Namespaced: true}
	}
	resource.Version = kind.Version
	return resource
}

// source returns the object in that namespace, else the one that names none, else nil.
func (f *files) source(kind schema.GroupVersionKind, namespace, name string) *object.Object {
	return cmp.Or(f.objects[address{kind, served.Key{Namespace: namespace, Name: name}}], f.objects[address{kind, served.Key{Name: name}}])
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
