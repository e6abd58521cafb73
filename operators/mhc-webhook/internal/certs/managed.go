package certs

import (
	"context"
	"crypto/tls"
	"fmt"
	"sync/atomic"
	"time"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/fields"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"fleetops.dev/pkg/operator"
)

// Managed is a certificate that the leader issues and renews, and every replica follows. It outlives each Manager.
type Managed struct {
	Schedule
	Secret client.ObjectKey
	// Configuration is the name of both webhook configurations.
	Configuration string

	serving atomic.Pointer[tls.Certificate]
}

// Certificate is a Source.
func (m *Managed) Certificate() (*tls.Certificate, error) {
	if certificate := m.serving.Load(); certificate != nil {
		return certificate, nil
	}
	return nil, fmt.Errorf("waiting for the leader to put a certificate in Secret %s", m.Secret)
}

// SetupWithManager watches the Secret on every replica, and adds the leader's controller.
func (m *Managed) SetupWithManager(ctx context.Context, mgr *operator.Manager) error {
	named := func(name string) fields.Selector { return fields.OneTermEqualSelector("metadata.name", name) }
	kinds := map[client.Object]cache.ByObject{
		&corev1.Secret{}: {Field: named(m.Secret.Name), Namespaces: operator.InNamespaces(m.Secret.Namespace)},
		&admissionregistrationv1.MutatingWebhookConfiguration{}:   {Field: named(m.Configuration)},
		&admissionregistrationv1.ValidatingWebhookConfiguration{}: {Field: named(m.Configuration)},
	}
	if err := mgr.UseCache(kinds); err != nil {
		return err
	}
	secrets, err := mgr.GetCache().GetInformer(ctx, &corev1.Secret{})
	if err != nil {
		return err
	}
	_, err = secrets.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc:    func(secret any) { m.load(secret.(*corev1.Secret)) },
		UpdateFunc: func(_, secret any) { m.load(secret.(*corev1.Secret)) },
	})
	if err != nil {
		return err
	}

	requests := []reconcile.Request{{NamespacedName: m.Secret}}
	builder := mgr.NewController("certificate").WatchesRawSource(mgr.NewEnqueuer(func(context.Context) []reconcile.Request { return requests }))
	for object := range kinds {
		builder = builder.Watches(object, handler.EnqueueRequestsFromMapFunc(func(context.Context, client.Object) []reconcile.Request {
			return requests
		}))
	}
	return builder.Complete(operator.Requeuing(&reconciler{Managed: m, client: mgr.GetClient(), apiReader: mgr.GetAPIReader()}))
}

// load keeps the last good certificate while the Secret has none.
func (m *Managed) load(secret *corev1.Secret) {
	content, now := storedIn(secret), time.Now()
	if current := content.current.verify(m.Host, parseBundle(now, content.authorities), now); current != nil {
		m.serving.Store(current.Certificate)
	}
}
