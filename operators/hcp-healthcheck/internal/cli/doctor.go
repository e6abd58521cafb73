package cli

import (
	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/pkg/doctor"
)

// Doctor returns this operator's part of the doctor subcommand. It shares no count with route-monitor-operator, so nothing is handed over.
func Doctor() doctor.Checks {
	planes, endpoints := api.HostedControlPlaneKind, api.VpcEndpointKind
	return doctor.Checks{Kinds: []doctor.Kind{
		{GroupKind: planes.GroupKind(), Versions: []string{planes.Version}, From: "HyperShift", Sharded: doctor.Every},
		{GroupKind: endpoints.GroupKind(), Versions: []string{endpoints.Version}, From: "aws-vpce-operator", Optional: true},
	}}
}
