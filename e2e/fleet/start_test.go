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
			{"--leader-elect=true", "no cluster to talk to", 1},
			{"--kubeconfig=" + kubeconfig + ".missing", "no such file", 1},
			{"--kubeconfig=" + kubeconfig, "cannot reach the API server at http://" + nowhere, 1},
		} {
			result := cluster.Offline(t, operator.Operator, "", test.arg)
			require.Equal(t, test.status, result.ExitCode, result)
			require.Contains(t, result.Stderr, test.message, result.Command)
			require.Equal(t, 1, strings.Count(result.Stderr, "\n"), result)
		}
		version := cluster.ReadFile(t, cluster.Path("operators", operator.Operator, "VERSION"))
		require.Equal(t, operator.Operator+" "+strings.TrimSpace(version)+"\n", cluster.Offline(t, operator.Operator, "", "--version").Must(t))
	}
}

func TestAMissingPermissionEndsTheStartAndIsNamed(t *testing.T) {
	forEachController(t, func(t *testing.T, s site) {
		release := s.install(t, "release")
		for arg, message := range map[string]string{
			"--leader-election-namespace=default": `missing permission to get leases.coordination.k8s.io in namespace "default"`,
			"--watch-namespace=default":           `missing permission to watch .* is forbidden: .* in the namespace "default"`,
		} {
			process := release.Launch(t, cluster.Replica{Args: []string{arg}})
			require.Equal(t, 1, process.AwaitExit(t))
			require.Regexp(t, "(?m)^"+s.Operator+": "+message, process.Log())
			require.Empty(t, process.Proxy.Writes())
		}
	})
}

func TestBadCredentialsEndTheStart(t *testing.T) {
	t.Parallel()
	operator := operators.Controllers()[0]
	between := local.NewProxy(t)
	between.Intercept(func(proxy.Request) proxy.Fault { return proxy.Fault{Status: http.StatusUnauthorized} })
	process := site{Suite: operator, namespace: local.Namespace(t)}.install(t, "release").Launch(t, cluster.Replica{Proxy: between})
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
