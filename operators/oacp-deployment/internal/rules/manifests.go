package rules

import (
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/operators/oacp-deployment/internal/mirror"
	"fleetops.dev/pkg/annotation"
)

const (
	// ManifestsSuffix follows the ClusterDeployment's name in that of its mirror manifests.
	ManifestsSuffix = "-registry-manifests"
	// LegacyManifests is the one name that the upstream provider uses for a whole namespace.
	LegacyManifests = "additional-registry-config"
)

// manifestsName is the ConfigMap that holds the mirror manifests, or "" if there is to be none.
func (in *Inputs) manifestsName() string {
	own := in.ClusterDeployment.Name + ManifestsSuffix
	switch {
	case in.ControlPlane.Spec.Config.ImageRegistryRef == nil:
		return ""
	case in.AgentClusterInstall.Lists(LegacyManifests) && !in.AgentClusterInstall.Lists(own) && !in.LegacyShared:
		return LegacyManifests
	case in.frozen() && !in.AgentClusterInstall.Lists(own):
		return ""
	default:
		return own
	}
}

func (in *Inputs) manifestRefs() (refs []api.Ref) {
	wanted := slices.Concat(in.ControlPlane.Spec.Config.ManifestsConfigMapRefs, []api.Ref{{Name: in.manifestsName()}})
	seen := map[api.Ref]bool{{}: true}
	for _, ref := range wanted {
		if !seen[ref] {
			seen[ref] = true
			refs = append(refs, ref)
		}
	}
	return refs
}

func (p *planner) planManifests() {
	name, existing := p.manifestsName(), p.Manifests
	if name == "" {
		return
	}
	if p.frozen() && existing != nil {
		p.patchManifests(existing, nil, nil)
		return
	}
	if existing != nil && name != LegacyManifests && !p.isOurs(existing) {
		p.report(Conflict, "ConfigMap %q is needed for the mirror manifests, but this ClusterDeployment does not own it: rename or delete it", name)
	}
	files, err := p.mirrorManifests()
	switch {
	case err != nil && p.frozen():
	case err != nil:
		p.invalid("spec.config.imageRegistryRef", "ConfigMap %q: %v", p.ControlPlane.RegistryName(), err)
	case existing == nil:
		p.create(api.ConfigMaps, &corev1.ConfigMap{
			TypeMeta: api.ConfigMaps.TypeMeta(),
			ObjectMeta: metav1.ObjectMeta{
				Namespace: p.ClusterDeployment.Namespace, Name: name,
				Labels: managedBy(), OwnerReferences: withOwner(nil, api.ClusterDeployments, "", p.ClusterDeployment),
			},
			Data: files,
		})
	default:
		p.updateManifests(existing, files)
	}
}

// isOurs also recognises our ConfigMap after a restore that has dropped its owner.
func (in *Inputs) isOurs(configMap *corev1.ConfigMap) bool {
	return in.owns(configMap) || configMap.Name != LegacyManifests &&
		annotation.ManagedBy.Get(configMap) == api.Operator && api.OwnerOf(configMap, api.ClusterDeployments).Name == ""
}

func (p *planner) mirrorManifests() (map[string]string, error) {
	if p.Mirrors == nil {
		return nil, errors.New("it does not exist: create it, or remove the reference")
	}
	config, err := mirror.Parse(p.Mirrors.Registries.Value())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", api.RegistriesKey, err)
	}
	p.Ignored = config.Ignored
	awaitsDigest := p.Resolve != "" && digestOf(p.image) == ""
	if p.image != "" && !awaitsDigest && !p.frozen() && !config.Covers(p.image) {
		p.report(InstallRisk, "no mirror in ConfigMap %q serves the release image %q: add one for it, or point annotation %s at the mirror; "+
			"a digest-only mirror serves no tag", p.ControlPlane.RegistryName(), p.image, annotation.ReleaseRepository)
	}
	return config.Manifests(p.Mirrors.Bundle.Value())
}

func (p *planner) updateManifests(existing *corev1.ConfigMap, files map[string]string) {
	stale, changed := map[string]string{}, map[string]string{}
	for key := range existing.Data {
		if _, wanted := files[key]; !wanted && (p.isOurs(existing) || slices.Contains(mirror.Keys, key)) {
			stale[key] = ""
		}
	}
	for key, text := range files {
		if existing.Data[key] != api.Digest(text) {
			changed[key] = text
		}
	}
	p.patchManifests(existing, stale, changed)
}

// patchManifests removes the keys of stale and sets those of changed. It cannot compare whole data, because only digests are held.
func (p *planner) patchManifests(existing *corev1.ConfigMap, stale, changed map[string]string) {
	before, after := editable[struct{}]{Data: stale}, editable[struct{}]{Data: changed}
	if p.isOurs(existing) {
		before.Metadata = editableMeta{Labels: existing.Labels, Owners: existing.OwnerReferences}
		after.Metadata = editableMeta{Labels: managedBy(), Owners: withOwner(existing.OwnerReferences, api.ClusterDeployments, "", p.ClusterDeployment)}
	}
	patch(p, api.ConfigMaps, existing, before, after)
}

func (p *planner) planLeftovers() {
	for _, leftover := range p.Leftovers {
		if !api.Deleting(leftover) && (leftover.Name != LegacyManifests || !p.LegacyShared) {
			p.Writes = append(p.Writes, Write{Verb: Delete, Kind: api.ConfigMaps, Object: leftover})
		}
	}
}

func managedBy() map[string]string {
	return map[string]string{string(annotation.ManagedBy): api.Operator}
}
