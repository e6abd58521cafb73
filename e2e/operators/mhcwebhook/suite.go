// Package mhcwebhook drives mhc-webhook from outside.
package mhcwebhook

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/suite"
)

// Operator is the name of the binary and the chart.
const Operator = "mhc-webhook"

// Suite describes mhc-webhook.
var Suite = suite.Suite{
	Operator: Operator,
	CRDs:     []cluster.CRD{cluster.Machines, cluster.MachineHealthChecks},
	Values:   "webhook: {shutdownDelay: 500ms}",
	Demo:     demo,
	Try: []string{
		"kubectl get machinehealthchecks -n mhc-demo --show-labels",
		"kubectl create --dry-run=server -f operators/mhc-webhook/examples/faulty/denied.yaml",
		"kubectl create --dry-run=server -f operators/mhc-webhook/examples/faulty/warned.yaml",
	},
	Offline: &suite.Offline{Command: "check", Manifests: manifests},
}

// Example returns the path of a file or folder of the operator's examples.
func Example(elements ...string) string {
	return cluster.Path(append([]string{"operators", Operator, "examples"}, elements...)...)
}

// AwaitAdmitting waits until the API server gets answers from both webhooks for writes in namespace.
func AwaitAdmitting(t cluster.T, c *cluster.Cluster, namespace string) {
	t.Helper()
	probe := cluster.Parse(t, cluster.ReadFile(t, Example("faulty", "denied.yaml")))[0]
	cluster.Eventually(t, func(t cluster.T) {
		_, err := c.Client(t, V1Beta2, namespace).Create(t.Context(), probe.Unstructured, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		require.ErrorContains(t, err, "[selector-empty]")
		valid := Healthy(rand.New(rand.NewPCG(1, 1)), V1Beta2, namespace, "probe").Object(t)
		defaulted, err := c.Client(t, V1Beta2, namespace).Create(t.Context(), valid.Unstructured, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		require.NoError(t, err)
		require.Contains(t, defaulted.GetLabels(), ClusterLabel)
	})
}

func demo(t cluster.T, c *cluster.Cluster, say suite.Say) {
	ServeBothVersions(t, c)
	AwaitAdmitting(t, c, metav1.NamespaceDefault)
	c.Kubectl(t, "", "apply", "-f", Example()).Must(t)
	say("Applied two MachineHealthChecks with no labels and no startup timeout. Read back:")
	workers := c.Get(t, V1Beta2.Ref("mhc-demo", "harbour-workers"))
	controlPlane := c.Get(t, V1Beta1.Ref("mhc-demo", "harbour-control-plane"))
	for _, defaulted := range []struct {
		object      cluster.Object
		field, want string
	}{
		{workers, ".spec.checks.nodeStartupTimeoutSeconds", "600"},
		{controlPlane, ".spec.nodeStartupTimeout", "10m0s"},
	} {
		object := defaulted.object
		require.Equal(t, "harbour", object.GetLabels()[ClusterLabel])
		require.Equal(t, defaulted.want, object.Field(defaulted.field))
		say("  %s (%s): %s=%s, %s=%s", object.GetName(), object.GroupVersionKind().Version,
			ClusterLabel, object.GetLabels()[ClusterLabel], defaulted.field[1:], object.Field(defaulted.field))
	}

	denied := c.Kubectl(t, "", "create", "-f", Example("faulty", "denied.yaml"))
	require.NotZero(t, denied.ExitCode)
	require.Contains(t, denied.Stderr, "[range-invalid]")
	say("$ kubectl create -f examples/faulty/denied.yaml\n%s", denied.Stderr)

	var warned cluster.Result
	cluster.Eventually(t, func(t cluster.T) {
		warned = c.Kubectl(t, "", "create", "--dry-run=server", "-f", Example("faulty", "warned.yaml"))
		warned.Must(t)
		require.Regexp(t, `\[condition-healthy\]\n.*\[overlap\]`, warned.Stderr)
	})
	say("$ kubectl create --dry-run=server -f examples/faulty/warned.yaml\n%s%s", warned.Stderr, warned.Stdout)
}

func manifests(random *rand.Rand, documents int) string {
	var text strings.Builder
	for i := range documents {
		check := Healthy(random, Versions[random.IntN(len(Versions))], fmt.Sprintf("team-%d", random.IntN(20)), fmt.Sprintf("check-%d", i))
		document, err := yaml.JSONToYAML(check.JSON())
		if err != nil {
			panic(err) // All JSON is YAML.
		}
		text.WriteString("---\n" + string(document))
	}
	return text.String()
}
