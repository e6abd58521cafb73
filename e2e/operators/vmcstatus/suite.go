// Package vmcstatus drives the vmc-status operator from outside.
package vmcstatus

import (
	"path/filepath"
	"time"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/suite"
)

const operator = "vmc-status"

// Suite leaves the VMC CRD to the chart.
var Suite = suite.Suite{
	Operator: operator,
	CRDs:     []cluster.CRD{cluster.Clusters, cluster.ClusterClasses, cluster.KubeadmControlPlanes},
	// The other operators' demos have Clusters too.
	DemoValues: "{discover: true, discoverSelector: inventory=fleet}",
	Demo:       demo,
	Try: []string{
		"kubectl get vmc -A",
		"kubectl -n fleet describe vmc analytics",
		`kubectl -n fleet patch cluster analytics --subresource=status --type=merge -p '{"status":{"phase":"Provisioning"}}'`,
	},
	Scenarios: []suite.Scenario{importedScenario, clusterScenario, discoveryScenario, probeScenario},
	Fleet:     fleet,
}

// examples holds what each example must give, by its file and then by its VMC's name.
var examples = map[string]map[string]row{
	"from-class.yaml":  {"analytics": {"Pending", "Unknown", "", "Oracle OKE", "VersionNotReported"}},
	"imported.yaml":    {"store-042": {"Pending", "Unknown", "", "Imported", "True"}},
	"unreachable.yaml": {"warehouse": {"Provisioned", "False", "v1.32.9", "KubeadmControlPlane on VSphereCluster Infrastructure", "True"}},
	"upgrading.yaml":   {"payments": {"Provisioned", "True", "v1.33.6", "KubeadmControlPlane on AWSCluster Infrastructure", "True"}},
}

func demo(t cluster.T, c *cluster.Cluster, say suite.Say) {
	fleet := fixture{c, "fleet"}
	files, err := filepath.Glob(cluster.Path("operators", operator, "examples", "*.yaml"))
	require.NoError(t, err)
	require.Len(t, files, len(examples))
	for _, file := range files {
		c.Create(t, cluster.ReadFile(t, file))
		for name, want := range examples[filepath.Base(file)] {
			fleet.await(t, name, want)
		}
	}
	say("Applied three Cluster API Clusters and one imported cluster. Discovery made a VMC for each Cluster.")

	fleet.heartbeat(t, "store-042", time.Now(), "v1.31.4+k3s1")
	fleet.await(t, "store-042", row{"Active", "True", "v1.31.4+k3s1", "Imported", "True"})
	say("The agent of store-042 sent its first heartbeat.")
	say("$ kubectl get vmc -A\n%s", c.Kubectl(t, "", "get", "vmc", "-A").Must(t))
}
