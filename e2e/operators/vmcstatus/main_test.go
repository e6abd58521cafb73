package vmcstatus

import (
	"slices"
	"testing"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/proxy"
)

var (
	// local has our CRD, and Cluster API v1beta2.
	local *cluster.Cluster
	// other starts with Verrazzano's CRD and no Cluster API. It is also the workload cluster that is probed.
	other *cluster.Cluster

	plain, full, publishing *cluster.Release
)

func TestMain(m *testing.M) {
	cluster.TestMain(m, func(t cluster.T) {
		local = cluster.Start(t, Suite.CRDs...)
		other = cluster.Start(t, verrazzanoCRD)
		plain = local.Install(t, operator)
		full = local.InstallChart(t, cluster.Chart{Operator: operator, Release: "full", Values: []string{"{discover: true, probeVersion: true}"}})
		publishing = local.InstallChart(t, cluster.Chart{Operator: operator, Release: "publishing", Values: []string{profileScenario.Values}})
	})
}

// run is a namespace with an operator to itself, so that its requests can be counted and failed.
type run struct {
	fixture
	release *cluster.Release
	args    []string
	proxy   *proxy.Proxy
	process *cluster.Process
}

// prepare does not start the operator yet.
func prepare(t *testing.T, release *cluster.Release, args ...string) *run {
	t.Parallel()
	namespace := local.Namespace(t)
	return &run{fixture: fixture{local, namespace}, release: release, args: append(args, "--watch-namespace="+namespace), proxy: local.NewProxy(t)}
}

func begin(t *testing.T, release *cluster.Release, args ...string) *run {
	r := prepare(t, release, args...)
	r.start(t)
	return r
}

func (r *run) start(t *testing.T, moreArgs ...string) {
	r.process = r.release.Launch(t, cluster.Replica{Proxy: r.proxy, Args: slices.Concat(r.args, moreArgs)})
	r.process.AwaitReady(t)
}

// restart also forgets the requests so far.
func (r *run) restart(t *testing.T, moreArgs ...string) {
	r.process.Stop(t)
	r.proxy.Reset()
	r.start(t, moreArgs...)
}

const sentinel = "sentinel"

// catchUp returns once the operator has answered a change that was made after all others.
func (r *run) catchUp(t *testing.T) {
	r.create(t, vmcs, sentinel, nil, "")
	r.Await(t, r.vmc(sentinel), ".status.state", "Pending")
	r.Delete(t, r.vmc(sentinel))
}

func (r *run) writesTo(name string) []proxy.Request {
	return slices.DeleteFunc(r.proxy.Writes(), func(write proxy.Request) bool { return write.Name != name })
}

func (r *run) requests(verb, resource string) []proxy.Request {
	return slices.DeleteFunc(r.proxy.Requests(), func(request proxy.Request) bool { return request.Verb != verb || request.Resource != resource })
}

// fail gives every such request the fault, until the next call or Intercept(nil).
func (r *run) fail(verb, resource string, fault proxy.Fault) {
	r.proxy.Intercept(func(request proxy.Request) proxy.Fault {
		if request.Verb == verb && request.Resource == resource {
			return fault
		}
		return proxy.Fault{}
	})
}

func (r *run) whyUnresolved(t cluster.T, name string) string {
	return condition(r.Get(t, r.vmc(name)), "Resolved", "message")
}
