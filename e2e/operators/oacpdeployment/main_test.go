package oacpdeployment

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/proxy"
)

const (
	noElection = "leaderElection: {enabled: false}"
	// silence is how long the operator is watched for something that it must not do.
	silence = 500 * time.Millisecond
)

var (
	local   *cluster.Cluster
	release *cluster.Release
)

func TestMain(m *testing.M) {
	cluster.TestMain(m, func(t cluster.T) {
		local = cluster.Start(t, Suite.CRDs...)
		release = local.Install(t, operator, noElection)
	})
}

// newSite names a site after a new namespace, and lets the test run beside the others.
func newSite(t *testing.T) site {
	t.Parallel()
	namespace := local.Namespace(t)
	return site{namespace: namespace, name: namespace}
}

// start runs an operator for the sites' namespaces only, so that its proxy records one test.
func start(t *testing.T, release *cluster.Release, sites ...site) *cluster.Process {
	t.Helper()
	var args []string
	for _, s := range sites {
		args = append(args, "--watch-namespace="+s.namespace)
	}
	process := release.Launch(t, cluster.Replica{Args: args})
	process.AwaitReady(t)
	return process
}

// converged creates the site under a running operator, and waits for its install.
func converged(t *testing.T, s site) *cluster.Process {
	t.Helper()
	process := start(t, release, s)
	s.create(t, local)
	local.Await(t, s.install(), imageSetName, s.name)
	return process
}

func awaitOutcome(t *testing.T, process *cluster.Process, outcome string, count float64) {
	t.Helper()
	cluster.Eventually(t, func(t cluster.T) {
		require.Equal(t, count, process.Metrics(t).Sum("fleetops_oacp_cluster_deployments", "outcome="+outcome), outcome)
	})
}

func awaitGone(t *testing.T, ref cluster.Ref) {
	t.Helper()
	cluster.Eventually(t, func(t cluster.T) { require.False(t, local.Exists(t, ref), "%s is still there", ref) })
}

// awaitRead waits until the operator has read an object of that resource from the API server.
func awaitRead(t *testing.T, process *cluster.Process, resource string) {
	t.Helper()
	cluster.Eventually(t, func(t cluster.T) { require.Contains(t, calls(process), "get "+resource) })
}

// calls are the requests about the operator's own kinds, Events and reviews aside.
func calls(process *cluster.Process) (calls []string) {
	for _, request := range process.Proxy.Calls() {
		if request.Namespace != "" && !request.IsEvent() || request.Resource == "clusterimagesets" {
			calls = append(calls, describe(request))
		}
	}
	return calls
}

func writes(process *cluster.Process) (writes []string) {
	for _, request := range process.Proxy.Writes() {
		writes = append(writes, describe(request))
	}
	return writes
}

func describe(request proxy.Request) string { return request.Verb + " " + request.Resource }

func requireNoWrites(t *testing.T, process *cluster.Process) {
	t.Helper()
	cluster.Throughout(t, silence, func(t cluster.T) { require.Empty(t, writes(process)) })
}
