package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators"
)

// startDemo runs the demo on stand-in CRDs, and returns once it has printed until.
func startDemo(t *testing.T, until string, args ...string) (demo *exec.Cmd, temp, printed string) {
	binary := cluster.Path("bin", "demo")
	cluster.Exec(t, exec.Command("go", "build", "-o", binary, ".")).Must(t)
	temp = t.TempDir()
	demo = exec.Command(binary, args...)
	demo.Env = append(os.Environ(), "UPSTREAM_CRDS=", "TMPDIR="+temp)
	demo.Stderr = os.Stderr
	stdout, err := demo.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, demo.Start())
	t.Cleanup(func() { _ = demo.Process.Kill() })

	var output strings.Builder
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		output.WriteString(lines.Text() + "\n")
		if strings.Contains(lines.Text(), until) {
			go func() { _, _ = io.Copy(io.Discard, stdout) }()
			return demo, temp, output.String()
		}
	}
	require.FailNow(t, "the demo never printed "+until, output.String())
	return nil, "", ""
}

// requireNothingLeft looks for the demo's folders, and for processes that have one in their arguments or environment.
func requireNothingLeft(t *testing.T, temp string) {
	left, err := filepath.Glob(filepath.Join(temp, "fleetops-*"))
	require.NoError(t, err)
	require.Empty(t, left)
	cluster.Eventually(t, func(t cluster.T) {
		require.NotContains(t, cluster.Exec(t, exec.Command("ps", "axeww")).Must(t), filepath.Join(temp, "fleetops-"))
	})
}

func TestTheDemoShowsEveryOperatorAndLeavesNothing(t *testing.T) {
	demo, temp, printed := startDemo(t, "Every outcome was read back")
	require.NoError(t, demo.Wait())
	for _, operator := range operators.All {
		require.Regexp(t, "== "+operator.Operator+" ==\n.+", printed)
	}
	require.Regexp(t, `STATE +REACHABLE +VERSION +PROVIDER`, printed)
	requireNothingLeft(t, temp)
}

func TestUpServesASubsetUntilCtrlC(t *testing.T) {
	demo, temp, printed := startDemo(t, "export KUBECONFIG=", "--stay", "vmc-status")
	require.NotContains(t, printed, "crd-upgrade")
	_, kubeconfig, _ := strings.Cut(printed, "export KUBECONFIG=")
	get := exec.Command(cluster.Tool(t, "kubectl"), "--kubeconfig", strings.TrimSpace(kubeconfig), "--cache-dir", t.TempDir(), "get", "vmc", "-A")
	require.Contains(t, cluster.Exec(t, get).Must(t), "Provisioned")

	require.NoError(t, demo.Process.Signal(os.Interrupt))
	require.Error(t, demo.Wait())
	requireNothingLeft(t, temp)
}

func TestUnderUpHelmRestartsStopsAndStartsAnOperator(t *testing.T) {
	demo, temp, printed := startDemo(t, "helm upgrade", "--stay", "mhc-webhook")
	after := func(prefix string) string { return regexp.MustCompile(prefix + `(\S+)`).FindStringSubmatch(printed)[1] }
	run := func(t cluster.T, program string, args ...string) cluster.Result {
		command := exec.Command(program, args...)
		command.Dir, command.Env = cluster.Path(), []string{"KUBECONFIG=" + after("KUBECONFIG="), "HOME=" + temp}
		return cluster.Exec(t, command)
	}
	helm := func(args ...string) {
		run(t, cluster.Tool(t, "helm"), append(args, "--namespace", "fleetops")...).Must(t)
	}
	requireDenied := func(minimum string) {
		check := filepath.Join(t.TempDir(), "check.yaml")
		require.NoError(t, os.WriteFile(check, []byte(`{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineHealthCheck, metadata: {name: a, namespace: default},
  spec: {clusterName: a, selector: {matchLabels: {pool: a}}, checks: {nodeStartupTimeoutSeconds: 60}}}`), 0o600))
		cluster.Eventually(t, func(t cluster.T) {
			require.Regexp(t, "must be at least "+minimum, run(t, cluster.Tool(t, "kubectl"), "create", "--dry-run=server", "-f", check).Stderr)
		})
	}

	helm("upgrade", "mhc-webhook", "charts/mhc-webhook", "--reuse-values", "--set", "minNodeStartupTimeout=5m", "--wait")
	requireDenied("300s")
	require.Contains(t, cluster.ReadFile(t, after("logs to ")), "Starting")
	run(t, cluster.Binary(t, "mhc-webhook"), "doctor").Must(t)

	helm("uninstall", "mhc-webhook")
	cluster.Eventually(t, func(t cluster.T) {
		require.NotRegexp(t, "--min-node-startup-timeout.*"+regexp.QuoteMeta(temp), cluster.Exec(t, exec.Command("ps", "axww")).Must(t))
	})
	helm("install", "fleetops", "charts/fleetops", "--set", "mhc-webhook.enabled=true,mhc-webhook.minNodeStartupTimeout=7m", "--wait")
	requireDenied("420s")

	require.NoError(t, demo.Process.Signal(os.Interrupt))
	require.Error(t, demo.Wait())
	requireNothingLeft(t, temp)
}

func TestCtrlCDuringSetUpLeavesNothing(t *testing.T) {
	demo, temp, _ := startDemo(t, "helm install")
	require.NoError(t, demo.Process.Signal(os.Interrupt))
	require.Error(t, demo.Wait())
	requireNothingLeft(t, temp)
}
