package submit

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/fields"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/pkg/kube"
	"fleetops.dev/pkg/operator"
)

var namespaceKind = corev1.SchemeGroupVersion.WithKind("Namespace")

// watchNamespaces notices the deletion of a namespace in which we have a Role. The Role
// goes a few seconds later, and a finalizer that is left then would hang the namespace.
func (r *Runner) watchNamespaces() error {
	for _, name := range r.namespaces() {
		options := cache.Options{
			DefaultNamespaces: operator.InNamespaces(), DefaultFieldSelector: fields.OneTermEqualSelector("metadata.name", name), DefaultTransform: kube.KeepIdentity,
		}
		watched, err := r.mgr.NewOptionalCache(kube.Metadata(namespaceKind), options, nil, r.cacheChanged)
		if err != nil {
			return fmt.Errorf("watching namespace %s: %w", name, err)
		}
		r.namespaceCaches[name] = watched
		_, err = watched.Informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{UpdateFunc: func(_, namespace any) {
			if namespace.(client.Object).GetDeletionTimestamp() != nil {
				r.cacheChanged()
			}
		}})
		if err != nil {
			return err
		}
	}
	return nil
}

// stopForbiddenNamespaceWatches spares a release whose rights are cluster-wide, and which needs no such watch, an endless error.
func (r *Runner) stopForbiddenNamespaceWatches() {
	for _, watched := range r.namespaceCaches {
		if apierrors.IsForbidden(watched.Err()) {
			watched.Stop()
		}
	}
}

// namespaceState is false twice for a namespace that is not watched.
func (r *Runner) namespaceState(ctx context.Context, name string) (terminating, gone bool) {
	watched, namespace := r.namespaceCaches[name], kube.Metadata(namespaceKind)
	if watched == nil || watched.Err() != nil {
		return false, false
	}
	err := watched.Get(ctx, client.ObjectKey{Name: name}, namespace)
	return namespace.DeletionTimestamp != nil, apierrors.IsNotFound(err)
}

// releaseWhereTerminating drops our finalizer while we still may, even from an attempt that is running.
func (s *session) releaseWhereTerminating(ctx context.Context, resources []engine.Resource) (ownerTerminating bool, err error) {
	ownerTerminating, _ = s.namespaceState(ctx, s.name.Namespace)
	for i, resource := range resources {
		terminating, _ := s.namespaceState(ctx, resource.Namespace)
		if !resource.Held() || !terminating && !ownerTerminating {
			continue
		}
		if err := s.Release(ctx, resource); err != nil {
			return false, err
		}
		resources[i].Finalizers = nil
	}
	return ownerTerminating, nil
}
