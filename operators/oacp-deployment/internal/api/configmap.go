package api

import (
	"crypto/sha256"
	"strings"
	"unique"

	corev1 "k8s.io/api/core/v1"

	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/capabilities"
	"fleetops.dev/pkg/kube"
)

// The keys of the ConfigMap that a control plane's imageRegistryRef names.
const (
	RegistriesKey = "registries.conf"
	BundleKey     = "ca-bundle.crt"
)

// Mirrors is what that ConfigMap says. The texts are interned, because a fleet has many copies of a few large bundles.
type Mirrors struct {
	Registries, Bundle unique.Handle[string]
}

// MirrorsOf returns nil for a nil ConfigMap.
func MirrorsOf(configMap *corev1.ConfigMap) *Mirrors {
	if configMap == nil {
		return nil
	}
	return &Mirrors{unique.Make(configMap.Data[RegistriesKey]), unique.Make(configMap.Data[BundleKey])}
}

// digestMark is not UTF-8, so it tells a digest from any text in a ConfigMap.
const digestMark = "\xff"

// Digest is the same for JSON texts of equal value.
func Digest(text string) string {
	sum := sha256.Sum256(capabilities.Canonical([]byte(text)))
	return digestMark + string(sum[:])
}

// TrimManifests replaces each manifest with its Digest, since they are only ever compared.
func TrimManifests(configMap *corev1.ConfigMap) {
	kept := corev1.ConfigMap{ObjectMeta: kube.Identity(configMap.ObjectMeta), Data: configMap.Data}
	kept.OwnerReferences = configMap.OwnerReferences
	kept.Labels = annotation.Only(configMap.Labels, annotation.ManagedBy)
	for key, text := range kept.Data {
		if !strings.HasPrefix(text, digestMark) {
			kept.Data[key] = Digest(text)
		}
	}
	*configMap = kept
}
