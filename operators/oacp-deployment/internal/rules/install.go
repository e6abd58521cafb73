package rules

import (
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/capabilities"
)

func (p *planner) planInstall(imageSet string) {
	existing := p.AgentClusterInstall
	if existing == nil {
		existing = &api.AgentClusterInstall{Spec: api.InstallSpec{ClusterDeploymentRef: api.Ref{Name: p.ClusterDeployment.Name}, ImageSetRef: api.Ref{Name: imageSet}}}
	}
	before := editable[api.InstallSpec]{Metadata: editableMeta{existing.Labels, existing.Annotations}, Spec: existing.Spec}
	after := editable[api.InstallSpec]{Metadata: editableMeta{entries{}, entries{}}, Spec: existing.Spec}
	maps.Copy(after.Metadata.Labels, existing.Labels)
	maps.Copy(after.Metadata.Annotations, existing.Annotations)

	p.setLabels(existing, after.Metadata)
	if !p.frozen() {
		p.setSpec(&after.Spec)
		p.setOverrides(existing, after.Metadata.Annotations, after.Spec.PlatformType)
	}
	if p.AgentClusterInstall != nil {
		patch(p, api.AgentClusterInstalls, existing, before, after)
		return
	}
	p.create(api.AgentClusterInstalls, &api.AgentClusterInstall{
		TypeMeta: api.AgentClusterInstalls.TypeMeta(),
		ObjectMeta: metav1.ObjectMeta{
			Namespace: p.ClusterDeployment.Namespace, Name: p.ClusterDeployment.InstallName(),
			Labels: after.Metadata.Labels, Annotations: after.Metadata.Annotations,
			OwnerReferences: plainOwner(api.ControlPlanes, p.ControlPlane.ServedAs, p.ControlPlane),
		},
		Spec: after.Spec,
	})
}

func (p *planner) setLabels(existing *api.AgentClusterInstall, meta editableMeta) {
	for _, key := range api.Names(existing, annotation.ManagedLabels) {
		delete(meta.Labels, key)
	}
	template := p.ControlPlane.Spec.MachineTemplate.Metadata.Labels
	keys := slices.Sorted(maps.Keys(template))
	for _, key := range keys {
		if faults := slices.Concat(validation.IsQualifiedName(key), validation.IsValidLabelValue(template[key])); len(faults) > 0 {
			p.invalid("spec.machineTemplate.metadata.labels", "%q: %q is not a label: %s", key, template[key], faults[0])
		}
		meta.Labels[key] = template[key]
	}
	api.SetNames(meta.Annotations, annotation.ManagedLabels, keys)

	if len(p.Cluster.Name) > validation.LabelValueMaxLength {
		p.report(InvalidSpec, "Cluster %q: metadata.name must fit in a label: use at most %d characters", p.Cluster.Name, validation.LabelValueMaxLength)
	}
	meta.Labels[string(annotation.ClusterName)] = p.Cluster.Name
	meta.Labels[string(annotation.OfControlPlane)] = ""
	meta.Labels[string(annotation.InstallConsumer)] = api.ControlPlanes.Kind
	if len(p.ControlPlane.Name) <= validation.LabelValueMaxLength {
		meta.Labels[string(annotation.ControlPlaneName)] = p.ControlPlane.Name
	}
}

func (p *planner) setOverrides(existing *api.AgentClusterInstall, annotations entries, platform string) {
	current, err := capabilities.ParseOverrides(annotation.InstallOverrides.Get(existing))
	if err != nil {
		p.report(InvalidSpec, "AgentClusterInstall %q: annotation %s: %v: correct or remove it", existing.Name, annotation.InstallOverrides, err)
	}
	asked, err := capabilities.ParseOverrides(annotation.ControlPlaneOverrides.Get(p.ControlPlane))
	if err != nil {
		p.invalid("annotation "+string(annotation.ControlPlaneOverrides), "%v: correct or remove it", err)
	}

	ours := asked.With(p.capabilities(platform))
	api.SetNames(annotations, annotation.ManagedOverrides, ours.Keys())
	switch merged := current.Merge(api.Names(existing, annotation.ManagedOverrides), ours); {
	case len(merged) == 0:
		delete(annotations, string(annotation.InstallOverrides))
	case !merged.Equal(current):
		annotations[string(annotation.InstallOverrides)] = merged.String()
	}
}

func (p *planner) capabilities(platform string) *capabilities.Spec {
	release, asked := p.ControlPlane.Spec.DistributionVersion, p.ControlPlane.Spec.Config.Capabilities
	resolved, err := capabilities.Resolve(capabilities.Request{
		Release: release, Baseline: asked.Baseline, Additional: asked.Additional,
		BareMetal: platform == api.PlatformBareMetal, BareMetalDefaults: p.options.BareMetalCapabilities,
	})
	if err != nil {
		p.invalid("spec.config.capabilities.baselineCapability", "%v", err)
	}
	if needs := capabilities.Unmet(resolved, release); len(needs) > 0 {
		p.report(InstallRisk, "OpenshiftAssistedControlPlane %q: the installer will refuse these capabilities, as %s: add to spec.config.capabilities.additionalEnabledCapabilities",
			p.ControlPlane.Name, strings.Join(needs, " and "))
	}
	return resolved
}
