package pods

import (
	"strings"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"fleetops.dev/e2e/cluster"
)

// Operator is a release in Home, named after its operator.
type Operator struct {
	*cluster.Deployed
	Name string
}

// Install installs an operator, and does not wait for its pods. When t ends it
// is removed with its CRDs and its Lease, so the next test starts with nothing.
// Two tests that run at the same time cannot both install one operator.
func (f Fixture) Install(t cluster.T, build Build, name string, values ...string) Operator {
	t.Helper()
	chart := build.Chart(t, name)
	operator := Operator{f.Deploy(t, cluster.Chart{Operator: name, Release: name, Namespace: Home, Path: chart, Values: values}), name}
	cleanUp(t, func(cleaning cluster.T) {
		if t.Failed() {
			selector := "--selector=app.kubernetes.io/instance=" + name
			t.Logf("Pods of %s:\n%s", name, f.Kubectl(cleaning, "", "describe", "pods", "--namespace", Home, selector).Stdout)
			t.Logf("Logs of %s:\n%s", name, f.Kubectl(cleaning, "", "logs", "--namespace", Home, selector, "--prefix", "--tail=40").Stdout)
		}
		operator.Uninstall(cleaning)
		f.removeLeftovers(cleaning, name, chart)
	})
	return operator
}

// AwaitRunning waits for the rollout, and asserts that every pod runs the build's image and has never restarted.
func (o Operator) AwaitRunning(t cluster.T, build Build) []corev1.Pod {
	t.Helper()
	pods := o.AwaitRollout(t)
	for _, pod := range pods {
		require.Equal(t, build.Image(t, o.Name), pod.Spec.Containers[0].Image)
		status := pod.Status.ContainerStatuses[0]
		require.Zero(t, status.RestartCount, "restarts of %s: %v", pod.Name, status.LastTerminationState.Terminated)
	}
	return pods
}

// UpgradeTo runs helm upgrade to a build's chart, and does not wait for its pods.
func (o Operator) UpgradeTo(t cluster.T, build Build, values ...string) {
	t.Helper()
	o.Upgrade(t, build.Chart(t, o.Name), values...)
}

// removeLeftovers deletes what helm uninstall keeps.
func (f Fixture) removeLeftovers(t cluster.T, name, chart string) {
	t.Helper()
	var leftovers []cluster.Ref
	for _, lease := range f.List(t, cluster.Leases, Home) {
		if strings.HasPrefix(lease.GetName(), name+".") {
			leftovers = append(leftovers, lease.Ref())
		}
	}
	for _, object := range cluster.Parse(t, f.Helm(t, "", "template", name, chart, "--include-crds").Must(t)) {
		if object.Ref().Of == cluster.Definitions && f.Exists(t, object.Ref()) {
			leftovers = append(leftovers, object.Ref())
		}
	}
	for _, ref := range leftovers {
		f.Delete(t, ref)
	}
	f.AwaitGone(t, leftovers...)
}
