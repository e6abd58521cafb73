package rules_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"fleetops.dev/operators/vmc-status/internal/api"
)

func TestProviderFromTheClustersOwnRefs(t *testing.T) {
	for _, test := range []struct{ controlPlane, infrastructure, want string }{
		{"OCNEControlPlane", "OCICluster", "Oracle OCNE on OCI"},
		{"OCIManagedControlPlane", "OCIManagedCluster", "Oracle OKE"},
		{"OCNEControlPlane", "OCIManagedCluster", "OCNEControlPlane on OCIManagedCluster Infrastructure"},
		{"OCIManagedControlPlane", "OCICluster", "OCIManagedControlPlane on OCICluster Infrastructure"},
		{"KubeadmControlPlane", "", "KubeadmControlPlane"},
		{"", "AWSCluster", "AWSCluster Infrastructure"},
		{"", "", ""},
	} {
		f := fixture{cluster: clusterWith(t, "v1beta2", "spec: {}")}
		f.cluster.Value.Spec.ControlPlaneRef.Kind, f.cluster.Value.Spec.InfrastructureRef.Kind = test.controlPlane, test.infrastructure
		assert.Equal(t, shown{"Unknown", test.want, "old", "True"}, show(f.decide(vmcWith(t, known, fresh))))
	}
}

func TestTheClassFillsInOnlyWhatIsUnset(t *testing.T) {
	const (
		v1beta1Class = "spec: {controlPlane: {ref: {kind: TemplatePlaneTemplate}}, infrastructure: {ref: {kind: AWSClusterTemplate}}}"
		v1beta2Class = "spec: {controlPlane: {templateRef: {kind: TemplatePlaneTemplate}}, infrastructure: {templateRef: {kind: AWSClusterTemplate}}}"
		fromClass    = "TemplatePlane on AWSCluster Infrastructure"
	)
	for _, test := range []struct{ version, spec, class, key, want string }{
		{"v1beta1", "topology: {class: c}", v1beta1Class, "clusters/c", fromClass},
		{"v1beta1", "topology: {class: c, classNamespace: shared}", v1beta1Class, "shared/c", fromClass},
		{"v1beta2", "topology: {classRef: {name: c}}", v1beta2Class, "clusters/c", fromClass},
		{"v1beta2", "topology: {classRef: {name: c, namespace: shared}}", v1beta2Class, "shared/c", fromClass},
		{"v1beta2", "topology: {classRef: {name: c}}, controlPlaneRef: {kind: Own}", v1beta2Class, "clusters/c", "Own on AWSCluster Infrastructure"},
		{"v1beta2", "topology: {classRef: {name: c}}, infrastructureRef: {kind: Own}", v1beta2Class, "clusters/c", "TemplatePlane on Own Infrastructure"},
		{"v1beta2", "topology: {classRef: {name: c}}, infrastructureRef: {kind: Own}", "", "clusters/c", ""},
		{"v1beta2", "topology: {classRef: {name: c}}, controlPlaneRef: {kind: A}, infrastructureRef: {kind: B}", "", "", "A on B Infrastructure"},
	} {
		f := fixture{cluster: clusterWith(t, test.version, "spec: {"+test.spec+"}")}
		if test.class != "" {
			f.class = found(parse[api.ClusterClass](t, "apiVersion: cluster.x-k8s.io/"+test.version+"\n"+test.class))
		}
		assert.Equal(t, test.want, f.decide(vmcWith(t, known, fresh)).Provider, test.spec)
		key, needed := f.cluster.Value.Class()
		assert.Equal(t, test.key != "", needed, test.spec)
		if needed {
			assert.Equal(t, test.key, key.String(), test.spec)
		}
	}
}
