package vmcstatus

import (
	"fmt"
	"sync"
	"time"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/suite"
)

const importedUnit = "spec: {description: imported}\n"

var infrastructureKinds = []string{"AWSCluster", "AzureCluster", "DockerCluster", "Metal3Cluster", "VSphereCluster"}

// fleet has one imported cluster in five. The rest have a Cluster and a control plane.
func fleet(_ cluster.T, c *cluster.Cluster) suite.Fleet {
	var imported sync.Map
	return suite.Fleet{
		Main: vmcs,
		Create: func(t cluster.T, unit suite.Unit) cluster.Ref {
			s := fixture{c, unit.Namespace}
			version := fmt.Sprintf("v1.%d.%d", 30+unit.Rand.IntN(5), unit.Rand.IntN(12))
			if unit.Rand.IntN(5) == 0 {
				imported.Store(unit.Name, true)
				// A heartbeat from the future stays fresh for the whole run.
				return s.create(t, vmcs, unit.Name, unit.Labels, importedUnit+heartbeatFields(time.Now().Add(24*time.Hour), version+"+k3s1")).Ref()
			}
			s.createControlPlane(t, unit.Name, version)
			s.create(t, clusters, unit.Name, nil, clusterFields(unit.Name, controlPlanes.Kind, infrastructureKinds[unit.Rand.IntN(len(infrastructureKinds))]))
			return s.create(t, vmcs, unit.Name, unit.Labels, referringTo(unit.Name)).Ref()
		},
		Output: vmcs,
		Converged: func(vmc cluster.Object) bool {
			shown := rowOf(vmc)
			if vmc.Field(".spec.description") == "imported" {
				return shown.State == "Active" || shown.State == "Inactive"
			}
			return shown.Resolved == "True" && shown.Version != "" && (shown.State == "Provisioned" || shown.State == "Failed")
		},
		Change: func(t cluster.T, main cluster.Ref) func(cluster.Object) bool {
			s, state := fixture{c, main.Namespace}, "Failed"
			if _, isImported := imported.Load(main.Name); isImported {
				state = "Inactive"
				s.heartbeat(t, main.Name, time.Now().Add(-time.Hour), "v1.30.0+k3s1")
			} else {
				c.PatchStatus(t, s.cluster(main.Name), "status: {phase: Failed}")
			}
			return func(vmc cluster.Object) bool { return vmc.Ref() == main && vmc.Field(".status.state") == state }
		},
	}
}
