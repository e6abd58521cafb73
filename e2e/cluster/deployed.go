package cluster

import (
	"fmt"
	"slices"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
)

// Deployed is a release in a cluster with a kubelet, which runs its pods. Unlike
// a Release it is left as Helm wrote it, so it is upgraded as a user would do it.
type Deployed struct{ release Release }

// Deploy runs helm install, and does not wait for the pods. The chart needs its Operator, Release, Namespace and Path.
func (c *Cluster) Deploy(t T, chart Chart) *Deployed {
	t.Helper()
	d := &Deployed{Release{Chart: chart, cluster: c}}
	d.helm(t, slices.Concat([]string{"install", chart.Release, chart.Path}, chart.Flags, valueFlags(t, chart.Values))...)
	return d
}

// Upgrade runs helm upgrade to the chart at path, with values on top of the release's.
func (d *Deployed) Upgrade(t T, path string, values ...string) {
	t.Helper()
	d.helm(t, append([]string{"upgrade", d.release.Release, path, "--reset-then-reuse-values"}, valueFlags(t, values)...)...)
}

// Rollback runs helm rollback to the revision before.
func (d *Deployed) Rollback(t T) {
	t.Helper()
	d.helm(t, "rollback", d.release.Release)
}

// Scale sets the Deployment's replicas, and waits until it has exactly those.
func (d *Deployed) Scale(t T, replicas int) {
	t.Helper()
	deployment := Kind{"apps/v1", "Deployment"}.Ref(d.release.Namespace, d.release.Deployment(t).Name)
	d.release.cluster.Patch(t, deployment, fmt.Sprintf("spec: {replicas: %d}", replicas))
	d.AwaitRollout(t)
}

// Uninstall runs helm uninstall, and waits until the pods are gone.
func (d *Deployed) Uninstall(t T) {
	t.Helper()
	d.release.Uninstall(t)
	Eventually(t, func(t T) { require.Zero(t, len(d.Pods(t)), "pods of %s", d.release.Release) }) //nolint:testifylint // Empty would print every pod.
}

// Pods returns the release's pods, also those that are terminating.
func (d *Deployed) Pods(t T) []corev1.Pod {
	t.Helper()
	list, err := d.release.cluster.Clientset.CoreV1().Pods(d.release.Namespace).List(t.Context(), d.release.ownObjects())
	require.NoError(t, err)
	return list.Items
}

// AwaitRollout waits until the only pods are the Deployment's current replicas, all ready, and returns them.
func (d *Deployed) AwaitRollout(t T) (pods []corev1.Pod) {
	t.Helper()
	name := d.release.Release
	// A rollout replaces one pod at a time, so each gets its own share of patience.
	for updated := range *d.release.Deployment(t).Spec.Replicas {
		Eventually(t, func(t T) {
			deployment := d.release.Deployment(t)
			require.Equal(t, deployment.Generation, deployment.Status.ObservedGeneration, "observed generation of %s", name)
			require.Greater(t, deployment.Status.UpdatedReplicas, updated, "updated replicas of %s", name)
		})
	}
	Eventually(t, func(t T) {
		deployment := d.release.Deployment(t)
		pods = d.Pods(t)
		require.Equal(t, int(*deployment.Spec.Replicas), len(pods), "pods of %s", name) //nolint:testifylint // Len would print every pod.
		require.Equal(t, deployment.Status.UpdatedReplicas, deployment.Status.Replicas, "%s has old replicas", name)
		for _, pod := range pods {
			require.Nil(t, pod.DeletionTimestamp, "%s is terminating", pod.Name)
			require.True(t, slices.ContainsFunc(pod.Status.Conditions, isReady), "%s is not ready", pod.Name)
		}
	})
	return pods
}

func isReady(condition corev1.PodCondition) bool {
	return condition.Type == corev1.PodReady && condition.Status == corev1.ConditionTrue
}

func (d *Deployed) helm(t T, args ...string) {
	t.Helper()
	d.release.cluster.Helm(t, "", append(args, "--namespace", d.release.Namespace)...).Must(t)
}
