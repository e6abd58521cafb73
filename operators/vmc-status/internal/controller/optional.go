package controller

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"fleetops.dev/operators/vmc-status/internal/rules"
	"fleetops.dev/pkg/kube"
	"fleetops.dev/pkg/operator"
)

// cached is a pointer to one of the api package's types.
type cached[T any] interface {
	kube.Pointer[T]
	Trim()
	Unreadable() *kube.DecodeError
}

// optional is the cache of an input that may be forbidden or slow. It is nil if the kind is not served.
type optional[T any, P cached[T]] struct {
	*operator.OptionalCache
	kind  schema.GroupVersionKind
	shard operator.Shard
}

// watchOptional decodes kind into T. It calls changed when the first list ends or fails.
// If namespaces is nil, it watches the shard's.
func watchOptional[T any, P cached[T]](
	mgr *operator.Manager, kind schema.GroupVersionKind, namespaces map[string]cache.Config, indexes map[string]client.IndexerFunc, changed func(),
) (*optional[T, P], error) {
	options := cache.Options{
		Scheme: runtime.NewScheme(), DefaultNamespaces: namespaces, DefaultTransform: kube.Transform(func(object *T) { P(object).Trim() }),
	}
	kube.Register[T, P](options.Scheme, kind)
	objects, err := mgr.NewOptionalCache(P(new(T)), options, indexes, changed)
	if err != nil {
		return nil, err
	}
	return &optional[T, P]{OptionalCache: objects, kind: kind, shard: mgr.Shard}, nil
}

// get returns an object that is shared with the cache, or nil if there is none.
func (o *optional[T, P]) get(ctx context.Context, key client.ObjectKey) (P, error) {
	if err := o.Err(); err != nil {
		return nil, err
	}
	return getShared[T, P](ctx, o, key)
}

// read is get in the terms of the rules.
func (o *optional[T, P]) read(ctx context.Context, key client.ObjectKey) rules.Read[P] {
	if o == nil {
		return rules.Read[P]{Outcome: rules.NotServed}
	}
	if !o.shard.HasNamespace(key.Namespace) {
		return rules.Read[P]{Outcome: rules.Failed, Failure: "its namespace is not watched; add it to --watch-namespace"}
	}
	object, err := o.get(ctx, key)
	switch {
	case err != nil:
		return unread[P](err)
	case object == nil:
		return rules.Read[P]{Outcome: rules.NotFound}
	case object.Unreadable() != nil:
		return unread[P](object.Unreadable())
	}
	return rules.Read[P]{Outcome: rules.Found, Value: object}
}

// afterFirstList leaves out the first list, at whose end everything is enqueued anyway.
var afterFirstList = predicate.Funcs{CreateFunc: func(e event.CreateEvent) bool { return !e.IsInInitialList }}

func (o *optional[T, P]) changes(affected handler.MapFunc, predicates ...predicate.Predicate) source.Source {
	return &source.Informer{Informer: o.Informer, Handler: handler.EnqueueRequestsFromMapFunc(affected), Predicates: append(predicates, afterFirstList)}
}

// getShared returns an object that must not be changed, or nil if there is none.
func getShared[T any, P kube.Pointer[T]](ctx context.Context, objects client.Reader, key client.ObjectKey) (P, error) {
	object := P(new(T))
	if err := objects.Get(ctx, key, object, client.UnsafeDisableDeepCopy); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return object, nil
}

func unread[T any](err error) rules.Read[T] {
	if errors.Is(err, operator.ErrSyncing) {
		return rules.Read[T]{Outcome: rules.Awaited}
	}
	return rules.Read[T]{Outcome: rules.Failed, Failure: describe(err)}
}

// describe gives the same text for every failure of one kind, so that a retry rewrites no VMC.
func describe(err error) string {
	var answer apierrors.APIStatus
	switch {
	case errors.As(err, new(*kube.DecodeError)):
		return err.Error()
	case apierrors.IsForbidden(err):
		return "forbidden; grant the operator's ServiceAccount the right to read this kind"
	case errors.As(err, &answer):
		return fmt.Sprintf("the API server answered with status %d", answer.Status().Code)
	default:
		return "the API server did not answer"
	}
}
