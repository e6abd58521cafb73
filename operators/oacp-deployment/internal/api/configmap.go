package api

import (
	"crypto/sha256"
	"unique"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/capabilities"
)

// The keys of the ConfigMap that a control plane's imageRegistryRef names.
const (
	RegistriesKey = "registries.conf"
	BundleKey     = "ca-bundle.crt"
)

// ConfigMap is a description of mirrors, or the manifests made from one.
// Trim replaces Data with the fields after it.
type ConfigMap struct {
	metav1.TypeMeta
	metav1.ObjectMeta `json:"metadata"`
	Data              map[string]string `json:"data"`

	// Registries and Bundle are interned: a fleet has many copies of few bundles, and they are large.
	Registries unique.Handle[string] `json:"-"`
	Bundle     unique.Handle[string] `json:"-"`
	// Digests stand for the other keys, which are only ever compared.
	Digests map[string]Digest `json:"-"`
}

// Digest is the same for JSON texts of equal value.
type Digest [sha256.Size]byte

// DigestOf returns the text's Digest.
func DigestOf(text string) Digest { return sha256.Sum256(capabilities.Canonical([]byte(text))) }

// Trim drops what is never read.
func (c *ConfigMap) Trim() {
	c.TypeMeta = metav1.TypeMeta{}
	trim(&c.ObjectMeta, metav1.ObjectMeta{OwnerReferences: ownersOf(c, Deployments), Labels: annotation.Only(c.Labels, annotation.ManagedBy)})
	c.Registries, c.Bundle = unique.Make(c.Data[RegistriesKey]), unique.Make(c.Data[BundleKey])
	c.Digests = map[string]Digest{}
	for key, text := range c.Data {
		if key != RegistriesKey && key != BundleKey {
			c.Digests[key] = DigestOf(text)
		}
	}
	c.Data = nil
}
