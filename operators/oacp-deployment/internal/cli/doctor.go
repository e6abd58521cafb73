package cli

import (
	"context"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/pkg/doctor"
)

// providerDeployment has this name both upstream and in multicluster engine.
const providerDeployment = "capoa-controlplane-controller-manager"

// Doctor returns this operator's part of the doctor subcommand.
func Doctor() doctor.Checks {
	from := func(kind api.Kind, project string) doctor.Kind {
		return doctor.Kind{GroupKind: kind.GroupKind, Versions: kind.Versions, From: project}
	}
	const provider = "cluster-api-provider-openshift-assisted"
	deployments, templates := from(api.ClusterDeployments, "Hive"), from(api.ConfigTemplates, provider)
	deployments.Sharded, templates.Optional = hasAssistedControlPlane, true
	return doctor.Checks{
		Kinds: []doctor.Kind{
			deployments, from(api.ClusterImageSets, "Hive"), from(api.AgentClusterInstalls, "assisted-service"),
			from(api.ControlPlanes, provider), templates, from(api.Clusters, "Cluster API"), from(api.MachineDeployments, "Cluster API"),
		},
		HandOver: checkHandOver,
	}
}

func hasAssistedControlPlane(object *metav1.PartialObjectMetadata) bool {
	var deployment api.ClusterDeployment
	deployment.ObjectMeta = object.ObjectMeta
	return deployment.ControlPlaneName() != ""
}

// checkHandOver asks about the provider's rights, because its controller cannot be turned off.
func checkHandOver(ctx context.Context, install *doctor.Install) (findings []doctor.Finding, err error) {
	providers, err := install.Running(ctx, client.MatchingFields{"metadata.name": providerDeployment})
	if err != nil || len(install.Writers()) == 0 {
		return nil, err
	}
	verbs := []string{"create", "update", "patch"}
	writes := doctor.Expand(map[string][]rbacv1.PolicyRule{metav1.NamespaceAll: {
		{APIGroups: []string{api.AgentClusterInstalls.Group}, Resources: []string{"agentclusterinstalls"}, Verbs: verbs},
		{APIGroups: []string{api.ClusterImageSets.Group}, Resources: []string{"clusterimagesets"}, Verbs: verbs},
		{APIGroups: []string{api.ConfigMaps.Group}, Resources: []string{"configmaps"}, Verbs: verbs},
	}})
	for _, provider := range providers {
		allowed, _, err := install.Review(ctx, &provider, writes)
		if err != nil {
			return findings, err
		}
		for _, rights := range doctor.Describe(allowed) {
			findings = append(findings, doctor.Fail("The upstream provider, %s/%s, is a second writer: it may %s.", provider.Namespace, provider.Name, rights).
				Fix("Patch its ClusterRole with operators/oacp-deployment/hand-over/provider-role.tmpl, as docs/hand-overs.md shows."))
		}
	}
	if len(findings) == 0 {
		findings = append(findings, doctor.Pass("No running %s may write the same objects.", providerDeployment))
	}
	return findings, nil
}
