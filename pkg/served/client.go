package served

import (
	"context"
	"encoding/json"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Client reads and writes one kind on the API server, with no cache.
// Every method fails with ErrNotServed while the kind is not served.
type Client[T metav1.Object] struct {
	api  *API
	kind Kind
	// received sees each object that a request returns, before the caller does.
	received func(Resource, T, error)
}

// NewClient returns a client for kind.
func NewClient[T metav1.Object](api *API, kind Kind) *Client[T] {
	return &Client[T]{api: api, kind: kind}
}

// Resource says how the kind is served now.
func (c *Client[T]) Resource(ctx context.Context) (Resource, error) {
	return c.api.Lookup(ctx, c.kind)
}

// Live reads the object from the API server. It is nil if there is none.
func (c *Client[T]) Live(ctx context.Context, key Key) (T, error) {
	object, err := c.call(ctx, func(resource Resource) ([]byte, error) { return c.api.objects.get(ctx, resource, key) })
	if isObjectGone(err) {
		return object, nil
	}
	return object, err
}

// LiveList reads the selected objects from the API server. Those that do not
// fit T are returned too, and the error is then their Misfits.
func (c *Client[T]) LiveList(ctx context.Context, selection Selection) ([]T, error) {
	resource, err := c.Resource(ctx)
	if err != nil {
		return nil, err
	}
	var all []*item
	for _, namespace := range selection.scopes(resource) {
		items, _, err := collection{c.api, resource, namespace, selection, decodeItem[T]}.list(ctx)
		if err != nil {
			return nil, err
		}
		all = append(all, items...)
	}
	return objectsOf[T](all)
}

// Create sends body as encoding/json writes it. It must have apiVersion and kind.
func (c *Client[T]) Create(ctx context.Context, body metav1.Object) (T, error) {
	object, err := c.call(ctx, func(resource Resource) ([]byte, error) {
		raw, err := json.Marshal(body)
		if err != nil {
			return nil, err
		}
		return c.api.objects.create(ctx, resource, body.GetNamespace(), raw)
	})
	if apierrors.IsAlreadyExists(err) {
		c.catchUp(ctx, KeyOf(body))
	}
	return object, err
}

// Patch sends patch, as encoding/json writes it, as a JSON merge patch. It
// fails with a conflict unless the object is still exactly as it was read.
func (c *Client[T]) Patch(ctx context.Context, read metav1.Object, patch any) (T, error) {
	return c.patch(ctx, read, patch)
}

// PatchStatus is Patch for the status subresource.
func (c *Client[T]) PatchStatus(ctx context.Context, read metav1.Object, patch any) (T, error) {
	return c.patch(ctx, read, patch, "status")
}

// Delete deletes the object that was read, never a later one of its name. It
// is no error if that object is already gone.
func (c *Client[T]) Delete(ctx context.Context, read metav1.Object) error {
	resource, err := c.Resource(ctx)
	if err != nil {
		return err
	}
	if err := c.api.objects.delete(ctx, resource, KeyOf(read), read.GetUID()); !isObjectGone(err) {
		return err
	}
	return nil
}

func (c *Client[T]) patch(ctx context.Context, read metav1.Object, patch any, subresource ...string) (T, error) {
	object, err := c.call(ctx, func(resource Resource) ([]byte, error) {
		raw, err := lockedPatch(patch, read.GetResourceVersion())
		if err != nil {
			return nil, err
		}
		return c.api.objects.patch(ctx, resource, KeyOf(read), raw, subresource...)
	})
	if apierrors.IsConflict(err) {
		c.catchUp(ctx, KeyOf(read))
	}
	return object, err
}

// catchUp refreshes a cache that a refusal has shown to be stale, so that the
// retry does not depend on the watch. If the read fails, the retry asks again.
func (c *Client[T]) catchUp(ctx context.Context, key Key) {
	if c.received != nil {
		_, _ = c.Live(ctx, key)
	}
}

func (c *Client[T]) call(ctx context.Context, request func(Resource) ([]byte, error)) (object T, err error) {
	resource, err := c.Resource(ctx)
	if err != nil {
		return object, err
	}
	raw, err := request(resource)
	if err != nil {
		return object, err
	}
	object, err = decode[T](raw)
	if c.received != nil {
		c.received(resource, object, err)
	}
	return object, err
}

// isObjectGone tells a missing object from the bare 404 of a path that is not
// served, which says nothing about the object.
func isObjectGone(err error) bool {
	var status apierrors.APIStatus
	if !apierrors.IsNotFound(err) || !errors.As(err, &status) || apierrors.IsUnexpectedServerError(err) {
		return false
	}
	details := status.Status().Details
	return details != nil && details.Name != ""
}

func decodeItem[T metav1.Object](raw []byte) *item {
	object, err := decode[T](raw)
	return &item{object: object, err: err}
}

func objectsOf[T metav1.Object](items []*item) ([]T, error) {
	objects := make([]T, len(items))
	var misfits Misfits
	for i, item := range items {
		objects[i] = item.object.(T)
		if item.err != nil {
			misfits = append(misfits, item.err)
		}
	}
	if misfits != nil {
		return objects, misfits
	}
	return objects, nil
}
