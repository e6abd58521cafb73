package hcphealthcheck

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"fleetops.dev/e2e/cluster"
)

const notLive = "ready=true reason=ProbesPassed count=3 live=false liveReason=BadStatus"

// startWait runs the wait subcommand in the background. awaitLine waits for it to print text.
func (f *fixture) startWait() (command *exec.Cmd, awaitLine func(text string)) {
	output, err := os.Create(filepath.Join(f.t.TempDir(), "output"))
	require.NoError(f.t, err)
	defer output.Close()
	command = exec.CommandContext(f.t.Context(), cluster.Binary(f.t, name), "wait", f.namespace+"/"+f.name, "--timeout=3m", "--kubeconfig="+c.Kubeconfig)
	command.Stdout, command.Stderr = output, output
	require.NoError(f.t, command.Start())
	return command, func(text string) {
		cluster.Eventually(f.t, func(t cluster.T) { require.Equal(t, 1, strings.Count(cluster.ReadFile(t, output.Name()), text)) })
	}
}

func TestWaitPrintsEachReasonAndEndsWhenReady(t *testing.T) {
	f := newFixture(t, http.StatusServiceUnavailable)
	command, awaitLine := f.startWait()
	awaitLine("NotFound: ")
	f.create(t, c)
	awaitLine("BadStatus: ")
	f.answer(http.StatusOK)
	require.NoError(t, command.Wait())
	for _, reason := range []string{"NotFound: ", "BadStatus: ", "ProbesPassed: "} {
		awaitLine(reason)
	}
}

func TestWaitDoesNotPassAControlPlaneThatIsDown(t *testing.T) {
	f := readyFixture(t)
	f.answer(http.StatusInternalServerError)
	f.await(notLive)
	result := c.Command(t, name, "wait", f.namespace+"/main", "--timeout=1s")
	assert.Equal(t, 1, result.ExitCode)
	assert.Contains(t, result.Stderr, "is not ready after 1s")

	command, awaitLine := f.startWait()
	awaitLine("NotLive: ")
	f.answer(http.StatusOK)
	require.NoError(t, command.Wait())
}

func TestAnOldVerdictIsNotShownAsCurrent(t *testing.T) {
	f := newFixture(t, http.StatusOK)
	f.labels = unshared
	values := fmt.Sprintf("{watchNamespaces: [%s], watchLabelSelector: own}", f.namespace)
	own := c.InstallChart(t, cluster.Chart{Operator: name, Namespace: f.namespace, Values: []string{Suite.Values, values}})
	process := own.Start(t)
	f.create(t, c)
	f.await(passed)
	list := func(t cluster.T) string { return c.Command(t, name, "list", "-n", f.namespace).Must(t) }
	const current, old = `main +true +ProbesPassed +3 +true `, `main +false +NotChecked +3 +- `
	assert.Regexp(t, current, list(t))

	// The shared release still holds its Lease, but its shard lacks this control plane.
	process.Stop(t)
	assert.Regexp(t, old, list(t))
	command, awaitLine := f.startWait()
	awaitLine("NotChecked: No operator is checking")
	process = own.Start(t)
	require.NoError(t, command.Wait())
	assert.Empty(t, f.writes(process))

	process.Kill()
	lease := c.List(t, cluster.Leases, f.namespace)[0].Ref()
	c.Patch(t, lease, `spec: {renewTime: "2020-01-01T00:00:00.000000Z"}`)
	assert.Regexp(t, old, list(t))

	// The release's own account may read the verdict, and may not list Leases.
	token := c.Token(t, f.namespace, own.Deployment(t).Spec.Template.Spec.ServiceAccountName)
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	require.NoError(t, clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:  map[string]*clientcmdapi.Cluster{"test": {Server: c.Config.Host, CertificateAuthorityData: c.Config.CAData}},
		AuthInfos: map[string]*clientcmdapi.AuthInfo{"test": {Token: token}},
		Contexts:  map[string]*clientcmdapi.Context{"test": {Cluster: "test", AuthInfo: "test"}}, CurrentContext: "test",
	}, kubeconfig))
	for _, args := range [][]string{{"list", "-n", f.namespace}, {"wait", f.namespace + "/main", "--timeout=1m"}} {
		result := c.Command(t, name, append(args, "--kubeconfig="+kubeconfig)...)
		assert.Contains(t, result.Must(t), "ProbesPassed")
		assert.Contains(t, result.Stderr, "Cannot tell whether an operator is checking")
	}
	assert.Equal(t, 2, c.Command(t, name, "wait", "default/main", "--kubeconfig="+kubeconfig).ExitCode)

	// An operator without leader election checks it again, whatever the old Lease says.
	f.ownOperator()
	cluster.Eventually(t, func(t cluster.T) { require.Regexp(t, current, list(t)) })
}

func TestALeaseThatIsRenewedByASlowClockIsCurrent(t *testing.T) {
	f := newFixture(t, http.StatusOK)
	process := f.ownOperator()
	f.create(t, c)
	f.await(passed)
	process.Kill()
	c.Patch(t, verdictOf(f.ref()), "metadata: {annotations: {fleetops.dev/leaseless: null}}")
	lease := c.Create(t, fmt.Sprintf(`
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {namespace: %s, name: hcp-healthcheck.fleetops.dev-slow, annotations: {fleetops.dev/watch-namespaces: %[1]s}}
spec: {holderIdentity: slow, leaseDurationSeconds: 17, renewTime: "2020-01-01T00:00:00.000000Z"}`, f.namespace))[0].Ref()

	command, awaitLine := f.startWait()
	ended := make(chan error, 1)
	go func() { ended <- command.Wait() }()
	for renewals := 1; len(ended) == 0; renewals++ {
		c.Patch(t, lease, fmt.Sprintf(`spec: {renewTime: "2020-01-01T00:00:00.%06dZ"}`, renewals))
		cluster.Sleep(t, quiet)
	}
	require.NoError(t, <-ended)
	awaitLine("ProbesPassed: ")
}
