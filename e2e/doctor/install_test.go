package doctor_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/tools/clientcmd"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators"
)

// readerKubeconfig is that of an account that may read everything, and do nothing else until it is given more.
func readerKubeconfig(t *testing.T, c *cluster.Cluster) string {
	c.Kubectl(t, "", "create", "serviceaccount", "reader").Must(t)
	grant(t, c, "reader", "get,list", "*.*")
	config, err := clientcmd.LoadFromFile(c.Kubeconfig)
	require.NoError(t, err)
	for _, user := range config.AuthInfos {
		user.ClientCertificateData, user.ClientKeyData, user.Token = nil, nil, c.Token(t, "default", "reader")
	}
	path := filepath.Join(t.TempDir(), "kubeconfig")
	require.NoError(t, clientcmd.WriteToFile(*config, path))
	return path
}

// grant gives rights to an account of the namespace default, and returns the binding.
func grant(t *testing.T, c *cluster.Cluster, account, verbs, resource string) cluster.Ref {
	name := account + ":" + verbs
	c.Kubectl(t, "", "create", "clusterrole", name, "--verb", verbs, "--resource", resource).Must(t)
	c.Kubectl(t, "", "create", "clusterrolebinding", name, "--clusterrole", name, "--serviceaccount", "default:"+account).Must(t)
	return clusterRoleBindings.Ref("", name)
}

var clusterRoleBindings = cluster.Kind{APIVersion: "rbac.authorization.k8s.io/v1", Kind: "ClusterRoleBinding"}

func TestFromAnEmptyClusterToAWorkingInstall(t *testing.T) {
	t.Parallel()
	c := cluster.Start(t)
	requireFailures(t, c, "mhc-webhook", "CRDs +MachineHealthCheck.cluster.x-k8s.io is not served", "Release +No Deployment")

	c.InstallCRDs(t, operators.CRDs(operators.All)...)
	reader := " --kubeconfig " + readerKubeconfig(t, c)
	for _, operator := range operators.All {
		run(t, c, c.Install(t, operator.Operator, operator.Values))
	}
	awaitVMCs(t, c)
	requireFailures(t, c, "mhc-webhook"+reader, "Rights +The check could not be finished: subjectaccessreviews.* is forbidden")

	// An account with no right to write shows that doctor needs none.
	grant(t, c, "reader", "create", "subjectaccessreviews.authorization.k8s.io")
	for _, operator := range operators.All {
		report := requireFailures(t, c, operator.Operator+reader)
		require.Regexp(t, `Lease fleetops/\S+ is held by \S+\nok +Rights +The account of \S+ has all \d\d+ rights`, report)
		require.NotContains(t, report, "warn")
	}
}

func TestAReleaseThatIsNotAtWork(t *testing.T) {
	t.Parallel()
	release := shared.Install(t, "mhc-webhook", "leaderElection: {leaseDuration: 3s, renewDeadline: 2s, retryPeriod: 500ms}")
	requireFailures(t, shared, "mhc-webhook", "Release +fleetops/mhc-webhook has 0 of 2 replicas ready")

	process := run(t, shared, release)
	process.AwaitLeading(t)
	process.Kill()
	requireFailures(t, shared, "mhc-webhook", "Release +.* nobody has renewed Lease fleetops/mhc-webhook.fleetops.dev for 5.5s")

	release.Upgrade(t, "lookups: false")
	requireFailures(t, shared, "mhc-webhook", "Release +.* has not finished its rollout")
	release.Upgrade(t, "extraArgs: [--lookups=maybe]")
	requireFailures(t, shared, "mhc-webhook", `Release +.* has arguments that the operator refuses: .*"maybe"`)
	release.Upgrade(t, "replicaCount: 0")
	requireFailures(t, shared, "mhc-webhook", "Release +No Deployment")
}

func TestNoClusterIsUnusableAndNoFinding(t *testing.T) {
	t.Parallel()
	result := cluster.Offline(t, "mhc-webhook", "", "doctor", "--kubeconfig", os.DevNull)
	require.Equal(t, 2, result.ExitCode)
	require.Contains(t, result.Stderr, "no cluster to talk to")
}
