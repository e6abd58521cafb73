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

// site is a namespace with a root-ca, a server, and a control plane that is yet to be created.
type site struct {
	plane
	*server
	t *testing.T
}

// newSite also makes the test parallel.
func newSite(t *testing.T, status int) *site {
	t.Parallel()
	return serialSite(t, status)
}

func serialSite(t *testing.T, status int) *site {
	s := &site{server: startServer(t, loopback, status), t: t}
	s.plane = plane{namespace: c.Namespace(t), name: "main", endpoint: s.address}
	trust(t, c, s.namespace, authorityPEM())
	clearAfter(t, s.namespace)
	return s
}

// clearAfter ends the probing before the servers stop, since another test may get their ports.
func clearAfter(t *testing.T, namespace string) {
	planes := c.Client(t, controlPlanes, namespace)
	t.Cleanup(func() {
		require.NoError(t, planes.DeleteCollection(context.Background(), metav1.DeleteOptions{}, metav1.ListOptions{}))
	})
}

// readySite has passed its streak under the shared operator.
func readySite(t *testing.T) *site {
	s := newSite(t, http.StatusOK)
	s.create(t, c)
	s.await(passed)
	return s
}

// ownOperator starts a process with more flags for this site alone, and hides
// the control planes created from now on from the shared one.
func (s *site) ownOperator(flags ...string) *cluster.Process {
	s.labels = unshared
	process := release.Launch(s.t, cluster.Replica{
		Args: append([]string{"--watch-namespace=" + s.namespace, "--watch-label-selector=own", "--leader-elect=false"}, flags...),
	})
	process.AwaitReady(s.t)
	return process
}

func (s *site) await(want string) cluster.Object {
	s.t.Helper()
	return awaitVerdict(s.t, c, s.ref(), want)
}

func (s *site) awaitProbes(count int) {
	s.t.Helper()
	cluster.Eventually(s.t, func(t cluster.T) { require.GreaterOrEqual(t, len(s.probed()), count) })
}

// writes returns what a process has written in the site's namespace.
func (s *site) writes(process *cluster.Process) []proxy.Request {
	return slices.DeleteFunc(process.Proxy.Writes(), func(write proxy.Request) bool { return write.Namespace != s.namespace })
}

// awaitEvents waits for exactly these Events, each as "TYPE REASON".
func (s *site) awaitEvents(want ...string) {
	s.t.Helper()
	cluster.Eventually(s.t, func(t cluster.T) {
		var got []string
		for _, event := range c.Events(t, s.ref()) {
			got = append(got, event.Type+" "+event.Reason)
		}
		require.ElementsMatch(t, want, got)
	})
}
