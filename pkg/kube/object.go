package kube

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Pointer is a pointer to the API type T.
type Pointer[T any] interface {
	*T
	client.Object
}

// Get returns the object, or nil if there is none.
func Get[T any, P Pointer[T]](ctx context.Context, reader client.Reader, key client.ObjectKey) (*T, error) {
	object := new(T)
	if err := reader.Get(ctx, key, P(object)); err != nil {
		return nil, IgnoreGone(err)
	}
	return object, nil
}

// Delete deletes the object that was read, and never a later one of its name. One that is gone is no error.
func Delete(ctx context.Context, writer client.Writer, object client.Object) error {
	// Some kinds, such as Job, would orphan what they own by default.
	background := client.PropagationPolicy(metav1.DeletePropagationBackground)
	return IgnoreGone(writer.Delete(ctx, object, client.Preconditions{UID: new(object.GetUID())}, background))
}

// IgnoreGone is client.IgnoreNotFound, except that it keeps the bare 404 of a
// kind that is not served at the moment, which says nothing about the object.
func IgnoreGone(err error) error {
	var status apierrors.APIStatus
	if !apierrors.IsNotFound(err) || apierrors.IsUnexpectedServerError(err) || !errors.As(err, &status) {
		return err
	}
	if details := status.Status().Details; details == nil || details.Name == "" {
		return err
	}
	return nil
}

// IsOlder compares two resourceVersions of one kind. It is false if either is empty.
func IsOlder(version, than string) bool {
	order, err := resourceversion.CompareResourceVersion(version, than)
	return err == nil && order < 0
}

// Metadata returns an empty object for reading, watching or patching only the metadata of kind.
func Metadata(kind schema.GroupVersionKind) *metav1.PartialObjectMetadata {
	object := new(metav1.PartialObjectMetadata)
	object.SetGroupVersionKind(kind)
	return object
}
