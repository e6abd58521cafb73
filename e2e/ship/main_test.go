// Package ship_test checks what a platform team gets: the charts, their alerts
// and dashboards, and releases that are upgraded one at a time.
package ship_test

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators"
	"fleetops.dev/e2e/suite"
)

const (
	home = "fleetops"
	// everyObject turns on each optional object of the library.
	everyObject = `
serviceMonitor: {enabled: true}
prometheusRule: {enabled: true}
dashboard: {enabled: true}
networkPolicy: {enabled: true}
`
)

var (
	serviceMonitors = monitoringCRD("ServiceMonitor", "servicemonitors")
	prometheusRules = monitoringCRD("PrometheusRule", "prometheusrules")

	// local runs all five with everyObject, and their demos have been played.
	local     *cluster.Cluster
	releases  = map[string]*cluster.Release{}
	processes = map[string]*cluster.Process{}
)

func monitoringCRD(kind, plural string) cluster.CRD {
	return cluster.CRD{Group: "monitoring.coreos.com", Versions: []string{"v1"}, Kind: kind, Plural: plural}
}

func TestMain(m *testing.M) {
	cluster.TestMain(m, func(t cluster.T) {
		local = cluster.Start(t, append(operators.CRDs(operators.All), serviceMonitors, prometheusRules)...)
		local.Create(t, "{apiVersion: v1, kind: Namespace, metadata: {name: "+home+", labels: {pod-security.kubernetes.io/enforce: restricted}}}")
		var mu sync.Mutex
		together(t, operators.All, func(operator suite.Suite) {
			release := local.Install(t, operator.Operator, operator.Values, operator.DemoValues, everyObject)
			process := release.Start(t)
			operator.Demo(t, local, func(string, ...any) {})
			mu.Lock()
			defer mu.Unlock()
			releases[operator.Operator], processes[operator.Operator] = release, process
		})
	})
}

// together is cluster.Parallel for work whose processes must last as long as t.
func together(t cluster.T, suites []suite.Suite, each func(suite.Suite)) {
	var running sync.WaitGroup
	for _, operator := range suites {
		running.Go(func() { each(operator) })
	}
	running.Wait()
	if t.Failed() {
		t.FailNow()
	}
}

func forEach(t *testing.T, suites []suite.Suite, test func(t *testing.T, operator string)) {
	t.Parallel()
	require.NotEmpty(t, suites)
	for _, operator := range suites {
		t.Run(operator.Operator, func(t *testing.T) {
			t.Parallel()
			test(t, operator.Operator)
		})
	}
}

// anyController stands for all charts in tests of the library.
func anyController() string { return operators.Controllers()[0].Operator }

func template(t *testing.T, operator, values string, args ...string) cluster.Result {
	return local.Helm(t, values, append([]string{"template", cluster.Path("charts", operator), "--namespace", home, "--values", "-"}, args...)...)
}

type manifests []cluster.Object

func render(t *testing.T, operator, values string, args ...string) manifests {
	return cluster.Parse(t, template(t, operator, values, args...).Must(t))
}

func (m manifests) ofKind(kinds ...string) manifests {
	return slices.DeleteFunc(slices.Clone(m), func(object cluster.Object) bool { return !slices.Contains(kinds, object.GetKind()) })
}

func (m manifests) pod(t *testing.T) corev1.PodTemplateSpec {
	deployments := m.ofKind("Deployment")
	require.Len(t, deployments, 1)
	var deployment appsv1.Deployment
	deployments[0].Into(t, &deployment)
	return deployment.Spec.Template
}

func (m manifests) container(t *testing.T) corev1.Container { return m.pod(t).Spec.Containers[0] }

// installed returns the release's one object of a kind, from the API server.
func installed(t *testing.T, operator string, kind cluster.Kind, selectors ...string) cluster.Object {
	objects := local.List(t, kind, home, append(selectors, "app.kubernetes.io/instance="+operator)...)
	require.Len(t, objects, 1, kind.Kind)
	return objects[0]
}

func versionOf(t *testing.T, operator string) string {
	return strings.TrimSpace(cluster.ReadFile(t, cluster.Path("operators", operator, "VERSION")))
}
