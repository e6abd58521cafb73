// Package api declares the fields that the operator reads and writes of other
// projects' kinds. One struct covers every version of its kind. Each has a Trim
// that drops the metadata which is never read, since the whole fleet is cached.
package api

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/pkg/served"
)

// Operator is the name on what the operator creates.
const Operator = "oacp-deployment"

// The kinds, each with the versions that its struct fits, newest first.
var (
	Clusters           = kind("cluster.x-k8s.io", "Cluster", "v1beta2", "v1beta1")
	MachineDeployments = kind("cluster.x-k8s.io", "MachineDeployment", "v1beta2", "v1beta1")
	ControlPlanes      = kind("controlplane.cluster.x-k8s.io", "OpenshiftAssistedControlPlane", "v1alpha3", "v1alpha2")
	BootstrapConfigs   = kind("bootstrap.cluster.x-k8s.io", "OpenshiftAssistedConfig", "v1alpha2", "v1alpha1")
	Deployments        = kind("hive.openshift.io", "ClusterDeployment", "v1")
	ImageSets          = kind("hive.openshift.io", "ClusterImageSet", "v1")
	Installs           = kind("extensions.hive.openshift.io", "AgentClusterInstall", "v1beta1")
	ConfigMaps         = kind("", "ConfigMap", "v1")
)

func kind(group, name string, versions ...string) served.Kind {
	return served.Kind{Group: group, Kind: name, Versions: versions}
}

// TypeOf returns the kind's apiVersion and kind, in its newest version.
func TypeOf(kind served.Kind) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: served.Resource{Group: kind.Group, Version: kind.Versions[0]}.APIVersion(), Kind: kind.Kind}
}

// Ref names an object of a kind that the field implies.
type Ref struct {
	Name string `json:"name"`
}

// Beside returns the key of name in the object's namespace.
func Beside(object metav1.Object, name string) served.Key {
	return served.Key{Namespace: object.GetNamespace(), Name: name}
}

// OwnerOf returns the object's first owner of that kind, in any version, or the zero value.
func OwnerOf(object metav1.Object, kind served.Kind) metav1.OwnerReference {
	for _, owner := range object.GetOwnerReferences() {
		if isOf(owner, kind) {
			return owner
		}
	}
	return metav1.OwnerReference{}
}

// OwnedBy reports whether the object has an owner of that kind and name.
func OwnedBy(object metav1.Object, kind served.Kind, name string) bool {
	return slices.ContainsFunc(object.GetOwnerReferences(), func(owner metav1.OwnerReference) bool {
		return owner.Name == name && isOf(owner, kind)
	})
}

// Deleting reports whether the object's deletion has begun.
func Deleting(object metav1.Object) bool { return object.GetDeletionTimestamp() != nil }

func isOf(owner metav1.OwnerReference, kind served.Kind) bool {
	group, _, _ := strings.Cut(owner.APIVersion, "/")
	return owner.Kind == kind.Kind && group == kind.Group
}

// trim keeps identity, age and deletion, and of the rest only what kept has.
func trim(meta *metav1.ObjectMeta, kept metav1.ObjectMeta) {
	kept.Namespace, kept.Name, kept.UID, kept.ResourceVersion = meta.Namespace, meta.Name, meta.UID, meta.ResourceVersion
	kept.CreationTimestamp, kept.DeletionTimestamp = meta.CreationTimestamp, meta.DeletionTimestamp
	*meta = kept
}

func ownersOf(object metav1.Object, kind served.Kind) (owners []metav1.OwnerReference) {
	for _, owner := range object.GetOwnerReferences() {
		if isOf(owner, kind) {
			owners = append(owners, owner)
		}
	}
	return owners
}
