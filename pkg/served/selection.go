package served

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
)

// Selection narrows a list or a watch on the server. The zero value is everything.
type Selection struct {
	// Namespaces are all if empty. A cluster-scoped kind ignores them.
	Namespaces []string
	Labels     labels.Selector
	// Name picks the objects of that name, one in each namespace.
	Name string
	// MetadataOnly spares the server from sending anything else.
	MetadataOnly bool
}

// Matches reports whether the object is among the selected.
func (s Selection) Matches(object metav1.Object) bool {
	return (object.GetNamespace() == "" || s.HasNamespace(object.GetNamespace())) &&
		(s.Name == "" || s.Name == object.GetName()) &&
		(s.Labels == nil || s.Labels.Matches(labels.Set(object.GetLabels())))
}

// HasNamespace reports whether the selection reaches into namespace.
func (s Selection) HasNamespace(namespace string) bool {
	return len(s.Namespaces) == 0 || slices.Contains(s.Namespaces, namespace)
}

func (s Selection) fieldSelector() string {
	if s.Name == "" {
		return ""
	}
	return fields.OneTermEqualSelector("metadata.name", s.Name).String()
}

// scopes returns the namespace of each request that is needed, "" for all.
func (s Selection) scopes(resource Resource) []string {
	if len(s.Namespaces) == 0 || !resource.Namespaced {
		return []string{metav1.NamespaceAll}
	}
	return slices.Compact(slices.Sorted(slices.Values(s.Namespaces)))
}
