package crds

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"
)

// Resource is a kind as the cluster serves it.
type Resource struct {
	schema.GroupKind
	Plural     string
	Namespaced bool
	// Versions are all that are served, the server's preferred one first.
	Versions []string
	// Contracts are the CRD's labels that map a Cluster API contract to its versions.
	Contracts map[string]string
}

// GroupResource names the kind as RBAC does.
func (r Resource) GroupResource() schema.GroupResource {
	return schema.GroupResource{Group: r.Group, Resource: r.Plural}
}

// Choose returns the first of the wanted versions that is served. If none is wanted, it returns the preferred one.
func (r Resource) Choose(wanted ...string) (kind schema.GroupVersionKind, served bool) {
	if len(wanted) == 0 {
		wanted = r.Versions
	}
	for _, version := range wanted {
		if slices.Contains(r.Versions, version) {
			return r.WithVersion(version), true
		}
	}
	return kind, false
}

func resourceOf(crd *apiextensionsv1.CustomResourceDefinition) Resource {
	if !apihelpers.IsCRDConditionTrue(crd, apiextensionsv1.Established) {
		return Resource{}
	}
	resource := Resource{
		GroupKind: schema.GroupKind{Group: crd.Spec.Group, Kind: crd.Spec.Names.Kind},
		Plural:    crd.Spec.Names.Plural, Namespaced: crd.Spec.Scope == apiextensionsv1.NamespaceScoped, Contracts: map[string]string{},
	}
	maps.Copy(resource.Contracts, crd.Labels)
	maps.DeleteFunc(resource.Contracts, func(key, _ string) bool { return !strings.HasPrefix(key, "cluster.x-k8s.io/v") })
	for _, candidate := range crd.Spec.Versions {
		if candidate.Served {
			resource.Versions = append(resource.Versions, candidate.Name)
		}
	}
	slices.SortFunc(resource.Versions, func(a, b string) int { return version.CompareKubeAwareVersionStrings(b, a) })
	return resource
}
