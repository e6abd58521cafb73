package certs

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	applycorev1 "k8s.io/client-go/applyconfigurations/core/v1"

	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/served"
)

// Managed names the objects that a self-issued certificate lives in.
type Managed struct {
	Schedule
	Secret served.Key
	// Configuration is the name of both webhook configurations.
	Configuration string
}

type issuer struct {
	Managed
	runtime        *operator.Runtime
	secrets        *served.Cache[*secret]
	configurations []*served.Cache[*configuration]
	loading        sync.Mutex
	serving        atomic.Pointer[tls.Certificate]

	// The waits are not stored: a new leader starts them over, which is only slower.
	steadyVersion string
	steadySince   time.Time
}

// Manage has the leader issue and renew the certificate, and every replica follow it.
func Manage(runtime *operator.Runtime, managed Managed) (Source, error) {
	i := &issuer{Managed: managed, runtime: runtime}
	loop := runtime.NewLoop("certificate")

	i.secrets = served.NewCache(runtime.API, served.Kind{Kind: "Secret", Versions: []string{"v1"}}, served.CacheOptions[*secret]{
		Selection: served.Selection{Namespaces: []string{i.Secret.Namespace}, Name: i.Secret.Name},
	})
	i.secrets.Subscribe(func(served.Change[*secret]) { i.load() })
	i.secrets.OnReset(i.load)
	i.load()
	operator.Follow(loop, i.secrets, func(*secret) []served.Key { return []served.Key{i.Secret} })

	for _, kind := range []string{"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"} {
		cache := served.NewCache(runtime.API, served.Kind{Group: "admissionregistration.k8s.io", Kind: kind, Versions: []string{"v1"}},
			served.CacheOptions[*configuration]{Selection: served.Selection{Name: i.Configuration}})
		operator.Follow(loop, cache, func(*configuration) []served.Key { return []served.Key{i.Secret} })
		i.configurations = append(i.configurations, cache)
	}
	loop.Wake(i.Secret)
	return i.certificate, loop.Run(i.reconcile)
}

// load keeps the last good certificate while the Secret has none.
func (i *issuer) load() {
	i.loading.Lock()
	defer i.loading.Unlock()
	if secret, err := i.secrets.Get(i.Secret); err == nil && secret != nil {
		content, now := secret.Data.stored(), time.Now()
		if current := content.current.verify(i.Host, parseBundle(now, content.authorities), now); current != nil {
			i.serving.Store(current.Certificate)
		}
	}
}

func (i *issuer) certificate() (*tls.Certificate, error) {
	if certificate := i.serving.Load(); certificate != nil {
		return certificate, nil
	}
	return nil, fmt.Errorf("waiting for the leader to put a certificate in Secret %s", i.Secret)
}

func (i *issuer) reconcile(ctx context.Context, _ served.Key) (time.Duration, error) {
	var seen observed
	for _, cache := range i.configurations {
		configuration, err := cache.Get(served.Key{Name: i.Configuration})
		if err != nil {
			return 0, err
		}
		if configuration != nil {
			seen.published = append(seen.published, configuration.bundles()...)
		}
	}
	if seen.published == nil {
		// Helm makes them last and removes them first. Their watches wake us.
		i.runtime.Log.Info("Waiting for the webhook configurations", "name", i.Configuration)
		return 0, nil
	}
	secret, err := i.secrets.Get(i.Secret)
	if err != nil {
		return 0, err
	}
	if secret == nil {
		return 0, i.createSecret(ctx)
	}

	now := time.Now()
	seen.stored = secret.Data.stored()
	if !seen.isPublished() {
		i.steadyVersion = ""
	} else if i.steadyVersion != secret.ResourceVersion {
		i.steadyVersion, i.steadySince = secret.ResourceVersion, now
	} else {
		seen.steady = now.Sub(i.steadySince)
	}
	next, err := i.plan(seen, now)
	switch {
	case err != nil:
		return 0, fmt.Errorf("issuing a certificate: %w", err)
	case next.action == wait:
		return next.after, nil
	case next.action == publish:
		err = i.publish(ctx, seen.authorities)
	default:
		_, err = i.secrets.Patch(ctx, secret, next.store.patch())
	}
	if err == nil {
		i.runtime.Log.Info("Certificate step done", "step", next.action, "secret", i.Secret)
	}
	return 0, err
}

// publish first makes sure that the Secret is as cached: the configurations'
// locks cannot tell that a new leader's view of it is behind.
func (i *issuer) publish(ctx context.Context, authorities []byte) error {
	if live, err := i.secrets.Live(ctx, i.Secret); err != nil || live == nil || !bytes.Equal(live.Data.Authorities, authorities) {
		return err
	}
	var failures error
	for _, cache := range i.configurations {
		configuration, err := cache.Get(served.Key{Name: i.Configuration})
		if configuration != nil && err == nil && !allEqual(configuration.bundles(), authorities) {
			var patch json.RawMessage
			if patch, err = configuration.patch(authorities); err == nil {
				_, err = cache.Patch(ctx, configuration, patch)
			}
		}
		failures = errors.Join(failures, err)
	}
	return failures
}

// createSecret brings back an empty Secret. It applies, because RBAC can limit
// that way of creating to one name, and no other.
func (i *issuer) createSecret(ctx context.Context) error {
	_, err := i.runtime.Clientset.CoreV1().Secrets(i.Secret.Namespace).
		Apply(ctx, applycorev1.Secret(i.Secret.Name, i.Secret.Namespace), metav1.ApplyOptions{FieldManager: "mhc-webhook"})
	if err != nil {
		return fmt.Errorf("creating Secret %s: %w", i.Secret, err)
	}
	return nil
}
