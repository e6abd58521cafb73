package kube

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	toolscache "k8s.io/client-go/tools/cache"
)

// Identity returns the metadata that every cache keeps. A caller adds what else it reads.
func Identity(meta metav1.ObjectMeta) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: meta.Namespace, Name: meta.Name, UID: meta.UID, ResourceVersion: meta.ResourceVersion, Generation: meta.Generation,
		CreationTimestamp: meta.CreationTimestamp, DeletionTimestamp: meta.DeletionTimestamp,
	}
}

// Transform makes trim a cache's Transform. An object passes through it more
// than once, so trimming a trimmed object must change nothing.
func Transform[T any](trim func(*T)) toolscache.TransformFunc {
	return func(object any) (any, error) {
		if typed, is := object.(*T); is {
			trim(typed)
		}
		return object, nil
	}
}

// KeepIdentity is the Transform of a metadata watch that only has to notice changes.
var KeepIdentity = Transform(func(object *metav1.PartialObjectMetadata) { object.ObjectMeta = Identity(object.ObjectMeta) })
