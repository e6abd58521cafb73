package pods

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/watch"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators/crdupgrade"
)

// JobImage is the image of the Jobs. It needs sh, echo, cat and sleep.
func JobImage() string { return cmp.Or(os.Getenv("JOB_IMAGE"), "busybox:1.37") }

// Edit replaces text that the Job example has exactly once.
type Edit struct{ Old, New string }

// Edits to the Job example.
var (
	// Failing makes the pod fail, and allows one retry.
	Failing = []Edit{
		{"command: [echo,", `command: [sh, -c, "exit 1",`},
		{"  serviceAccountName: rotator\n", "  serviceAccountName: rotator\n  maxRetries: 1\n"},
	}
	// DeletedAtOnce has the TTL controller delete the Job as soon as it ends.
	DeletedAtOnce = []Edit{{"      backoffLimit: 0\n", "      backoffLimit: 0\n      ttlSecondsAfterFinished: 0\n"}}
	// Held keeps the pod running until EndPod gives it its exit code.
	Held = []Edit{
		{"command: [echo,", `volumeMounts: [{name: exit, mountPath: /exit}]
              command: [sh, -c, 'until [ -s /exit/code ]; do sleep 1; done; exit $(cat /exit/code)',`},
		{"restartPolicy: Never\n", `restartPolicy: Never
          terminationGracePeriodSeconds: 1
          volumes: [{name: exit, downwardAPI: {items: [{path: code, fieldRef: {fieldPath: "metadata.annotations['exit-code']"}}]}}]
`},
	}
)

// JobExample is crd-upgrade's examples/job.yaml, applied in a namespace of its own.
type JobExample struct {
	crdupgrade.Owner
	jobs *History
}

// ApplyJobExample applies the example with the edits, and waits for its Baseline.
func (f Fixture) ApplyJobExample(t cluster.T, namespace string, edits ...Edit) JobExample {
	t.Helper()
	text := cluster.ReadFile(t, cluster.Path("operators", "crd-upgrade", "examples", "job.yaml"))
	for _, edit := range append([]Edit{{"image: busybox", "image: " + JobImage()}}, edits...) {
		require.Equal(t, 1, strings.Count(text, edit.Old), "occurrences of %q in the example", edit.Old)
		text = strings.Replace(text, edit.Old, edit.New, 1)
	}
	example := JobExample{jobs: f.Record(t, namespace, crdupgrade.Jobs)}
	for _, object := range cluster.Parse(t, strings.ReplaceAll(text, "node-images", namespace)) {
		if object.GetKind() == crdupgrade.Triggers.Kind {
			example.Owner = crdupgrade.Owner{Ref: object.Ref(), Cluster: f.Cluster}
			// The authorizer lags behind a new Role, and the operator would ask again only after a minute.
			account := "system:serviceaccount:" + namespace + ":" + object.Field(".spec.serviceAccountName")
			cluster.Eventually(t, func(t cluster.T) {
				f.Kubectl(t, "", "auth", "can-i", "create", "jobs.batch", "--namespace", namespace, "--as", account).Must(t)
			})
		}
		f.CreateObject(t, object)
	}
	example.Await(t, "Baseline 0/0")
	return example
}

// Publish changes the image in the example's ConfigMap, which makes a run due.
func (e JobExample) Publish(t cluster.T, image string) {
	t.Helper()
	e.Cluster.Patch(t, cluster.ConfigMaps.Ref(e.Namespace, "node-image"), fmt.Sprintf("data: {image: %q}", image))
}

// AwaitPod waits until the pod of a record's Job is in that phase, and returns it.
func (e JobExample) AwaitPod(t cluster.T, record crdupgrade.Record, phase string) (pod cluster.Ref) {
	t.Helper()
	cluster.Eventually(t, func(t cluster.T) {
		pods := e.Cluster.List(t, Pods, e.Namespace, "batch.kubernetes.io/job-name="+record.Resource.Name)
		require.Len(t, pods, 1)
		pod = pods[0].Ref()
		require.Equal(t, phase, pods[0].Field(".status.phase"), "phase of %s", pod)
	})
	return pod
}

// AwaitRunning waits until the record is in that state and its Held pod runs, and returns the pod.
func (e JobExample) AwaitRunning(t cluster.T, state string) cluster.Ref {
	t.Helper()
	return e.AwaitPod(t, e.Await(t, state), "Running")
}

// EndPod lets a Held pod exit. The kubelet refreshes a pod's volumes as soon as the pod changes.
func (e JobExample) EndPod(t cluster.T, pod cluster.Ref, exitCode int) {
	t.Helper()
	e.Cluster.Patch(t, pod, fmt.Sprintf(`metadata: {annotations: {exit-code: "%d"}}`, exitCode))
}

// Submitted asserts every Job that was ever created, in order, as "RUN/ATTEMPT".
func (e JobExample) Submitted(t cluster.T, want ...string) {
	t.Helper()
	var got []string
	for _, change := range e.jobs.Changes(t) {
		if annotations := change.GetAnnotations(); change.Type == watch.Added {
			got = append(got, annotations["fleetops.dev/run"]+"/"+annotations["fleetops.dev/attempt"])
		}
	}
	require.Equal(t, want, got, "the Jobs that were created in %s", e.Namespace)
}
