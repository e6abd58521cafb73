// Package api holds the types that vmc-status works with, and what its caches keep of them.
package api

import (
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clusterv1beta1 "sigs.k8s.io/cluster-api/api/core/v1beta1" //nolint:staticcheck // Older clusters serve nothing else.
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	inventoryv1 "sigs.k8s.io/cluster-inventory-api/apis/v1alpha2"

	"fleetops.dev/pkg/kube"
)

// Operator is this operator's name, and its value of the managed-by label.
const Operator = "vmc-status"

// The kinds that a cluster may or may not serve.
var (
	VMCKind            = schema.GroupVersionKind{Group: "clusters.verrazzano.io", Version: "v1alpha1", Kind: "VerrazzanoManagedCluster"}
	ClusterKind        = clusterv1.GroupVersion.WithKind(clusterv1.ClusterKind).GroupKind()
	ClusterClassKind   = clusterv1.GroupVersion.WithKind(clusterv1.ClusterClassKind).GroupKind()
	ClusterProfileKind = inventoryv1.ClusterProfileSchemeGroupVersionKind.GroupKind()
)

// ClusterVersions are the API versions in which Cluster API's kinds can be read, the preferred one first.
var ClusterVersions = []string{clusterv1.GroupVersion.Version, clusterv1beta1.GroupVersion.Version}

// ClusterProfileVersions are the same for ClusterProfiles.
var ClusterProfileVersions = []string{inventoryv1.Version, "v1alpha1"}

// Scheme has the types that are read live or written. Each optional cache has a scheme of its own.
var Scheme = runtime.NewScheme()

func init() {
	utilruntime.Must(corev1.AddToScheme(Scheme))
	utilruntime.Must(apiextensionsv1.AddToScheme(Scheme))
	kube.Register[VMC](Scheme, VMCKind)
	for _, version := range ClusterProfileVersions {
		kube.Register[ClusterProfile](Scheme, ClusterProfileKind.WithVersion(version))
	}
}
