package rules

import (
	"fmt"

	hivev1 "github.com/openshift/hive/apis/hive/v1"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/report"
)

// halt returns the plan if it follows from the owners and the AgentClusterInstall alone.
func (in *Inputs) halt() (plan Plan, halted bool) {
	switch {
	case api.Deleting(in.ClusterDeployment):
		return Plan{Outcome: Deleting, Why: "the ClusterDeployment is being deleted"}, true
	case annotation.ClusterPaused.Has(in.ClusterDeployment):
		return Plan{Outcome: Paused, Why: "the ClusterDeployment is paused"}, true
	case in.ControlPlane == nil:
		return Plan{Outcome: Waiting, Why: fmt.Sprintf("there is no OpenshiftAssistedControlPlane %q", in.ClusterDeployment.ControlPlaneName())}, true
	case in.Cluster == nil:
		return Plan{Outcome: Waiting, Why: fmt.Sprintf("no Cluster owns OpenshiftAssistedControlPlane %q", in.ControlPlane.Name)}, true
	case api.Deleting(in.ControlPlane) || api.Deleting(in.Cluster) || in.AgentClusterInstall != nil && api.Deleting(in.AgentClusterInstall):
		return Plan{Outcome: Deleting, Why: "the Cluster, its control plane or its AgentClusterInstall is being deleted"}, true
	case in.Cluster.Paused() || annotation.ClusterPaused.Has(in.ControlPlane):
		return Plan{Outcome: Paused, Why: "the Cluster or its control plane is paused"}, true
	}

	if refused, found := in.undecodable(); found {
		return refused, true
	}

	const leaveAlone = "annotate it with " + annotation.ClusterPaused + " if that is intended"
	spec, ref := &in.ClusterDeployment.Spec, in.ClusterDeployment.Spec.ClusterInstallRef
	switch {
	case ref == nil && (spec.Provisioning != nil || spec.Installed):
		return refusal(Conflict, "spec.clusterInstallRef is unset while spec.provisioning or spec.installed is set, so something else installs this cluster: "+
			"recreate the ClusterDeployment, or %s", leaveAlone), true
	case ref == nil:
		return refusal(InvalidSpec, "spec.clusterInstallRef is unset, and Hive does not allow adding it: recreate the ClusterDeployment with one"), true
	case !isInstall(ref):
		return refusal(Conflict, "spec.clusterInstallRef names a %q of group %q, not an AgentClusterInstall, and cannot change: recreate the ClusterDeployment, or %s",
			ref.Kind, ref.Group, leaveAlone), true
	case !isName(ref.Name):
		return refusal(InvalidSpec, "spec.clusterInstallRef.name %q is not an object name: recreate the ClusterDeployment with a valid one", ref.Name), true
	case in.AgentClusterInstall != nil && in.AgentClusterInstall.Spec.ClusterDeploymentRef.Name != in.ClusterDeployment.Name:
		return refusal(Conflict, "AgentClusterInstall %q has spec.clusterDeploymentRef.name %q: correct that, or delete the AgentClusterInstall",
			in.AgentClusterInstall.Name, in.AgentClusterInstall.Spec.ClusterDeploymentRef.Name), true
	}
	return Plan{}, false
}

func isInstall(ref *hivev1.ClusterInstallLocalReference) bool {
	return ref.Group == api.AgentClusterInstalls.Group && ref.Kind == api.AgentClusterInstalls.Kind
}

// undecodable returns the refusal for the first input that does not fit its Go type.
func (in *Inputs) undecodable() (plan Plan, found bool) {
	check := func(kind api.Kind, object api.Object) {
		if err := object.GetDecodeError(); err != nil && !found {
			plan, found = refusal(InvalidSpec, "%s %q: %v", kind.Kind, object.GetName(), err), true
		}
	}
	check(api.ClusterDeployments, in.ClusterDeployment)
	check(api.ControlPlanes, in.ControlPlane)
	check(api.Clusters, in.Cluster)
	if in.AgentClusterInstall != nil {
		check(api.AgentClusterInstalls, in.AgentClusterInstall)
	}
	for _, pool := range in.MachineDeployments {
		check(api.MachineDeployments, pool)
		if template := in.Templates[pool.TemplateName()]; template != nil {
			check(api.ConfigTemplates, template)
		}
	}
	for _, candidate := range in.Candidates {
		if candidate.ImageSet != nil {
			check(api.ClusterImageSets, candidate.ImageSet)
		}
	}
	return plan, found
}

// refusal is the plan for one problem that stops everything.
func refusal(reason Outcome, format string, args ...any) Plan {
	return Plan{Outcome: reason, Problems: []report.Problem{reason.Problem(fmt.Sprintf(format, args...))}}
}
