// Package rollouts tests UpgradeRollouts against the real binary.
package rollouts

import (
	"slices"
	"testing"
	"time"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators/crdupgrade"
	"fleetops.dev/e2e/proxy"
)

const (
	operator  = "crd-upgrade"
	quietTime = time.Second

	canaryFirst = "stages: [{name: canary, selector: {matchLabels: {ring: canary}}}, {name: rest, maxParallel: 2}]"
)

var (
	nodePools = cluster.CRD{Group: "hypershift.openshift.io", Versions: []string{"v1beta1"}, Kind: "NodePool", Plural: "nodepools"}
	regions   = cluster.CRD{Group: "example.com", Versions: []string{"v1"}, Kind: "Region", Plural: "regions", ClusterScoped: true}

	c       *cluster.Cluster
	release *cluster.Release
)

func TestMain(m *testing.M) {
	cluster.TestMain(m, func(t cluster.T) {
		c = cluster.Start(t, append(crdupgrade.Suite.CRDs, cluster.Clusters, cluster.MachineDeployments, nodePools, regions)...)
		release = c.Install(t, operator, crdupgrade.Suite.Values, `
leaderElection: {enabled: false}
waveDelay: 2s
allowedTargets: [configmaps, regions.example.com, clusters.cluster.x-k8s.io, machinedeployments.cluster.x-k8s.io, nodepools.hypershift.openshift.io]
`)
	})
}

// fixture is a namespace with an operator to itself.
type fixture struct {
	t         *testing.T
	namespace string
	args      []string
	proxy     *proxy.Proxy
	process   *cluster.Process
}

func begin(t *testing.T, args ...string) *fixture {
	t.Parallel()
	f := &fixture{t: t, namespace: c.Namespace(t), args: args, proxy: c.NewProxy(t)}
	f.start()
	return f
}

func (f *fixture) start() {
	f.process = release.Launch(f.t, cluster.Replica{Proxy: f.proxy, Args: append([]string{"--watch-namespace=" + f.namespace}, f.args...)})
	f.process.AwaitReady(f.t)
}

func (f *fixture) allow(rights ...string) { crdupgrade.Allow(f.t, c, "", f.namespace, rights...) }

// sites creates them, and lets the account patch them.
func (f *fixture) sites(names ...string) {
	f.allow("patch configmaps")
	c.Create(f.t, crdupgrade.Sites(f.namespace, names...))
}

func (f *fixture) site(name string) cluster.Ref { return cluster.ConfigMaps.Ref(f.namespace, name) }

func (f *fixture) rollout(specs ...string) crdupgrade.Rollout {
	return crdupgrade.CreateRollout(f.t, c, f.namespace, specs...)
}

func (f *fixture) command(args ...string) cluster.Result {
	return c.Command(f.t, operator, append([]string{"rollout", "-n", f.namespace}, args...)...)
}

// writesTo waits for the operator to rest, and returns the writes to a resource that the API server carried out.
func (f *fixture) writesTo(resource string) []proxy.Request {
	cluster.AwaitSilence(f.t, quietTime, f.proxy.Writes)
	return slices.DeleteFunc(f.proxy.Writes(), func(r proxy.Request) bool { return r.Resource != resource || !r.Succeeded() })
}
