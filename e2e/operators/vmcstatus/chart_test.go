package vmcstatus

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
)

func TestKubectlShowsTheColumns(t *testing.T) {
	r := begin(t, full)
	r.createControlPlane(t, "prod", "v1.34.2")
	r.createCluster(t, "prod", nil)
	r.await(t, "prod", provisioned("v1.34.2"))
	require.Regexp(t, `^NAME +STATE +REACHABLE +VERSION +PROVIDER +AVAILABLE +UPGRADING +AGE\nprod +Provisioned +Unknown +v1.34.2 +`+kubeadmOnDocker+` +Unknown +True +\d`,
		r.Kubectl(t, "", "get", "vmc", "--namespace", r.namespace).Must(t))
	for selector, want := range map[string]int{"status.state=Provisioned": 1, "status.state=Failed": 0, "status.provider=Imported": 0} {
		names := r.Kubectl(t, "", "get", "vmc", "--namespace", r.namespace, "--field-selector", selector, "-o", "name").Must(t)
		require.Len(t, strings.Fields(names), want, selector)
	}
}

func TestRightsFollowTheFeatures(t *testing.T) {
	t.Parallel()
	for _, right := range [][]string{{"get", "secrets"}, {"create", "vmc"}, {"patch", "vmc"}, {"delete", "vmc"}} {
		require.False(t, plain.Can(t, right...), right)
		require.True(t, full.Can(t, right...), right)
	}
	for _, right := range [][]string{{"list", "secrets"}, {"patch", "clusters"}, {"create", "clusterprofiles"}, {"create", "crd"}, {"patch", "crd/" + cluster.Clusters.Name()}, {"delete", "crd/" + OurCRD.Name()}} {
		require.False(t, full.Can(t, right...), right)
	}
}

func TestBadFlagsAreRefusedAtStart(t *testing.T) {
	t.Parallel()
	for message, args := range map[string][]string{
		"--discover cannot be used with --watch-label-selector": {"--discover", "--watch-label-selector=shard=east"},
		`--discover-selector "env in"`:                          {"--discover", "--discover-selector=env in"},
		"need --cluster-profiles":                               {"--cluster-profiles-access"},
		`"a/b" is not a namespace name`:                         {"--cluster-profiles", "--cluster-profiles-namespace=a/b"},
		"--agent-timeout must be above zero":                    {"--agent-timeout=0s"},
	} {
		result := cluster.Offline(t, operator, "", args...)
		require.Equal(t, 2, result.ExitCode, result)
		require.Contains(t, result.Stderr, message)
	}
	rendered := local.Helm(t, "", "template", cluster.Path("charts", operator), "--set", "discover=true,watchLabelSelector=shard")
	require.Contains(t, rendered.Stderr, "discover cannot be used with watchLabelSelector")
}
