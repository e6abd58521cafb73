package controller

import (
	"context"
	"maps"
	"reflect"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/pkg/kube"
)

func metadataOf(kind schema.GroupVersionKind, metadata metav1.ObjectMeta) *metav1.PartialObjectMetadata {
	object := kube.Metadata(kind)
	object.ObjectMeta = metadata
	return object
}

// patchMetadata writes any change of labels, annotations and owners, and returns the object's resourceVersion.
func patchMetadata(ctx context.Context, writer client.Writer, kind schema.GroupVersionKind, stored, wanted metav1.ObjectMeta) (string, error) {
	if maps.Equal(stored.Labels, wanted.Labels) && maps.Equal(stored.Annotations, wanted.Annotations) &&
		reflect.DeepEqual(stored.OwnerReferences, wanted.OwnerReferences) {
		return stored.ResourceVersion, nil
	}
	object := metadataOf(kind, wanted)
	err := writer.Patch(ctx, object, lockedMergeFrom(metadataOf(kind, stored)))
	return object.ResourceVersion, err
}

func lockedMergeFrom(stored client.Object) client.Patch {
	return client.MergeFromWithOptions(stored, client.MergeFromWithOptimisticLock{})
}

// isRefusal reports whether a write failed for a cause that somebody has to mend.
func isRefusal(err error) bool {
	return apierrors.IsForbidden(err) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err)
}
