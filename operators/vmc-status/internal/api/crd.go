package api

import (
	_ "embed"
	"strconv"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/yaml"
)

// CRDName is the name of both our CRD and Verrazzano's.
const CRDName = "verrazzanomanagedclusters.clusters.verrazzano.io"

// ourDescription tells our CRD from Verrazzano's. A label could not: release 0.1.0
// set none, and one would stay behind if their definition were applied over ours.
const ourDescription = "One cluster of the fleet, either imported or run by Cluster API."

//go:embed crd.yaml
var crdText []byte

// CRD returns this release's definition.
func CRD() *apiextensionsv1.CustomResourceDefinition {
	crd := new(apiextensionsv1.CustomResourceDefinition)
	utilruntime.Must(yaml.UnmarshalStrict(crdText, crd))
	return crd
}

// CRDRevision is 0 for a definition that is not ours, or nil. Ours count from 1, which had no title.
func CRDRevision(crd *apiextensionsv1.CustomResourceDefinition) int {
	if crd == nil || len(crd.Spec.Versions) != 1 || crd.Spec.Versions[0].Schema == nil {
		return 0
	}
	schema := crd.Spec.Versions[0].Schema.OpenAPIV3Schema
	if schema == nil || schema.Description != ourDescription {
		return 0
	}
	revision, _ := strconv.Atoi(strings.TrimPrefix(schema.Title, "revision "))
	return max(revision, 1)
}
