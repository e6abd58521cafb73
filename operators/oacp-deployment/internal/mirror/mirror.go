// Package mirror turns a registries.conf into the manifests that make a new
// OpenShift cluster pull from the same mirrors.
package mirror

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/pelletier/go-toml/v2"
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

type registriesConf struct {
	Registries []struct {
		Location string `toml:"location"`
		Mirrors  []struct {
			Location       string `toml:"location"`
			PullFromMirror string `toml:"pull-from-mirror"`
			Insecure       bool   `toml:"insecure"`
		} `toml:"mirror"`
	} `toml:"registry"`
}

// mirrors is a registries.conf, sorted by where each part goes.
type mirrors struct {
	byDigest []configv1.ImageDigestMirrors
	byTag    []configv1.ImageTagMirrors
	insecure []string
	hosts    sets.Set[string]
}

// Manifests returns JSON manifests by file name. bundle may be empty.
func Manifests(registries, bundle string) (map[string]string, error) {
	found, err := parse(registries)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", api.RegistriesKey, err)
	}

	manifests := map[string]manifest{}
	if len(found.byDigest) > 0 {
		manifests[digestMirrorsKey] = openshift("ImageDigestMirrorSet", mirrorSetName, configv1.ImageDigestMirrorSetSpec{ImageDigestMirrors: found.byDigest})
	}
	if len(found.byTag) > 0 {
		manifests[tagMirrorsKey] = openshift("ImageTagMirrorSet", mirrorSetName, configv1.ImageTagMirrorSetSpec{ImageTagMirrors: found.byTag})
	}
	var image imageSpec
	image.RegistrySources.InsecureRegistries = found.insecure
	if strings.TrimSpace(bundle) != "" {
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
	if image.AdditionalTrustedCA.Name != "" || len(found.insecure) > 0 {
		manifests[imageConfigKey] = openshift("Image", "cluster", image)
	}
	return encode(manifests)
}

func parse(text string) (mirrors, error) {
	var conf registriesConf
	if err := toml.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &conf); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := syntax.Position()
			return mirrors{}, fmt.Errorf("line %d: %w", line, err)
		}
		return mirrors{}, err
	}

	found, insecure := mirrors{hosts: sets.New[string]()}, sets.New[string]()
	for r, registry := range conf.Registries {
		if len(registry.Mirrors) > 0 && registry.Location == "" {
			return mirrors{}, fmt.Errorf("[[registry]] number %d has mirrors but no location", r+1)
		}
		var byDigest, byTag []configv1.ImageMirror
		for m, mirror := range registry.Mirrors {
			switch {
			case mirror.Location == "":
				return mirrors{}, fmt.Errorf("[[registry.mirror]] number %d of %q has no location", m+1, registry.Location)
			case mirror.PullFromMirror == "tag-only":
				byTag = append(byTag, configv1.ImageMirror(mirror.Location))
			default:
				byDigest = append(byDigest, configv1.ImageMirror(mirror.Location))
			}
			if mirror.Insecure && !insecure.Has(mirror.Location) {
				insecure.Insert(mirror.Location)
				found.insecure = append(found.insecure, mirror.Location)
			}
			host, _, _ := strings.Cut(mirror.Location, "/")
			found.hosts.Insert(host)
		}
		if len(byDigest) > 0 {
			found.byDigest = append(found.byDigest, configv1.ImageDigestMirrors{Source: registry.Location, Mirrors: byDigest})
		}
		if len(byTag) > 0 {
			found.byTag = append(found.byTag, configv1.ImageTagMirrors{Source: registry.Location, Mirrors: byTag})
		}
	}
	if len(found.hosts) == 0 {
		return mirrors{}, errors.New("it is missing or names no mirror: add a [[registry]] with a [[registry.mirror]]")
	}
	return found, nil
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
