package pods_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators"
	"fleetops.dev/e2e/operators/mhcwebhook"
	"fleetops.dev/e2e/pods"
)

// The cases share one install of all five, because starting pods is what takes the time.
func TestAFreshInstall(t *testing.T) {
	values := map[string][]string{
		"crd-upgrade":     {jobValues, "historyLimit: 1"},
		"hcp-healthcheck": {"{successes: 2, interval: 1s}"},
		"vmc-status":      {pods.Discovering},
	}
	installed := map[string]pods.Operator{}
	for _, suite := range operators.All {
		installed[suite.Operator] = f.Install(t, pods.Current, suite.Operator, values[suite.Operator]...)
	}
	allRun := func(t *testing.T) {
		for _, operator := range installed {
			operator.AwaitRunning(t, pods.Current)
		}
	}
	ready := t.Run("becomes ready under restricted Pod Security", func(t *testing.T) {
		requireRestricted(t)
		allRun(t)
		mhcwebhook.AwaitAdmitting(t, f.Cluster, metav1.NamespaceDefault)
	})
	require.True(t, ready)

	together(t, "at work", map[string]func(*testing.T){
		"a Job succeeds":                             testJobSucceeds,
		"a Job fails and is retried":                 testJobFails,
		"a Job with a TTL of 0 keeps its outcome":    testJobDeletedAtOnce,
		"a Job outlives its trigger":                 testJobOutlivesItsTrigger,
		"a verdict goes with its control plane":      testVerdictIsCollected,
		"an install and its set go with the Cluster": testInstallIsCollected,
		"a namespace can be deleted with work in it": testBusyNamespaceCanBeDeleted,
	})
	t.Run("has not restarted", allRun)
	together(t, "with the operator down", map[string]func(*testing.T){
		"a discovered VMC goes with its Cluster":  func(t *testing.T) { testVMCIsCollected(t, installed["vmc-status"]) },
		"a Job with a TTL of 0 keeps its outcome": func(t *testing.T) { testJobDeletedUnseen(t, installed["crd-upgrade"]) },
	})
}

// together runs the cases at the same time, and returns when all have ended.
func together(t *testing.T, group string, cases map[string]func(*testing.T)) {
	t.Run(group, func(t *testing.T) {
		for name, test := range cases {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				test(t)
			})
		}
	})
}

// requireRestricted shows that the level is enforced: the baseline level would admit this pod.
func requireRestricted(t *testing.T) {
	pod := cluster.Parse(t, "apiVersion: v1\nkind: Pod\nmetadata: {name: plain}\nspec: {containers: [{name: plain, image: none}]}")[0]
	// Until the namespace has its default ServiceAccount, the pod is refused for that.
	cluster.Eventually(t, func(t cluster.T) {
		_, err := f.Client(t, pods.Pods, pods.Home).Create(t.Context(), pod.Unstructured, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		require.ErrorContains(t, err, `violates PodSecurity "restricted`)
	})
}
