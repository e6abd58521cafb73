// Package doctor_test breaks installs in the ways that people do, and reads what doctor says.
package doctor_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators"
)

// shared has every CRD. doctor looks at all releases of its operator, so each parallel test has an operator to itself.
var shared *cluster.Cluster

func TestMain(m *testing.M) {
	cluster.TestMain(m, func(t cluster.T) { shared = cluster.Start(t, operators.CRDs(operators.All)...) })
}

var deployments = cluster.Kind{APIVersion: "apps/v1", Kind: "Deployment"}

// run starts a release and reports it ready, as its Deployment's controller would.
func run(t *testing.T, c *cluster.Cluster, release *cluster.Release) *cluster.Process {
	process := release.Start(t)
	reportReady(t, c, release)
	return process
}

func reportReady(t *testing.T, c *cluster.Cluster, release *cluster.Release) {
	c.ReportStatus(t, new(release.Deployment(t)), true)
}

// withoutLease installs a release that doctor takes for running, with no process behind it.
func withoutLease(t *testing.T, operator, name string, values ...string) *cluster.Release {
	release := shared.InstallChart(t, cluster.Chart{Operator: operator, Release: name, Values: append(values, "leaderElection: {enabled: false}")})
	reportReady(t, shared, release)
	return release
}

func upgrade(t *testing.T, release *cluster.Release, values string) {
	release.Upgrade(t, values)
	reportReady(t, shared, release)
}

// upstream creates the Deployment of another project's controller, with the label app=NAME and the account NAME.
func upstream(t *testing.T, name string) cluster.Ref {
	created := shared.Create(t, fmt.Sprintf(`
apiVersion: apps/v1
kind: Deployment
metadata: {name: %s, namespace: default, labels: {app: %[1]s}}
spec:
  selector: {matchLabels: {app: %[1]s}}
  template:
    metadata: {labels: {app: %[1]s}}
    spec: {serviceAccountName: %[1]s, containers: [{name: manager, image: localhost/manager}]}
`, name))
	return created[0].Ref()
}

// requireFailures runs doctor with args, which start with the operator. It expects one failure for each pattern, with a fix, and no other.
func requireFailures(t *testing.T, c *cluster.Cluster, args string, patterns ...string) (report string) {
	t.Helper()
	words := strings.Fields(args)
	result := c.Command(t, words[0], append([]string{"doctor"}, words[1:]...)...)
	report = result.Stdout + result.Stderr
	t.Log("\n" + report)
	require.Equal(t, min(len(patterns), 1), result.ExitCode)
	require.Contains(t, report, fmt.Sprintf("Failures: %d\n", len(patterns)))
	for _, pattern := range patterns {
		require.Regexp(t, `(?m)^FAIL +`+pattern+`.*\n +Fix: \S`, report)
	}
	return report
}

func awaitVMCs(t *testing.T, c *cluster.Cluster) {
	cluster.Eventually(t, func(t cluster.T) {
		require.Contains(t, c.Kubectl(t, "", "api-resources", "--api-group", "clusters.verrazzano.io").Must(t), "VerrazzanoManagedCluster")
	})
}

func refOf(deployment appsv1.Deployment) cluster.Ref {
	return deployments.Ref(deployment.Namespace, deployment.Name)
}
