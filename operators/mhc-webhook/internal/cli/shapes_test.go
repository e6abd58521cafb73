package cli

import (
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	clusterv1beta1 "sigs.k8s.io/cluster-api/api/core/v1beta1" //nolint:staticcheck // Clusters still serve it.
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

func (s shape) paths(path string) []string {
	if s.items != nil {
		return s.items.paths(path)
	}
	paths := []string{path}
	for name, field := range s.fields {
		if name != "unhealthyExpressions" { // It is newer than the types.
			paths = append(paths, field.paths(path+"."+name)...)
		}
	}
	return paths
}

func pathsOf(goType reflect.Type, path string) []string {
	if goType.Kind() == reflect.Pointer || goType.Kind() == reflect.Slice {
		return pathsOf(goType.Elem(), path)
	}
	paths := []string{path}
	if _, isScalar := goType.MethodByName("MarshalJSON"); isScalar || goType.Kind() != reflect.Struct {
		return paths
	}
	for _, field := range reflect.VisibleFields(goType) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			paths = append(paths, pathsOf(field.Type, path+"."+name)...)
		}
	}
	return paths
}

func TestTheShapesHaveTheFieldsOfClusterAPIsTypes(t *testing.T) {
	v1, v2 := versions[clusterv1beta1.GroupVersion.String()], versions[clusterv1.GroupVersion.String()]
	for goType, s := range map[reflect.Type]shape{
		reflect.TypeFor[clusterv1beta1.MachineHealthCheckSpec]():          v1.manifest.fields["spec"],
		reflect.TypeFor[clusterv1beta1.MachineHealthCheckClass]():         v1.controlPlane,
		reflect.TypeFor[clusterv1beta1.MachineHealthCheckTopology]():      v1.workers.with(v1.enabledKey, boolean),
		reflect.TypeFor[clusterv1.MachineHealthCheckSpec]():               v2.manifest.fields["spec"],
		reflect.TypeFor[clusterv1.ControlPlaneClassHealthCheck]():         v2.controlPlane,
		reflect.TypeFor[clusterv1.MachineDeploymentClassHealthCheck]():    v2.workers,
		reflect.TypeFor[clusterv1.ControlPlaneTopologyHealthCheck]():      v2.controlPlane.with(v2.enabledKey, boolean),
		reflect.TypeFor[clusterv1.MachineDeploymentTopologyHealthCheck](): v2.workers.with(v2.enabledKey, boolean),
	} {
		assert.ElementsMatch(t, pathsOf(goType, ""), s.paths(""), goType.String())
	}
}
