package fleet_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators"
	"fleetops.dev/e2e/proxy"
	"fleetops.dev/e2e/suite"
)

func TestABadStartGivesOneClearMessage(t *testing.T) {
	t.Parallel()
	nowhere, kubeconfig := cluster.FreeAddress(t), filepath.Join(t.TempDir(), "kubeconfig")
	require.NoError(t, os.WriteFile(kubeconfig, fmt.Appendf(nil,
		"clusters: [{name: c, cluster: {server: 'http://%s'}}]\ncontexts: [{name: c, context: {cluster: c}}]\ncurrent-context: c\n", nowhere), 0o600))

	for _, operator := range operators.All {
		for _, test := range []struct {
			arg, message string
			status       int
		}{
			{"--no-such-flag", "unknown flag: --no-such-flag", 2},
			{"--leader-elect=perhaps", "--leader-elect", 2},
			{"--zap-log-level=loud", "--zap-log-level", 2},
			{"--metrics-bind-address=8443", "--metrics-bind-address must be HOST:PORT", 2},
			{"frobnicate", `unknown command "frobnicate"`, 2},
			{"--leader-election-renew-deadline=20s", "must be longer than --leader-election-renew-deadline", 2},
			{"--leader-election-retry-period=0s", "--leader-election-retry-period must be above 0", 2},
			{"--leader-elect=true", "the operator runs only with --kubeconfig or --context", 2},
			{"--context=", "no cluster to talk to", 1},
			{"--kubeconfig=" + kubeconfig + ".missing", "no such file", 1},
			{"--kubeconfig=" + kubeconfig, "cannot reach the API server at http://" + nowhere, 1},
		} {
			result := cluster.Offline(t, operator.Operator, "", test.arg)
			require.Equal(t, test.status, result.ExitCode, result)
			require.Contains(t, result.Stderr, test.message, result.Command)
			require.Equal(t, 1, strings.Count(result.Stderr, "\n"), result)
		}
		require.Contains(t, cluster.Offline(t, operator.Operator, "").Must(t), "Usage:")
		version := cluster.ReadFile(t, cluster.Path("operators", operator.Operator, "VERSION"))
		require.Equal(t, operator.Operator+" "+strings.TrimSpace(version)+"\n", cluster.Offline(t, operator.Operator, "", "--version").Must(t))
	}
}

func TestAMissingPermissionEndsTheStartAndIsNamed(t *testing.T) {
	forEachController(t, func(t *testing.T, s fixture) {
		release := s.install(t, "release")
		expect := func(message string, args ...string) {
			process := release.Launch(t, cluster.Replica{Args: args})
			require.Equal(t, 1, process.AwaitExit(t))
			require.Regexp(t, "(?m)^"+s.Operator+": "+message, process.Log())
			require.Empty(t, about(process.Proxy.Writes(), s.namespace))
		}
		expect(`missing permission to get leases.coordination.k8s.io in namespace "default"`, "--leader-election-namespace=default")
		s.revokeRights(t, release, s.namespace)
		expect(`missing permission to watch .* is forbidden: .* in the namespace "` + s.namespace + `"`)
	})
}

func TestANamespaceThatCannotBeReadIsLeftOutAndReported(t *testing.T) {
	forEachController(t, func(t *testing.T, kept fixture) {
		lost := kept
		lost.namespace = local.Namespace(t)
		both := fmt.Sprintf("watchNamespaces: [%s, %s]", kept.namespace, lost.namespace)
		release := kept.install(t, "release", both)
		lost.populate(t, "unit", 1, nil)
		kept.revokeRights(t, release, lost.namespace)

		process := release.Start(t)
		kept.populate(t, "unit", 1, nil)
		kept.fleet.AwaitRest(t, local, kept.namespace, 1)
		require.Contains(t, process.Log(), "Leaving a namespace out")
		require.Equal(t, []float64{1}, process.Metrics(t).Values("fleetops_namespace_forbidden", "namespace="+lost.namespace))

		release.Upgrade(t, both)
		lost.fleet.AwaitRest(t, local, lost.namespace, 1)
		require.Equal(t, []float64{0, 0}, process.Metrics(t).Values("fleetops_namespace_forbidden"))
	})
}

// revokeRights does to a release what deleting the namespace does.
func (s fixture) revokeRights(t *testing.T, release *cluster.Release, namespace string) {
	local.Kubectl(t, "", "delete", "rolebindings", "--all", "--namespace", namespace).Must(t)
	cluster.Eventually(t, func(t cluster.T) {
		require.False(t, release.Can(t, "list", s.fleet.Main.Kind, "--namespace", namespace))
	})
}

func TestBadCredentialsEndTheStart(t *testing.T) {
	t.Parallel()
	operator := operators.Controllers()[0]
	between := local.NewProxy(t)
	between.Intercept(func(proxy.Request) proxy.Fault { return proxy.Fault{Status: http.StatusUnauthorized} })
	process := fixture{Suite: operator, namespace: local.Namespace(t)}.install(t, "release").Launch(t, cluster.Replica{Proxy: between})
	require.Equal(t, 1, process.AwaitExit(t))
	require.Contains(t, process.Log(), "does not accept our credentials")
}

func TestWorkBeginsWhenTheCRDsArrive(t *testing.T) {
	t.Parallel()
	bare := cluster.Start(t)
	processes := map[string]*cluster.Process{}
	for _, operator := range operators.All {
		processes[operator.Operator] = bare.Install(t, operator.Operator, operator.Values).Start(t)
	}
	bare.InstallCRDs(t, operators.CRDs(operators.All)...)
	for _, operator := range operators.Controllers() {
		fleet, namespace := operator.Fleet(t, bare), bare.Namespace(t)
		fleet.Populate(t, suite.Population{Size: 1, Prefix: operator.Operator, Namespaces: []string{namespace}})
		fleet.AwaitRest(t, bare, namespace, 1)
		require.Contains(t, processes[operator.Operator].Log(), "Waiting for a CRD")
	}
}
