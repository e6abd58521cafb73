package pods_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/watch"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators/crdupgrade"
	"fleetops.dev/e2e/pods"
)

// These tests install crd-upgrade for themselves, so they are not parallel.

func TestReplaceWaitsForTheOldJobsPod(t *testing.T) {
	f.Install(t, pods.Current, "crd-upgrade", jobValues).AwaitRunning(t, pods.Current)
	namespace := f.Namespace(t)
	history := f.Record(t, namespace, pods.Pods)
	// The shell ignores SIGTERM as process 1, so the pod takes its whole grace period.
	example := f.ApplyJobExample(t, namespace, slices.Concat(pods.Held, []pods.Edit{
		{Old: "terminationGracePeriodSeconds: 1\n", New: "terminationGracePeriodSeconds: 8\n"},
		{Old: "  serviceAccountName: rotator\n", New: "  serviceAccountName: rotator\n  concurrencyPolicy: Replace\n"},
	})...)
	example.Publish(t, "node-2026.04")
	old := example.AwaitRunning(t, "Running 1/1")
	example.Publish(t, "node-2026.05")
	next := example.AwaitRunning(t, "Running 2/1")

	cluster.Eventually(t, func(t cluster.T) {
		changes := history.Changes(t)
		gone := slices.IndexFunc(changes, func(change pods.Change) bool { return change.Ref() == old && change.Type == watch.Deleted })
		created := slices.IndexFunc(changes, func(change pods.Change) bool { return change.Ref() == next })
		require.NotEqual(t, -1, gone, "the old pod is still there")
		require.Less(t, gone, created, "the new pod was created before the old one was gone")
	})
	example.EndPod(t, next, 0)
	requireEnded(t, example, "Succeeded 2/1", "1/1", "2/1")
}

func TestAWatchedNamespaceCanBeDeletedInMidRun(t *testing.T) {
	// Whether our Role goes before the resource is a matter of chance, so several are tried. The chart needs them to exist.
	doomed := []string{f.Namespace(t), f.Namespace(t), f.Namespace(t), f.Namespace(t), f.Namespace(t), f.Namespace(t)}
	kept := f.Namespace(t)
	watched := fmt.Sprintf("watchNamespaces: [%s, %s]", kept, strings.Join(doomed, ", "))
	operator := f.Install(t, pods.Current, "crd-upgrade", jobValues, watched)
	operator.AwaitRunning(t, pods.Current)
	startRun := func(namespace string) crdupgrade.Owner {
		group := crdupgrade.Group{}.Create(t, f.Cluster, namespace)
		group.Await(t, "Baseline 0/0")
		group.Launch(t, 2)
		group.Await(t, "Running 1/1")
		group.Has(t, crdupgrade.RollingUpgrades, "1/1*")
		return group
	}
	survivor := startRun(kept)
	var refs []cluster.Ref
	for _, namespace := range doomed {
		startRun(namespace)
		refs = append(refs, pods.Namespaces.Ref("", namespace))
	}

	for _, ref := range refs {
		f.Delete(t, ref)
	}
	f.AwaitGone(t, refs...)

	survivor.Has(t, crdupgrade.RollingUpgrades, "1/1*")
	survivor.Succeed(t)
	survivor.Await(t, "Succeeded 1/1")
	// The operator is uninstalled before this namespace is deleted.
	cluster.Eventually(t, func(t cluster.T) { survivor.Has(t, crdupgrade.RollingUpgrades, "1/1") })
	operator.AwaitRunning(t, pods.Current)
}
