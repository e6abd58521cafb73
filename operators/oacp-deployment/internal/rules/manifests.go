package rules

import (
	"errors"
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
	if name == "" || p.frozen() && existing != nil {
		return
	}
	if existing != nil && name != LegacyManifests && !p.owns(existing) {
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
				Labels: managedBy(), OwnerReferences: plainOwner(api.ClusterDeployments, "", p.ClusterDeployment),
			},
			Data: files,
		})
	default:
		p.updateManifests(existing, files)
	}
}

func (p *planner) mirrorManifests() (map[string]string, error) {
	if p.Mirrors == nil {
		return nil, errors.New("it does not exist: create it, or remove the reference")
	}
	return mirror.Manifests(p.Mirrors.Registries.Value(), p.Mirrors.Bundle.Value())
}

func (p *planner) updateManifests(existing *corev1.ConfigMap, files map[string]string) {
	// Only digests are held, so a key that must change or go is given an empty past.
	before := editable[struct{}]{Data: map[string]string{}}
	after := editable[struct{}]{Data: map[string]string{}}
	for key := range existing.Data {
		if _, wanted := files[key]; !wanted && (p.owns(existing) || slices.Contains(mirror.Keys, key)) {
			before.Data[key] = ""
		}
	}
	for key, text := range files {
		if existing.Data[key] != api.Digest(text) {
			after.Data[key] = text
		}
	}
	if p.owns(existing) {
		before.Metadata.Labels, after.Metadata.Labels = existing.Labels, managedBy()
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
