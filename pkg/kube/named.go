package kube

import (
	"context"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Named reads objects that no selector can pick, such as a ConfigMap that a
// spec names. Only their metadata is watched. Each is read once for every resourceVersion.
type Named[T any] struct {
	Kind schema.GroupVersionKind
	// Metadata is a cache with a metadata informer for Kind.
	Metadata client.Reader
	// Read asks the API server, and returns only what is worth keeping, or nil if the object is gone.
	Read func(context.Context, client.ObjectKey) (*T, error)

	lastRead sync.Map
}

type namedValue[T any] struct {
	resourceVersion string
	value           *T
}

// Get returns what Read returned, which is shared, or nil if the cache knows no such object.
func (n *Named[T]) Get(ctx context.Context, key client.ObjectKey) (*T, error) {
	watched := Metadata(n.Kind)
	if err := n.Metadata.Get(ctx, key, watched); err != nil {
		n.Forget(key)
		return nil, IgnoreGone(err)
	}
	stored, _ := n.lastRead.Load(key)
	if last, _ := stored.(namedValue[T]); last.resourceVersion == watched.ResourceVersion {
		return last.value, nil
	}
	value, err := n.Read(ctx, key)
	if err == nil {
		n.lastRead.Store(key, namedValue[T]{watched.ResourceVersion, value})
	}
	return value, err
}

// Forget drops what was read of an object that nothing names any more.
func (n *Named[T]) Forget(key client.ObjectKey) { n.lastRead.Delete(key) }
