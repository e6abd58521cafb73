// Package pods runs the packaged charts and images in a cluster that has a
// kubelet and Kubernetes' own controllers. It sees the operators only through
// the API server. docs/testing.md says how to run it.
package pods

import (
	"context"
	"fmt"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators"
)

// Home is the operators' namespace. It enforces Pod Security's restricted level.
const Home = "fleetops"

// Built-in kinds.
var (
	Namespaces = cluster.Kind{APIVersion: "v1", Kind: "Namespace"}
	Pods       = cluster.Kind{APIVersion: "v1", Kind: "Pod"}
)

// Fixture is the throwaway cluster, with the other projects' CRDs and the namespace Home.
type Fixture struct{ *cluster.Cluster }

// SetUp prepares the cluster that $KUBECONFIG names. Once t ends, it is accepted for another run.
func SetUp(t cluster.T) Fixture {
	t.Helper()
	f := Fixture{cluster.ConnectThrowaway(t)}
	for _, suite := range operators.All {
		Current.Chart(t, suite.Operator)
		Released.Chart(t, suite.Operator)
	}
	f.InstallCRDs(t, operators.CRDs(operators.All)...)
	f.Create(t, fmt.Sprintf("apiVersion: v1\nkind: Namespace\nmetadata: {name: %s, labels: {pod-security.kubernetes.io/enforce: restricted}}", Home))
	cleanUp(t, func(t cluster.T) { f.DeleteNamespace(t, Home) })
	return f
}

// Namespace creates a namespace, and deletes it when t ends. Call it after
// Install, so that the operator is still there to remove its finalizers.
func (f Fixture) Namespace(t cluster.T) string {
	t.Helper()
	name := f.Cluster.Namespace(t)
	cleanUp(t, func(cleaning cluster.T) {
		if !f.Exists(cleaning, Namespaces.Ref("", name)) {
			return
		}
		if t.Failed() {
			t.Logf("In %s:\n%s", name, f.Kubectl(cleaning, "", "get", "pods,jobs,events", "--namespace", name).Stdout)
		}
		f.DeleteNamespace(cleaning, name)
	})
	return name
}

// DeleteNamespace deletes a namespace, and waits until it is gone.
func (f Fixture) DeleteNamespace(t cluster.T, name string) {
	t.Helper()
	ref := Namespaces.Ref("", name)
	f.Delete(t, ref)
	f.AwaitGone(t, ref)
}

// AwaitGone waits until none of the objects exists.
func (f Fixture) AwaitGone(t cluster.T, refs ...cluster.Ref) {
	t.Helper()
	cluster.Eventually(t, func(t cluster.T) {
		for _, ref := range refs {
			if f.Exists(t, ref) {
				left := f.Get(t, ref)
				require.FailNow(t, ref.String()+" is still there", "finalizers: %v\nstatus: %s", left.GetFinalizers(), left.Field(".status"))
			}
		}
	})
}

// cleanUp gives a clean-up a T whose context, unlike t's by then, is not cancelled.
func cleanUp(t cluster.T, body func(t cluster.T)) {
	t.Cleanup(func() {
		if report := cluster.Try(context.WithoutCancel(t.Context()), body); report != nil {
			t.Errorf("cleaning up: %v", report)
		}
	})
}
