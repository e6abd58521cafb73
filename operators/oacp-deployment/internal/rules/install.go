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
	before := editable[api.InstallSpec]{Metadata: editableMeta{existing.Labels, existing.Annotations, existing.OwnerReferences}, Spec: existing.Spec}
	after := before
	after.Metadata.Labels, after.Metadata.Annotations = cloneEntries(existing.Labels), cloneEntries(existing.Annotations)
	// The provider makes the kubeconfig only for one that the control plane owns. A successor of the same name takes over nothing.
	if owner := api.OwnerOf(p.ClusterDeployment, api.ControlPlanes).UID; p.AgentClusterInstall == nil || owner == "" || owner == p.ControlPlane.UID {
		after.Metadata.Owners = withOwner(existing.OwnerReferences, api.ControlPlanes, p.ControlPlane.ServedAs, p.ControlPlane)
	}

	p.setLabels(existing, after.Metadata)
	if !p.frozen() {
		p.setSpec(&after.Spec)
		p.setOverrides(existing, after.Metadata.Annotations, after.Spec.PlatformType)
		if refusal := existing.SyncError(); refusal != "" {
			p.report(InstallRisk, "assisted-service does not accept AgentClusterInstall %q: %s", existing.Name, refusal)
		}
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
			OwnerReferences: after.Metadata.Owners,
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
	// The provider labels with config.clusterName, and its other objects do not change when we take over.
	if name := p.ControlPlane.Spec.Config.ClusterName; name != "" && annotation.ClusterName.Get(existing) == name {
		meta.Labels[string(annotation.ClusterName)] = name
	}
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

	request := p.capabilityRequest(platform)
	inherited := inheritedCapabilities(existing, current, request)
	api.SetNames(annotations, annotation.InheritedCapabilities, inherited)
	request.BareMetalDefaults = slices.Concat(request.BareMetalDefaults, inherited)
	ours := asked.With(p.resolveCapabilities(request))
	api.SetNames(annotations, annotation.ManagedOverrides, ours.Keys())
	merged := current.Merge(api.Names(existing, annotation.ManagedOverrides), ours)
	switch {
	case len(merged) == 0:
		delete(annotations, string(annotation.InstallOverrides))
	case !merged.Equal(current):
		annotations[string(annotation.InstallOverrides)] = merged.String()
	}
}

func (p *planner) capabilityRequest(platform string) capabilities.Request {
	asked := p.ControlPlane.Spec.Config.Capabilities
	return capabilities.Request{
		Release: p.ControlPlane.Spec.DistributionVersion, Baseline: asked.Baseline, Additional: asked.Additional,
		BareMetal: platform == api.PlatformBareMetal, BareMetalDefaults: p.options.BareMetalCapabilities,
	}
}

// inheritedCapabilities are those that another writer had enabled beyond what is asked for. They are found once, and then recorded.
func inheritedCapabilities(existing *api.AgentClusterInstall, current capabilities.Overrides, request capabilities.Request) []string {
	if !request.BareMetal || slices.Contains(api.Names(existing, annotation.ManagedOverrides), capabilities.Key) {
		return api.Names(existing, annotation.InheritedCapabilities)
	}
	asked := slices.Concat(request.BareMetalDefaults, request.Additional)
	return slices.DeleteFunc(current.AdditionalCapabilities(), func(enabled string) bool {
		return slices.ContainsFunc(asked, func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), enabled) })
	})
}

func (p *planner) resolveCapabilities(request capabilities.Request) *capabilities.Spec {
	resolved, err := capabilities.Resolve(request)
	if err != nil {
		p.invalid("spec.config.capabilities.baselineCapability", "%v", err)
	}
	if needs := request.Unmet(resolved); len(needs) > 0 {
		p.report(InstallRisk, "OpenshiftAssistedControlPlane %q: the installer will refuse these capabilities, as %s: correct spec.config.capabilities",
			p.ControlPlane.Name, strings.Join(needs, " and "))
	}
	return resolved
}
