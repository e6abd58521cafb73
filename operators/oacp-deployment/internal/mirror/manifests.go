// Package mirror turns a registries.conf into the manifests that make a new
// OpenShift cluster pull from the same mirrors.
package mirror

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"

	"fleetops.dev/operators/oacp-deployment/internal/api"
)

const (
	digestMirrorsKey = "image-digest-mirror-set.json"
	tagMirrorsKey    = "image-tag-mirror-set.json"
	certificateKey   = "additional-registry-certificate.json"
	imageConfigKey   = "image-config.json"

	mirrorSetName   = "additional-registry"
	certificateName = "additional-registry-certificate"
)

// Keys are all that Manifests may return.
var Keys = []string{digestMirrorsKey, tagMirrorsKey, certificateKey, imageConfigKey}

var errTooLarge = fmt.Errorf("the manifests, with a copy of %s for each mirror host, exceed the 1 MiB that a ConfigMap holds: keep only the mirrors' own CAs", api.BundleKey)

// Manifests returns JSON manifests by file name. bundle may be empty.
func (c Config) Manifests(bundle string) (map[string]string, error) {
	found := c.sorted()
	manifests := map[string]manifest{}
	if len(found.byDigest) > 0 {
		manifests[digestMirrorsKey] = openshift("ImageDigestMirrorSet", mirrorSetName, configv1.ImageDigestMirrorSetSpec{ImageDigestMirrors: found.byDigest})
	}
	if len(found.byTag) > 0 {
		manifests[tagMirrorsKey] = openshift("ImageTagMirrorSet", mirrorSetName, configv1.ImageTagMirrorSetSpec{ImageTagMirrors: found.byTag})
	}
	var image imageSpec
	image.RegistrySources = configv1.RegistrySources{InsecureRegistries: found.insecure, BlockedRegistries: found.blocked}
	if strings.TrimSpace(bundle) != "" {
		if !hasCertificate(bundle) {
			return nil, fmt.Errorf("%s holds no PEM certificate: put the mirror's CA there, or remove the key", api.BundleKey)
		}
		trusted := trustedCAs(found.hosts, bundle)
		if len(trusted)*len(bundle) > corev1.MaxSecretSize {
			return nil, errTooLarge
		}
		image.AdditionalTrustedCA.Name = certificateName
		manifests[certificateKey] = manifest{
			TypeMeta: api.ConfigMaps.TypeMeta(),
			Metadata: metav1.ObjectMeta{Namespace: "openshift-config", Name: certificateName},
			Data:     trusted,
		}
	}
	if image.AdditionalTrustedCA.Name != "" || len(found.insecure) > 0 || len(found.blocked) > 0 {
		manifests[imageConfigKey] = openshift("Image", "cluster", image)
	}
	return encode(manifests)
}

// settings are a Config, sorted by the manifest that each part goes to.
type settings struct {
	byDigest          []configv1.ImageDigestMirrors
	byTag             []configv1.ImageTagMirrors
	insecure, blocked []string
	hosts             sets.Set[string]
}

func (c Config) sorted() settings {
	found, insecure := settings{hosts: sets.New[string]()}, sets.New[string]()
	markInsecure := func(location string, isInsecure bool) {
		if isInsecure && !insecure.Has(location) {
			insecure.Insert(location)
			found.insecure = append(found.insecure, location)
		}
	}
	for _, registry := range c.Registries {
		var policy configv1.MirrorSourcePolicy
		if registry.NeverContact {
			policy = configv1.NeverContactSource
		}
		if mirrors := locations(registry.mirrorsFor(true)); len(mirrors) > 0 {
			found.byDigest = append(found.byDigest, configv1.ImageDigestMirrors{Source: registry.Prefix, Mirrors: mirrors, MirrorSourcePolicy: policy})
		}
		if mirrors := locations(registry.mirrorsFor(false)); len(mirrors) > 0 {
			found.byTag = append(found.byTag, configv1.ImageTagMirrors{Source: registry.Prefix, Mirrors: mirrors, MirrorSourcePolicy: policy})
		}
		if registry.NeverContact && len(registry.Mirrors) == 0 {
			found.blocked = append(found.blocked, registry.Prefix)
		}
		markInsecure(registry.Prefix, registry.Insecure)
		for _, mirror := range registry.Mirrors {
			markInsecure(mirror.Location, mirror.Insecure)
			found.hosts.Insert(mirror.host())
		}
	}
	return found
}

func locations(mirrors []Mirror) (found []configv1.ImageMirror) {
	for _, mirror := range mirrors {
		found = append(found, configv1.ImageMirror(mirror.Location))
	}
	return found
}

// hasCertificate stops at the first, because a bundle may hold hundreds.
func hasCertificate(bundle string) bool {
	for block, rest := pem.Decode([]byte(bundle)); block != nil; block, rest = pem.Decode(rest) {
		if _, err := x509.ParseCertificate(block.Bytes); err == nil {
			return true
		}
	}
	return false
}

// trustedCAs files the bundle under each host, which is where OpenShift looks for it.
func trustedCAs(hosts sets.Set[string], bundle string) map[string]string {
	trusted := map[string]string{api.BundleKey: bundle}
	for host := range hosts {
		if key := strings.ReplaceAll(host, ":", ".."); len(validation.IsConfigMapKey(key)) == 0 {
			trusted[key] = bundle
		}
	}
	return trusted
}

// manifest has none of the empty status and unset fields that the full types print.
type manifest struct {
	metav1.TypeMeta
	Metadata metav1.ObjectMeta `json:"metadata"`
	Spec     any               `json:"spec,omitempty"`
	Data     map[string]string `json:"data,omitempty"`
}

type imageSpec struct {
	AdditionalTrustedCA configv1.ConfigMapNameReference `json:"additionalTrustedCA,omitzero"`
	RegistrySources     configv1.RegistrySources        `json:"registrySources,omitzero"`
}

func openshift(kind, name string, spec any) manifest {
	return manifest{TypeMeta: metav1.TypeMeta{APIVersion: configv1.GroupVersion.String(), Kind: kind}, Metadata: metav1.ObjectMeta{Name: name}, Spec: spec}
}

func encode(manifests map[string]manifest) (map[string]string, error) {
	files, size := make(map[string]string, len(manifests)), 0
	for name, manifest := range manifests {
		text, err := json.Marshal(manifest)
		if err != nil {
			return nil, err
		}
		files[name] = string(text)
		size += len(text)
	}
	if size > corev1.MaxSecretSize {
		return nil, errTooLarge
	}
	return files, nil
}
