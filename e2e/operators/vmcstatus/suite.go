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

// Suite installs our VMC CRD up front, so that a fleet can be made before the operator has run.
var Suite = suite.Suite{
	Operator: operator,
	CRDs:     append([]cluster.CRD{OurCRD, ClusterProfiles}, clusterAPI...),
	// The other operators' demos have Clusters too.
	DemoValues: "{discover: true, discoverSelector: inventory=fleet}",
	Demo:       demo,
	Try: []string{
		"kubectl get vmc -A",
		"vmc-status list -A --unhealthy",
		"vmc-status list -A -o html > fleet.html",
		"kubectl -n fleet describe vmc analytics",
		`kubectl -n fleet patch cluster analytics --subresource=status --type=merge -p '{"status":{"phase":"Provisioning"}}'`,
	},
	Scenarios: []suite.Scenario{importedScenario, clusterScenario, discoveryScenario, probeScenario, profileScenario},
	Fleet:     fleet,
}

// examples holds what each example must give, by its file and then by its VMC's name.
var examples = map[string]map[string]row{
	"from-class.yaml":  {"analytics": {"Pending", "Unknown", "", "Oracle OKE", "VersionNotReported"}},
	"imported.yaml":    {"store-042": {"Pending", "Unknown", "", "Imported", "True"}},
	"unhealthy.yaml":   {"checkout": {"Provisioned", "True", "v1.33.6", "KubeadmControlPlane on AWSCluster Infrastructure", "True"}},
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
			fleet.resumeExample(t, name, want)
			fleet.await(t, name, want)
		}
	}
	say("Applied four Cluster API Clusters and one imported cluster. Discovery made a VMC for each Cluster.")

	fleet.heartbeat(t, "store-042", time.Now(), "v1.31.4+k3s1")
	fleet.await(t, "store-042", row{"Active", "True", "v1.31.4+k3s1", "Imported", "True"})
	say("The agent of store-042 sent its first heartbeat.")
	say("$ kubectl get vmc -A\n%s", c.Kubectl(t, "", "get", "vmc", "-A").Must(t))

	listed := c.Command(t, operator, "list", "--namespace", fleet.namespace).Must(t)
	require.Regexp(t, `checkout +Unhealthy .* etcd members`, listed)
	say("$ vmc-status list --namespace fleet\n%s", listed)
}

// resumeExample ends the pause that keeps a real Cluster API away from a running example.
func (s fixture) resumeExample(t cluster.T, name string, shown row) {
	if shown.State == "Provisioned" {
		s.Patch(t, s.cluster(name), "spec: {paused: false}")
	}
}
