package vmcstatus

import (
	"fmt"
	"strings"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/suite"
)

var profiles = ClusterProfiles.Stored()

// profileRow is what a ClusterProfile shows.
type profileRow struct{ Version, Healthy, Joined, Server string }

func profileRowOf(profile cluster.Object) profileRow {
	return profileRow{
		profile.Field(".status.version.kubernetes"), condition(profile, "ControlPlaneHealthy", "status"),
		condition(profile, "Joined", "status"), profile.Field(".status.accessProviders[*].cluster.server"),
	}
}

func (s fixture) profile(name string) cluster.Ref { return profiles.Ref(s.namespace, name) }

func (s fixture) showsProfile(t cluster.T, name string, want profileRow) {
	t.Helper()
	require.Equal(t, want, profileRowOf(s.Get(t, s.profile(name))), "ClusterProfile %s", name)
}

// report plays Cluster API. Each condition is "Type=Status" or "Type=Status=message".
func (s fixture) report(t cluster.T, name string, conditions ...string) {
	t.Helper()
	var entries []string
	for _, text := range conditions {
		parts := append(strings.SplitN(text, "=", 3), "")
		entries = append(entries, fmt.Sprintf(`{type: %s, status: %q, message: %q, reason: Test, lastTransitionTime: "2026-01-01T00:00:00Z"}`, parts[0], parts[1], parts[2]))
	}
	s.PatchStatus(t, s.cluster(name), "status: {initialization: {controlPlaneInitialized: true}, conditions: ["+strings.Join(entries, ", ")+"]}")
}

var (
	allWell  = []string{"RemoteConnectionProbe=True", "ControlPlaneAvailable=True", "Available=True"}
	noQuorum = []string{"RemoteConnectionProbe=True", "ControlPlaneAvailable=False=no quorum", "Available=False=* ControlPlaneAvailable: no quorum"}
)

// ProfileFleet is the suite's fleet, whose last writes go to its ClusterProfiles. Only Create, Output and Converged apply.
func ProfileFleet(t cluster.T, c *cluster.Cluster) suite.Fleet {
	units := fleet(t, c)
	units.Output = profiles
	units.Converged = func(profile cluster.Object) bool { return profileRowOf(profile).Version != "" }
	return units
}

var profileScenario = suite.Scenario{
	Name:     "profiles",
	Values:   "{discover: true, clusterProfiles: {enabled: true, access: true}}",
	Compared: []cluster.Kind{vmcs, profiles},
	Steps: func(_ cluster.T, c *cluster.Cluster, namespace string) []suite.Step {
		const server, moved = "https://127.0.0.1:1/first", "https://127.0.0.1:1/second"
		s := fixture{c, namespace}
		shows := func(want profileRow, env string) func(cluster.T) {
			return func(t cluster.T) {
				s.showsProfile(t, "prod", want)
				vmc, profile := c.Get(t, s.vmc("prod")), c.Get(t, s.profile("prod"))
				require.Equal(t, want.Healthy, condition(vmc, "Available", "status"))
				require.Equal(t, env, profile.GetLabels()["env"])
				require.Equal(t, string(vmc.GetUID()), profile.Field(".metadata.ownerReferences[*].uid"))
			}
		}
		return []suite.Step{{
			Name: "two Clusters appear",
			Do: func(t cluster.T) {
				s.createKubeconfig(t, "prod", kubeconfigFor(server, "token: secret", ""))
				for _, name := range []string{"prod", "brief"} {
					s.createControlPlane(t, name, "v1.34.2")
					s.createCluster(t, name, map[string]string{"env": "prod"})
					s.report(t, name, allWell...)
				}
			},
			Settled: func(t cluster.T) {
				shows(profileRow{"v1.34.2", "True", "True", server}, "prod")(t)
				s.showsProfile(t, "brief", profileRow{"v1.34.2", "True", "True", ""})
			},
		}, {
			Name: "one loses its quorum, and gets another label and address", Blind: true,
			Do: func(t cluster.T) {
				s.report(t, "prod", noQuorum...)
				c.Patch(t, s.cluster("prod"), "metadata: {labels: {env: test}}")
				c.Patch(t, cluster.Secrets.Ref(namespace, "prod-kubeconfig"), fmt.Sprintf("stringData: {value: %q}", kubeconfigFor(moved, "token: secret", "")))
			},
			Settled: shows(profileRow{"v1.34.2", "False", "True", moved}, "test"),
		}, {
			Name: "the other is deleted", Blind: true,
			Do: func(t cluster.T) { c.Delete(t, s.cluster("brief")) },
			Settled: func(t cluster.T) {
				shows(profileRow{"v1.34.2", "False", "True", moved}, "test")(t)
				require.Len(t, c.List(t, profiles, namespace), 1)
				require.Len(t, c.List(t, vmcs, namespace), 1)
			},
		}}
	},
}
