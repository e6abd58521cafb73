package controller

import (
	"context"
	"unique"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/operators/hcp-healthcheck/internal/probe"
	"fleetops.dev/pkg/kube"
	"fleetops.dev/pkg/operator"
)

// trustBundle is PEM text. A fleet's control planes often have the same large one, which is so kept once.
type trustBundle = unique.Handle[string]

// allConfigMaps is the watch on every ConfigMap's metadata, which starts only when it is needed.
type allConfigMaps struct {
	metadata *operator.OptionalCache
	bundles  *kube.Named[trustBundle]
}

// trustOf returns the authorities that plane's next probe trusts besides the shared ones.
func (r *Reconciler) trustOf(ctx context.Context, plane *api.HostedControlPlane, s *state) (trust probe.Trust, err error) {
	rootCA, err := kube.Get[corev1.ConfigMap](ctx, r.rootCAs, client.ObjectKey{Namespace: plane.Namespace, Name: api.RootCAName})
	if err != nil {
		return trust, err
	}
	trust.RootCA = api.RootCA(rootCA)

	key, named := plane.TrustBundleKey()
	if key != s.bundleKey {
		r.forgetBundle(s)
	}
	if !named {
		return trust, nil
	}
	configMaps, err := r.watchAllConfigMaps()
	if err != nil {
		return trust, err
	}
	s.bundleKey = key
	read := configMaps.bundles.Get
	if configMaps.metadata.Err() != nil {
		read = r.readBundle
	}
	bundle, err := read(ctx, key)
	if bundle != nil {
		trust.AdditionalBundle = bundle.Value()
	}
	return trust, err
}

func (r *Reconciler) readBundle(ctx context.Context, key client.ObjectKey) (*trustBundle, error) {
	configMap, err := kube.Get[corev1.ConfigMap](ctx, r.apiReader, key)
	if configMap == nil {
		return nil, err
	}
	return new(unique.Make(api.TrustBundle(configMap))), nil
}

func (r *Reconciler) forgetBundle(s *state) {
	if s.bundleKey.Name != "" {
		configMaps, _ := r.watchAllConfigMaps() // It has succeeded before.
		configMaps.bundles.Forget(s.bundleKey)
		s.bundleKey = client.ObjectKey{}
	}
}
