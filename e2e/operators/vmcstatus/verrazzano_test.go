package vmcstatus

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
)

func TestVerrazzanosVMCIsLeftAloneUntilTakenOver(t *testing.T) {
	const finalizer = "managedcluster.verrazzano.io"
	r := begin(t, plain)
	r.create(t, vmcs, "theirs", nil, "status: {conditions: ["+foreignCondition+"]}")
	r.await(t, "theirs", row{"Pending", "Unknown", "", "Imported", "True"})

	r.Patch(t, r.vmc("theirs"), "metadata: {finalizers: ["+finalizer+"]}")
	r.Await(t, r.vmc("theirs"), ".status.conditions[*].type", "Ready")
	r.heartbeat(t, "theirs", time.Now().Add(time.Hour), "v1.27.3")
	r.catchUp(t)
	r.shows(t, "theirs", row{"Pending", "", "v1.27.3", "Imported", ""})
	r.AwaitEvent(t, r.vmc("theirs"), "ManagedByVerrazzano")
	require.Len(t, r.Events(t, r.vmc("theirs")), 1)
	metrics := r.process.Metrics(t)
	require.Equal(t, []float64{1}, metrics.Values("vmc_status_info", "vmc=theirs"))
	require.Empty(t, metrics.Values("vmc_status_heartbeat_timestamp_seconds"))

	r.restart(t, "--take-over")
	r.await(t, "theirs", row{"Active", "True", "v1.27.3", "Imported", "True"})
	require.Equal(t, []string{finalizer}, r.Get(t, r.vmc("theirs")).GetFinalizers())
}

// checkFinalizerScript runs the manual's script, which acts on every namespace of the cluster.
func checkFinalizerScript(t *testing.T, s fixture) {
	s.createRunning(t, "left", "v1.34.2")
	s.Patch(t, s.vmc("left"), "metadata: {finalizers: [managedcluster.verrazzano.io]}")
	s.Patch(t, s.cluster("left"), "metadata: {finalizers: [test.fleetops.dev/hold, verrazzano.io/capi-cluster]}")

	script := regexp.MustCompile("(?s)drop_finalizer\\(\\)[^`]+").FindString(cluster.ReadFile(t, cluster.Path("docs", "hand-overs.md")))
	shell := exec.Command("sh", "-ec", script)
	shell.Env = []string{"KUBECONFIG=" + s.Kubeconfig, "HOME=" + t.TempDir(), "PATH=" + filepath.Dir(cluster.Tool(t, "kubectl")) + ":" + os.Getenv("PATH")}
	cluster.Exec(t, shell).Must(t)
	require.Empty(t, s.Get(t, s.vmc("left")).GetFinalizers())
	require.Equal(t, []string{"test.fleetops.dev/hold"}, s.Get(t, s.cluster("left")).GetFinalizers())
}
