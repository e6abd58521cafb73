package certs

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	applycorev1 "k8s.io/client-go/applyconfigurations/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"fleetops.dev/pkg/kube"
)

// reconciler has one request, so it never runs twice at once.
type reconciler struct {
	*Managed
	client    client.Client
	apiReader client.Reader

	// The waits are not stored: a new leader starts them over, which is only slower.
	steadyVersion string
	steadySince   time.Time
}

// Reconcile takes one step of a renewal. Each write causes the next reconcile.
func (r *reconciler) Reconcile(ctx context.Context, _ reconcile.Request) (result reconcile.Result, err error) {
	configurations := []client.Object{
		&admissionregistrationv1.MutatingWebhookConfiguration{}, &admissionregistrationv1.ValidatingWebhookConfiguration{},
	}
	for _, configuration := range configurations {
		if err := r.client.Get(ctx, client.ObjectKey{Name: r.Configuration}, configuration); client.IgnoreNotFound(err) != nil {
			return result, err
		}
	}
	published := caBundles(configurations...)
	if published == nil {
		// Helm creates them last and deletes them first.
		log.FromContext(ctx).Info("Waiting for the webhook configurations", "configuration", r.Configuration)
		return result, nil
	}
	secret, err := kube.Get[corev1.Secret](ctx, r.client, r.Secret)
	if err != nil {
		return result, err
	}
	if secret == nil {
		return result, r.createSecret(ctx)
	}

	now := time.Now()
	seen := r.observe(secret, published, now)
	next, err := r.plan(seen, now)
	switch {
	case err != nil:
		return result, fmt.Errorf("issuing a certificate: %w", err)
	case next.action == wait:
		return reconcile.Result{RequeueAfter: next.after}, nil
	case next.action == publish:
		err = r.publish(ctx, configurations, seen.authorities)
	default:
		patch := client.MergeFromWithOptions(secret.DeepCopy(), client.MergeFromWithOptimisticLock{})
		next.store.writeTo(secret)
		err = r.client.Patch(ctx, secret, patch)
	}
	if err == nil {
		log.FromContext(ctx).Info("Certificate step done", "step", next.action, "secret", r.Secret)
	}
	return result, err
}

func (r *reconciler) observe(secret *corev1.Secret, published [][]byte, now time.Time) observed {
	seen := observed{stored: storedIn(secret), published: published}
	switch {
	case !seen.isPublished():
		r.steadyVersion = ""
	case r.steadyVersion != secret.ResourceVersion:
		r.steadyVersion, r.steadySince = secret.ResourceVersion, now
	default:
		seen.steady = now.Sub(r.steadySince)
	}
	return seen
}

// publish first makes sure that the Secret is as cached: the configurations'
// locks cannot tell that a new leader's view of it is behind.
func (r *reconciler) publish(ctx context.Context, configurations []client.Object, authorities []byte) error {
	live, err := kube.Get[corev1.Secret](ctx, r.apiReader, r.Secret)
	if live == nil || !bytes.Equal(storedIn(live).authorities, authorities) {
		return err
	}
	var failures []error
	for _, configuration := range configurations {
		if allEqual(caBundles(configuration), authorities) {
			continue
		}
		// A strategic patch merges the entries by name, and so keeps fields that are newer than our types.
		patch := client.StrategicMergeFrom(configuration.DeepCopyObject().(client.Object), client.MergeFromWithOptimisticLock{})
		for _, config := range clientConfigs(configuration) {
			config.CABundle = authorities
		}
		failures = append(failures, r.client.Patch(ctx, configuration, patch))
	}
	return errors.Join(failures...)
}

// createSecret brings back an empty Secret. It applies, because RBAC can limit
// that way of creating to one name, and no other.
func (r *reconciler) createSecret(ctx context.Context) error {
	if err := r.client.Apply(ctx, applycorev1.Secret(r.Secret.Name, r.Secret.Namespace)); err != nil {
		return fmt.Errorf("creating Secret %s: %w", r.Secret, err)
	}
	return nil
}
