package cli

import (
	"fleetops.dev/operators/mhc-webhook/internal/api"
	"fleetops.dev/pkg/doctor"
)

// Doctor returns this operator's part of the doctor subcommand. It runs beside Cluster API's webhook, so nothing is handed over.
func Doctor() doctor.Checks {
	versions := []string{api.V1Beta2.Name, api.V1Beta1.Name}
	return doctor.Checks{Kinds: []doctor.Kind{
		{GroupKind: api.HealthCheckKind, Versions: versions, From: "Cluster API"},
		{GroupKind: api.MachineKind, Versions: versions, From: "Cluster API", Optional: true},
	}}
}
