package controller

import (
	"context"
	"encoding/json"
	"fmt"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/pkg/operator"
)

// CRDReconciler installs our VMC CRD where there is none, and upgrades an earlier
// revision of it. A chart cannot: Argo CD renders it without seeing whose CRD is there.
type CRDReconciler struct {
	*caches
	wanted *apiextensionsv1.CustomResourceDefinition
}

// SetupWithManager adds the controller.
func (r *CRDReconciler) SetupWithManager(mgr *operator.Manager) error {
	// A CRD that is absent causes no event.
	atStart := source.Func(func(_ context.Context, queue requestQueue) error {
		queue.Add(reconcile.Request{NamespacedName: client.ObjectKey{Name: api.CRDName}})
		return nil
	})
	return mgr.NewController("crd").For(&apiextensionsv1.CustomResourceDefinition{}).WatchesRawSource(atStart).Complete(operator.Requeuing(r))
}

// Reconcile implements reconcile.Reconciler.
func (r *CRDReconciler) Reconcile(ctx context.Context, _ reconcile.Request) (result reconcile.Result, err error) {
	stored, err := r.crd(ctx)
	revision := api.CRDRevision(stored)
	switch {
	case err != nil:
		return result, err
	case stored == nil:
		err = r.install(ctx)
	case revision > 0 && revision < api.CRDRevision(r.wanted):
		err = r.upgrade(ctx, stored)
	}
	if err != nil {
		return result, fmt.Errorf("installing or upgrading CRD %s, which --install-crd=false turns off: %w", api.CRDName, err)
	}
	return result, nil
}

// install applies, because RBAC can limit that to one name, which it cannot do for a create.
// The apply is not forced, so it fails if Verrazzano's CRD has arrived meanwhile.
func (r *CRDReconciler) install(ctx context.Context) error {
	definition, err := json.Marshal(r.wanted)
	if err != nil {
		return err
	}
	return r.client.Patch(ctx, r.wanted.DeepCopy(), client.RawPatch(types.ApplyPatchType, definition))
}

func (r *CRDReconciler) upgrade(ctx context.Context, stored *apiextensionsv1.CustomResourceDefinition) error {
	upgraded := stored.DeepCopy()
	upgraded.Spec.Versions = r.wanted.DeepCopy().Spec.Versions
	for key, value := range r.wanted.Annotations {
		if !metav1.HasAnnotation(upgraded.ObjectMeta, key) {
			metav1.SetMetaDataAnnotation(&upgraded.ObjectMeta, key, value)
		}
	}
	return r.client.Patch(ctx, upgraded, lockedMergeFrom(stored))
}
