package cli

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/pkg/doctor"
)

// routeMonitorSuffix ends the names of the ConfigMaps in which route-monitor-operator counts.
const routeMonitorSuffix = "kube-apiserver-rmo-healthcheck"

// Doctor returns this operator's part of the doctor subcommand.
func Doctor() doctor.Checks {
	planes, endpoints := api.HostedControlPlaneKind, api.VpcEndpointKind
	return doctor.Checks{
		Kinds: []doctor.Kind{
			{GroupKind: planes.GroupKind(), Versions: []string{planes.Version}, From: "HyperShift", Sharded: doctor.Every},
			{GroupKind: endpoints.GroupKind(), Versions: []string{endpoints.Version}, From: "aws-vpce-operator", Optional: true},
		},
		HandOver: checkHandOver,
	}
}

// checkHandOver only warns, because sharing one streak is a supported way to run.
func checkHandOver(ctx context.Context, install *doctor.Install) (findings []doctor.Finding, err error) {
	upstream, err := install.Running(ctx, client.MatchingLabels{"app": "route-monitor-operator"})
	if err != nil {
		return nil, err
	}
	for _, release := range install.Writers() {
		if len(upstream) > 0 && release.Flags["configmap-suffix"] == routeMonitorSuffix {
			findings = append(findings, doctor.Warn("route-monitor-operator runs in namespace %s, and counts in the same ConfigMaps as %s.", upstream[0].Namespace, release).
				Fix("Unless the two are meant to share each streak, set configMapSuffix=verdict."))
		}
	}
	if len(findings) == 0 {
		findings = append(findings, doctor.Pass("No route-monitor-operator writes to the verdicts."))
	}
	return findings, nil
}
