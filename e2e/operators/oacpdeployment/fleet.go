package oacpdeployment

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/suite"
)

// varied returns a site, and the manifests of the machines and mirrors that go with it.
func varied(random *rand.Rand, namespace, name string) (s site, parts []string) {
	s = site{
		namespace: namespace, name: name, replicas: 1,
		release:        fmt.Sprintf("4.%d.%d", 16+random.IntN(5), random.IntN(30)),
		config:         fmt.Sprintf("sshAuthorizedKey: ssh-ed25519 %068x admin@example.com", random.Uint64()),
		templateLabels: fmt.Sprintf("region: r%d", random.IntN(40)),
	}
	if random.IntN(2) == 0 {
		s.replicas = 3
		s.config += ", " + vips
		parts = append(parts, s.workersYAML(name+"-workers", random.IntN(12)))
	}
	if random.IntN(4) == 0 {
		s.config += ", imageRegistryRef: {name: " + name + "-mirrors}"
		parts = append(parts, s.mirrorsYAML(name+"-mirrors", fmt.Sprintf("mirror-%d.example:5000", random.IntN(10))))
	}
	s.architecture = []string{"x86_64", "aarch64"}[random.IntN(2)]
	return s, append(parts, s.bootstrapYAML(name+"-node", s.architecture))
}

func fleet(_ cluster.T, c *cluster.Cluster) suite.Fleet {
	return suite.Fleet{
		Main: deployments,
		Create: func(t cluster.T, unit suite.Unit) cluster.Ref {
			s, parts := varied(unit.Rand, unit.Namespace, unit.Name)
			s.labels = unit.Labels
			c.Create(t, strings.Join(parts, "---\n"))
			s.create(t, c)
			return s.deployment()
		},
		Output:    installs,
		Converged: func(install cluster.Object) bool { return install.Field(imageSetName) != "" },
		Change: func(t cluster.T, deployment cluster.Ref) func(cluster.Object) bool {
			key := "ssh-ed25519 new-key-of-" + deployment.Name
			c.Patch(t, controlPlanes.Ref(deployment.Namespace, deployment.Name), "spec: {config: {sshAuthorizedKey: "+key+"}}")
			return func(install cluster.Object) bool { return install.Field(sshKey) == key }
		},
	}
}

func manifests(random *rand.Rand, documents int) string {
	var all []string
	for i := 0; len(all) < documents; i++ {
		s, parts := varied(random, fmt.Sprintf("team-%d", i%20), fmt.Sprintf("site-%d", i))
		all = append(append(all, s.clusterYAML(), s.controlPlaneYAML()), parts...)
	}
	return strings.Join(all, "---\n")
}
