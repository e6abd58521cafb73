package served

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/version"
)

var (
	crdKind     = Kind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}
	crdResource = Resource{Group: crdKind.Group, Kind: crdKind.Kind, Plural: "customresourcedefinitions", Version: "v1"}
)

// definition is the part of a CRD that says where its kind is served.
type definition struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Group string `json:"group"`
		Scope string `json:"scope"`
		Names struct {
			Kind   string `json:"kind"`
			Plural string `json:"plural"`
		} `json:"names"`
		Versions []struct {
			Name   string `json:"name"`
			Served bool   `json:"served"`
		} `json:"versions"`
	} `json:"spec"`
	Status struct {
		Conditions []metav1.Condition `json:"conditions"`
	} `json:"status"`
}

func (d *definition) resource() Resource {
	if !meta.IsStatusConditionTrue(d.Status.Conditions, "Established") {
		return Resource{}
	}
	resource := Resource{
		Group:      d.Spec.Group,
		Kind:       d.Spec.Names.Kind,
		Plural:     d.Spec.Names.Plural,
		Namespaced: d.Spec.Scope == "Namespaced",
		Labels:     d.Labels,
	}
	for _, candidate := range d.Spec.Versions {
		if candidate.Served {
			resource.Versions = append(resource.Versions, candidate.Name)
		}
	}
	slices.SortFunc(resource.Versions, func(a, b string) int { return version.CompareKubeAwareVersionStrings(b, a) })
	return resource
}
