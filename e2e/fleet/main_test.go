// Package fleet_test checks what every operator promises alike: a clear start,
// leader election, quiet, shards and dry runs.
package fleet_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators"
	"fleetops.dev/e2e/proxy"
	"fleetops.dev/e2e/suite"
)

var local *cluster.Cluster

func TestMain(m *testing.M) {
	cluster.TestMain(m, func(t cluster.T) {
		local = cluster.Start(t, operators.CRDs(operators.All)...)
		// The first release of a chart brings its CRD. These are never started.
		for _, operator := range operators.Controllers() {
			local.Install(t, operator.Operator)
		}
	})
}

// fixture is one controller with a namespace to itself.
type fixture struct {
	suite.Suite
	fleet     suite.Fleet
	namespace string
}

func forEachController(t *testing.T, test func(*testing.T, fixture)) {
	t.Parallel()
	for _, operator := range operators.Controllers() {
		t.Run(operator.Operator, func(t *testing.T) {
			t.Parallel()
			test(t, fixture{operator, operator.Fleet(t, local), local.Namespace(t)})
		})
	}
}

// install makes a release that watches the fixture's namespace, unless values say otherwise.
func (s fixture) install(t *testing.T, release string, values ...string) *cluster.Release {
	values = append([]string{s.Values, fmt.Sprintf("watchNamespaces: [%s]", s.namespace)}, values...)
	return local.InstallChart(t, cluster.Chart{Operator: s.Operator, Release: release, Namespace: s.namespace + "-system", Values: values})
}

func (s fixture) populate(t *testing.T, prefix string, size int, labels map[string]string) []cluster.Ref {
	return s.fleet.Populate(t, suite.Population{Size: size, Seed: 1, Prefix: s.namespace + "-" + prefix, Namespaces: []string{s.namespace}, Labels: labels})
}

func about(requests []proxy.Request, name string) []proxy.Request {
	return slices.DeleteFunc(slices.Clone(requests), func(r proxy.Request) bool { return !strings.Contains(r.URI+string(r.Body), name) })
}

func withVerb(requests []proxy.Request, verbs ...string) []proxy.Request {
	return slices.DeleteFunc(slices.Clone(requests), func(r proxy.Request) bool { return !slices.Contains(verbs, r.Verb) })
}
