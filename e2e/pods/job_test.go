package pods_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators/crdupgrade"
	"fleetops.dev/e2e/pods"
)

// requireEnded waits for the run's end, and asserts that it stays so with exactly these Jobs ever created.
func requireEnded(t *testing.T, example pods.JobExample, state string, jobs ...string) crdupgrade.Record {
	t.Helper()
	record := example.Await(t, state)
	cluster.Eventually(t, func(t cluster.T) { example.Submitted(t, jobs...) })
	cluster.Sleep(t, quiet)
	example.Is(t, state)
	example.Submitted(t, jobs...)
	return record
}

func testJobSucceeds(t *testing.T) {
	example := f.ApplyJobExample(t, f.Namespace(t))
	example.Publish(t, "node-2026.04")
	first := example.Await(t, "Succeeded 1/1")
	pod := example.AwaitPod(t, first, "Succeeded")
	log, err := f.Clientset.CoreV1().Pods(pod.Namespace).GetLogs(pod.Name, &corev1.PodLogOptions{}).DoRaw(t.Context())
	require.NoError(t, err)
	require.Equal(t, "rotating nodes to node-2026.04\n", string(log))

	// The history limit is 1. A Job that is deleted with no propagation policy would leave its pod.
	example.Publish(t, "node-2026.05")
	requireEnded(t, example, "Succeeded 2/1", "1/1", "2/1")
	f.AwaitGone(t, first.Attempted(), pod)
	cluster.Eventually(t, func(t cluster.T) { example.Has(t, crdupgrade.Jobs, "2/1") })
}

func testJobFails(t *testing.T) {
	example := f.ApplyJobExample(t, f.Namespace(t), pods.Failing...)
	example.Publish(t, "node-2026.04")
	example.AwaitPod(t, requireEnded(t, example, "Failed 1/2", "1/1", "1/2"), "Failed")
}

func testJobDeletedAtOnce(t *testing.T) {
	for _, test := range []struct {
		name  string
		edits []pods.Edit
		state string
		jobs  []string
	}{
		{"success", nil, "Succeeded 1/1", []string{"1/1"}},
		{"failure", pods.Failing, "Failed 1/2", []string{"1/1", "1/2"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			example := f.ApplyJobExample(t, f.Namespace(t), slices.Concat(pods.DeletedAtOnce, test.edits)...)
			example.Publish(t, "node-2026.04")
			f.AwaitGone(t, example.Await(t, test.state).Attempted())
			requireEnded(t, example, test.state, test.jobs...)
			cluster.Eventually(t, func(t cluster.T) { example.Has(t, crdupgrade.Jobs) })
		})
	}
}

// A running operator may see the outcome before the TTL controller does. One that is down cannot.
func testJobDeletedUnseen(t *testing.T, operator pods.Operator) {
	example := f.ApplyJobExample(t, f.Namespace(t), slices.Concat(pods.DeletedAtOnce, pods.Held)...)
	example.Publish(t, "node-2026.04")
	pod := example.AwaitRunning(t, "Running 1/1")
	job := example.Record(t).Attempted()

	operator.Scale(t, 0)
	example.EndPod(t, pod, 0)
	// The pod goes only after the TTL controller has deleted the Job.
	f.AwaitGone(t, pod)
	operator.Scale(t, 1)

	requireEnded(t, example, "Succeeded 1/1", "1/1")
	f.AwaitGone(t, job)
}

func testJobOutlivesItsTrigger(t *testing.T) {
	example := f.ApplyJobExample(t, f.Namespace(t), pods.Held...)
	example.Publish(t, "node-2026.04")
	pod := example.AwaitRunning(t, "Running 1/1")
	job := example.Record(t).Attempted()

	f.Delete(t, example.Ref)
	f.Await(t, job, ".metadata.finalizers", "")
	example.EndPod(t, pod, 0)
	f.Await(t, job, `.status.conditions[?(@.type=="Complete")].status`, "True")
}
