package crdupgrade

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/proxy"
)

const (
	mode    = "fleetops.dev/crd-upgrade"
	lock    = "instancemgr.keikoproj.io/lock-upgrades"
	request = "fleetops.dev/run-request"

	quietTime = 500 * time.Millisecond
)

var (
	// rollouts are cluster-scoped, and are both a kind to submit and a source.
	rollouts = cluster.CRD{Group: "example.com", Versions: []string{"v1beta1", "v1"}, Kind: "Rollout", Plural: "rollouts", ClusterScoped: true}

	c       *cluster.Cluster
	release *cluster.Release
)

func TestMain(m *testing.M) {
	cluster.TestMain(m, func(t cluster.T) {
		c = cluster.Start(t, append(Suite.CRDs, rollouts)...)
		c.EnsureNamespace(t, "shared")
		release = c.Install(t, operator, Suite.Values, `
leaderElection: {enabled: false}
allowedKinds: [rollingupgrades.upgrademgr.keikoproj.io, workflows.argoproj.io, jobs.batch, rollouts.example.com]
allowedSources: [configmaps, rollouts.example.com]
allowedNamespaces: [shared]
`)
	})
}

// fixture is a namespace with an operator to itself, so that its requests can be counted, held and failed.
type fixture struct {
	namespace string
	args      []string
	proxy     *proxy.Proxy
	process   *cluster.Process
}

func begin(t *testing.T, args ...string) *fixture {
	t.Parallel()
	s := &fixture{namespace: c.Namespace(t), args: args, proxy: c.NewProxy(t)}
	s.start(t)
	return s
}

func (s *fixture) start(t *testing.T) {
	s.process = release.Launch(t, cluster.Replica{Proxy: s.proxy, Args: append([]string{"--watch-namespace=" + s.namespace}, s.args...)})
	s.process.AwaitReady(t)
}

// restart also forgets the requests so far.
func (s *fixture) restart(t *testing.T) {
	s.process.Kill()
	s.proxy.Reset()
	s.start(t)
}

// baseline creates the group and waits for its first record.
func (s *fixture) baseline(t *testing.T, group Group) Owner {
	owner := group.Create(t, c, s.namespace)
	owner.Await(t, "Baseline 0/0")
	return owner
}

// running also gives it version 2, and waits for the attempt.
func (s *fixture) running(t *testing.T, group Group) Owner {
	owner := s.baseline(t, group)
	owner.Launch(t, 2)
	owner.Await(t, "Running 1/1")
	return owner
}

func (s *fixture) trigger(t *testing.T, trigger Trigger) Owner {
	owner := trigger.Create(t, c, s.namespace)
	owner.Await(t, "Baseline 0/0")
	return owner
}

// catchUp returns once the operator has answered a change that was made after all others, and has come to rest.
func (s *fixture) catchUp(t *testing.T) {
	c.Delete(t, s.baseline(t, Group{Name: "sentinel"}).Ref)
	cluster.AwaitSilence(t, quietTime, s.proxy.Calls)
}

// calls returns the requests with that verb on a resource.
func (s *fixture) calls(verb, resource string) []proxy.Request {
	return slices.DeleteFunc(s.proxy.Requests(), func(r proxy.Request) bool { return r.Verb != verb || r.Resource != resource })
}

// strike gives the fault to such requests, that many times.
func (s *fixture) strike(times int, verb, resource string, fault proxy.Fault) {
	s.proxy.Intercept(func(r proxy.Request) proxy.Fault {
		if r.Verb != verb || r.Resource != resource || times == 0 {
			return proxy.Fault{}
		}
		times--
		return fault
	})
}

func awaitReason(t *testing.T, owner Owner, text string) {
	t.Helper()
	cluster.Eventually(t, func(t cluster.T) { require.Contains(t, owner.Record(t).Reason, text) })
}

func awaitResources(t *testing.T, owner Owner, kind cluster.Kind, want ...string) {
	t.Helper()
	cluster.Eventually(t, func(t cluster.T) { owner.Has(t, kind, want...) })
}

func awaitWarning(t *testing.T, owner Owner, reason, text string) {
	t.Helper()
	cluster.Eventually(t, func(t cluster.T) {
		events := c.Events(t, owner.Ref, reason)
		require.NotEmpty(t, events, "no Event %s", reason)
		require.Contains(t, events[len(events)-1].Note, text)
		require.Equal(t, corev1.EventTypeWarning, events[len(events)-1].Type)
	})
}

func TestDemo(t *testing.T) {
	t.Parallel()
	release.Launch(t, cluster.Replica{Args: []string{"--watch-namespace=node-groups,node-images,sites"}}).AwaitReady(t)
	Suite.Demo(t, c, t.Logf)
}
