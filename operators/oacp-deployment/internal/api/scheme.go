// Package api holds the types that oacp-deployment works with. Each has a Trim
// that drops what is never read, because the whole fleet is cached.
//
// The AgentClusterInstall types are our own, with only the fields that the
// operator uses. They do not come from assisted-service's module.
package api

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"fleetops.dev/pkg/kube"
)

// Operator is the name on what the operator creates.
const Operator = "oacp-deployment"

// Kind is a kind with the versions that its Go type can read, newest first.
type Kind struct {
	schema.GroupKind
	Versions []string
}

// The kinds that the operator reads.
var (
	Clusters             = newKind("cluster.x-k8s.io", "Cluster", "v1beta2", "v1beta1")
	MachineDeployments   = newKind("cluster.x-k8s.io", "MachineDeployment", "v1beta2", "v1beta1")
	ControlPlanes        = newKind("controlplane.cluster.x-k8s.io", "OpenshiftAssistedControlPlane", "v1alpha3", "v1alpha2")
	ConfigTemplates      = newKind("bootstrap.cluster.x-k8s.io", "OpenshiftAssistedConfigTemplate", "v1alpha2", "v1alpha1")
	ClusterDeployments   = newKind("hive.openshift.io", "ClusterDeployment", "v1")
	ClusterImageSets     = newKind("hive.openshift.io", "ClusterImageSet", "v1")
	AgentClusterInstalls = newKind("extensions.hive.openshift.io", "AgentClusterInstall", "v1beta1")
	ConfigMaps           = newKind("", "ConfigMap", "v1")
)

// Scheme has one Go type for all versions of a kind. An object of a kind with
// several must therefore be given its version before it is passed to a client.
var Scheme = runtime.NewScheme()

func init() {
	utilruntime.Must(corev1.AddToScheme(Scheme))
	register[Cluster](Clusters)
	register[MachineDeployment](MachineDeployments)
	register[OpenshiftAssistedControlPlane](ControlPlanes)
	register[OpenshiftAssistedConfigTemplate](ConfigTemplates)
	register[ClusterDeployment](ClusterDeployments)
	register[ClusterImageSet](ClusterImageSets)
	register[AgentClusterInstall](AgentClusterInstalls)
}

func newKind(group, kind string, versions ...string) Kind {
	return Kind{GroupKind: schema.GroupKind{Group: group, Kind: kind}, Versions: versions}
}

func register[T any, P kube.Pointer[T]](kind Kind) {
	for _, version := range kind.Versions {
		kube.Register[T, P](Scheme, kind.WithVersion(version))
	}
}

// Newest returns the kind in its newest version.
func (k Kind) Newest() schema.GroupVersionKind { return k.WithVersion(k.Versions[0]) }

// TypeMeta returns the apiVersion and kind of the newest version.
func (k Kind) TypeMeta() metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: k.Newest().GroupVersion().String(), Kind: k.Kind}
}
