package vmcstatus

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/suite"
)

var onlyVMCs = []cluster.Kind{vmcs}

func (s fixture) showing(name string, want row) func(cluster.T) {
	return func(t cluster.T) { s.shows(t, name, want) }
}

var importedScenario = suite.Scenario{
	Name:     "imported",
	Compared: onlyVMCs,
	Steps: func(_ cluster.T, c *cluster.Cluster, namespace string) []suite.Step {
		s := fixture{c, namespace}
		return []suite.Step{{
			Name:    "a cluster is imported",
			Do:      func(t cluster.T) { s.create(t, vmcs, "edge", nil, "") },
			Settled: s.showing("edge", row{"Pending", "Unknown", "", "Imported", "True"}),
		}, {
			Name: "its agent connects", Blind: true,
			Do:      func(t cluster.T) { s.heartbeat(t, "edge", time.Now().Add(time.Hour), "v1.31.4+k3s1") },
			Settled: s.showing("edge", row{"Active", "True", "v1.31.4+k3s1", "Imported", "True"}),
		}, {
			Name: "it is deleted and imported again, with an old heartbeat", Blind: true,
			Do: func(t cluster.T) {
				c.Delete(t, s.vmc("edge"))
				s.create(t, vmcs, "edge", nil, heartbeatFields(time.Now().Add(-time.Hour), "v1.30.0"))
			},
			Settled: s.showing("edge", row{"Inactive", "False", "v1.30.0", "Imported", "True"}),
		}}
	},
}

var clusterScenario = suite.Scenario{
	Name:     "cluster",
	Compared: onlyVMCs,
	Steps: func(_ cluster.T, c *cluster.Cluster, namespace string) []suite.Step {
		s := fixture{c, namespace}
		return []suite.Step{{
			Name:    "a VMC refers to a running Cluster",
			Do:      func(t cluster.T) { s.createRunning(t, "prod", "v1.33.6") },
			Settled: s.showing("prod", provisioned("v1.33.6")),
		}, {
			Name: "the control plane is upgraded", Blind: true,
			Do:      func(t cluster.T) { c.PatchStatus(t, s.controlPlane("prod"), running("v1.34.2")) },
			Settled: s.showing("prod", provisioned("v1.34.2")),
		}, {
			Name: "the Cluster is deleted", Blind: true,
			Do:      func(t cluster.T) { c.Delete(t, s.cluster("prod")) },
			Settled: s.showing("prod", row{"Unknown", "Unknown", "", "", "ClusterNotFound"}),
		}, {
			Name: "another takes its name, made from a class", Blind: true,
			Do: func(t cluster.T) {
				s.createClass(t, "oke")
				s.create(t, clusters, "prod", nil, "spec: {topology: {classRef: {name: oke}, version: v1.34.2}}\nstatus: {phase: Pending}")
			},
			Settled: s.showing("prod", row{"Pending", "Unknown", "", "Oracle OKE", "VersionNotReported"}),
		}}
	},
}

var discoveryScenario = suite.Scenario{
	Name:     "discovery",
	Values:   "{discover: true, discoverSelector: inventory=fleet}",
	Compared: onlyVMCs,
	Steps: func(_ cluster.T, c *cluster.Cluster, namespace string) []suite.Step {
		s, selected := fixture{c, namespace}, map[string]string{"inventory": "fleet"}
		listsOnly := func(names ...string) func(cluster.T) {
			return func(t cluster.T) {
				require.Len(t, c.List(t, vmcs, namespace), len(names))
				for _, name := range names {
					s.shows(t, name, provisioned("v1.34.2"))
					require.Equal(t, c.Get(t, s.cluster(name)).Field(".metadata.uid"), c.Get(t, s.vmc(name)).Field(".metadata.ownerReferences[*].uid"))
				}
			}
		}
		return []suite.Step{{
			Name: "two Clusters appear",
			Do: func(t cluster.T) {
				for _, name := range []string{"east", "west"} {
					s.createControlPlane(t, name, "v1.34.2")
					s.createCluster(t, name, selected)
				}
			},
			Settled: listsOnly("east", "west"),
		}, {
			Name:    "a VMC is deleted by hand",
			Do:      func(t cluster.T) { c.Delete(t, s.vmc("east")) },
			Settled: listsOnly("east", "west"),
		}, {
			Name: "a Cluster is replaced under its name", Blind: true,
			Do: func(t cluster.T) {
				c.Delete(t, s.cluster("east"))
				s.createCluster(t, "east", selected)
			},
			Settled: listsOnly("east", "west"),
		}, {
			Name: "the other stops matching", Blind: true,
			Do:      func(t cluster.T) { c.Patch(t, s.cluster("west"), "metadata: {labels: {inventory: null}}") },
			Settled: listsOnly("east"),
		}}
	},
}

var probeScenario = suite.Scenario{
	Name:     "probe",
	Values:   "probeVersion: true",
	Compared: onlyVMCs,
	Steps: func(t cluster.T, c *cluster.Cluster, namespace string) []suite.Step {
		s := fixture{c, namespace}
		workload := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, `{"gitVersion": "v1.32.9"}`)
		}))
		t.Cleanup(workload.Close)
		return []suite.Step{{
			Name: "nothing reports a Cluster's version",
			Do: func(t cluster.T) {
				s.createKubeconfig(t, "silent", kubeconfigFor(workload.URL, "", ""))
				s.createCluster(t, "silent", nil)
				s.createVMC(t, "silent")
			},
			Settled: s.showing("silent", provisioned("v1.32.9")),
		}, {
			Name: "the Cluster fails", Blind: true,
			Do:      func(t cluster.T) { c.PatchStatus(t, s.cluster("silent"), "status: {phase: Failed}") },
			Settled: s.showing("silent", row{"Failed", "Unknown", "v1.32.9", kubeadmOnDocker, "True"}),
		}}
	},
}
