package api

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"fleetops.dev/pkg/kube"
)

// Object is any of this package's custom resources.
type Object interface {
	metav1.Object
	runtime.Object
	Trim()
	GetDecodeError() *kube.DecodeError
}

// Decoded lets an object that does not fit its Go type fail alone, and not with its whole list.
type Decoded struct {
	DecodeError *kube.DecodeError `json:"-"`
}

// GetDecodeError implements Object.
func (d Decoded) GetDecodeError() *kube.DecodeError { return d.DecodeError }

// decodeSpec skips the status, which is most of the text of a real object.
func decodeSpec[Spec any](data []byte, typeMeta *metav1.TypeMeta, meta *metav1.ObjectMeta, spec *Spec) *kube.DecodeError {
	return kube.Decode(data, &struct {
		APIVersion *string            `json:"apiVersion"`
		Kind       *string            `json:"kind"`
		Metadata   *metav1.ObjectMeta `json:"metadata"`
		Spec       *Spec              `json:"spec"`
	}{&typeMeta.APIVersion, &typeMeta.Kind, meta, spec})
}

// Ref names an object of a kind that the field implies.
type Ref struct {
	Name string `json:"name"`
}

// KeyOf returns the object's namespace and name.
func KeyOf(object metav1.Object) types.NamespacedName { return Beside(object, object.GetName()) }

// Beside returns the key of name in the object's namespace.
func Beside(object metav1.Object, name string) types.NamespacedName {
	return types.NamespacedName{Namespace: object.GetNamespace(), Name: name}
}

// OwnerOf returns the object's first owner of that kind, in any version, or the zero value.
func OwnerOf(object metav1.Object, kind Kind) metav1.OwnerReference {
	for _, owner := range object.GetOwnerReferences() {
		if kind.Matches(owner) {
			return owner
		}
	}
	return metav1.OwnerReference{}
}

// OwnedBy reports whether the object has an owner of that kind and name.
func OwnedBy(object metav1.Object, kind Kind, name string) bool {
	return slices.ContainsFunc(object.GetOwnerReferences(), func(owner metav1.OwnerReference) bool {
		return owner.Name == name && kind.Matches(owner)
	})
}

// Matches reports whether the owner is of this kind, in any version.
func (k Kind) Matches(owner metav1.OwnerReference) bool {
	group, _, _ := strings.Cut(owner.APIVersion, "/")
	return owner.Kind == k.Kind && group == k.Group
}

// Deleting reports whether the object's deletion has begun.
func Deleting(object metav1.Object) bool { return object.GetDeletionTimestamp() != nil }

func ownersOf(object metav1.Object, kind Kind) (owners []metav1.OwnerReference) {
	for _, owner := range object.GetOwnerReferences() {
		if kind.Matches(owner) {
			owners = append(owners, owner)
		}
	}
	return owners
}

func clonePointer[T any](value *T) *T {
	if value == nil {
		return nil
	}
	return new(*value)
}
