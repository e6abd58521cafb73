package hcphealthcheck

import (
	"context"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/proxy"
)

var (
	c       *cluster.Cluster
	release *cluster.Release
	// shared runs with the suite's values, on every control plane without the label "own".
	shared   *cluster.Process
	unshared = map[string]string{"own": ""}
)

func TestMain(m *testing.M) {
	cluster.TestMain(m, func(t cluster.T) {
		c = cluster.Start(t, Suite.CRDs...)
		release = c.Install(t, name, Suite.Values, `{watchLabelSelector: "!own", monitorInterval: 300ms}`)
		shared = release.Start(t)
	})
}

// fixture is a namespace with a root-ca, a server, and a control plane that is yet to be created.
type fixture struct {
	plane
	*server
	t *testing.T
}

// newFixture also makes the test parallel.
func newFixture(t *testing.T, status int) *fixture {
	t.Parallel()
	return serialFixture(t, status)
}

func serialFixture(t *testing.T, status int) *fixture {
	f := &fixture{server: startServer(t, loopback, status), t: t}
	f.plane = plane{namespace: c.Namespace(t), name: "main", endpoint: f.address}
	trust(t, c, f.namespace, authorityPEM())
	clearAfter(t, f.namespace)
	return f
}

// clearAfter ends the probing before the servers stop, since another test may get their ports.
func clearAfter(t *testing.T, namespace string) {
	planes := c.Client(t, controlPlanes, namespace)
	t.Cleanup(func() {
		require.NoError(t, planes.DeleteCollection(context.Background(), metav1.DeleteOptions{}, metav1.ListOptions{}))
	})
}

// readyFixture has passed its streak under the shared operator.
func readyFixture(t *testing.T) *fixture {
	f := newFixture(t, http.StatusOK)
	f.create(t, c)
	f.await(passed)
	return f
}

// ownOperator starts a process with more flags for this fixture alone, and hides
// the control planes created from now on from the shared one.
func (f *fixture) ownOperator(flags ...string) *cluster.Process {
	f.labels = unshared
	process := release.Launch(f.t, cluster.Replica{
		Args: append([]string{"--watch-namespace=" + f.namespace, "--watch-label-selector=own", "--leader-elect=false"}, flags...),
	})
	process.AwaitReady(f.t)
	return process
}

func (f *fixture) await(want string) cluster.Object {
	f.t.Helper()
	return awaitVerdict(f.t, c, f.ref(), want)
}

func (f *fixture) awaitProbes(count int) {
	f.t.Helper()
	cluster.Eventually(f.t, func(t cluster.T) { require.GreaterOrEqual(t, len(f.probed()), count) })
}

// writes returns what a process has written in the fixture's namespace.
func (f *fixture) writes(process *cluster.Process) []proxy.Request {
	return slices.DeleteFunc(process.Proxy.Writes(), func(write proxy.Request) bool { return write.Namespace != f.namespace })
}

// awaitEvents waits for exactly these Events, each as "TYPE REASON".
func (f *fixture) awaitEvents(want ...string) {
	f.t.Helper()
	cluster.Eventually(f.t, func(t cluster.T) {
		var got []string
		for _, event := range c.Events(t, f.ref()) {
			got = append(got, event.Type+" "+event.Reason)
		}
		require.ElementsMatch(t, want, got)
	})
}
