package cluster

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Chart says what to install. Only Operator is needed.
type Chart struct {
	Operator string
	// Release is the operator's name by default, and Namespace is "fleetops".
	Release, Namespace string
	// Path and Binary replace the checkout's chart and a fresh build.
	Path, Binary string
	// Values are YAML documents. Later ones win.
	Values []string
	// Flags are added to helm install.
	Flags []string
}

// Release is an installed chart. Nothing runs until Start.
type Release struct {
	Chart
	cluster  *Cluster
	webhooks *forwarder
}

// Install runs helm install for an operator with the default names.
func (c *Cluster) Install(t T, operator string, values ...string) *Release {
	t.Helper()
	return c.InstallChart(t, Chart{Operator: operator, Values: values})
}

// InstallChart runs helm install. The release stays until Uninstall.
func (c *Cluster) InstallChart(t T, chart Chart) *Release {
	t.Helper()
	chart.Release = cmp.Or(chart.Release, chart.Operator)
	chart.Namespace = cmp.Or(chart.Namespace, "fleetops")
	chart.Path = cmp.Or(chart.Path, Path("charts", chart.Operator))
	release := &Release{Chart: chart, cluster: c, webhooks: startForwarder(t)}
	c.EnsureNamespace(t, chart.Namespace)
	release.helm(t, slices.Concat([]string{"install", chart.Release, chart.Path}, chart.Flags, valueFlags(t, chart.Values))...)
	return release
}

// Upgrade runs helm upgrade with values on top of those at install. Running processes are left alone.
func (r *Release) Upgrade(t T, values ...string) {
	t.Helper()
	flags := append(valueFlags(t, r.Values), valueFlags(t, values)...)
	// The harness has edited the webhook's Service and port.
	r.helm(t, append([]string{"upgrade", r.Release, r.Path, "--force-conflicts"}, flags...)...)
}

// Rollback runs helm rollback to the revision before.
func (r *Release) Rollback(t T) {
	t.Helper()
	r.helm(t, "rollback", r.Release, "--force-conflicts")
}

// Uninstall runs helm uninstall.
func (r *Release) Uninstall(t T) {
	t.Helper()
	r.cluster.Helm(t, "", "uninstall", r.Release, "--namespace", r.Namespace).Must(t)
}

// Deployment returns the release's Deployment.
func (r *Release) Deployment(t T) appsv1.Deployment {
	t.Helper()
	list, err := r.cluster.Clientset.AppsV1().Deployments(r.Namespace).List(t.Context(), r.ownObjects())
	require.NoError(t, err)
	require.Len(t, list.Items, 1, "Deployments of release %s", r.Release)
	return list.Items[0]
}

// User is the name that the API server knows the release's ServiceAccount by.
func (r *Release) User(t T) string {
	t.Helper()
	return fmt.Sprintf("system:serviceaccount:%s:%s", r.Namespace, r.Deployment(t).Spec.Template.Spec.ServiceAccountName)
}

// Can reports what kubectl auth can-i says for the release's ServiceAccount.
func (r *Release) Can(t T, args ...string) bool {
	t.Helper()
	result := r.cluster.Kubectl(t, "", append([]string{"auth", "can-i", "--as", r.User(t)}, args...)...)
	require.Regexp(t, `^(yes|no)\b`, result.Stdout, result.Stderr)
	return result.ExitCode == 0
}

func (r *Release) ownObjects() metav1.ListOptions {
	return metav1.ListOptions{LabelSelector: "app.kubernetes.io/instance=" + r.Release + ",app.kubernetes.io/name=" + r.Operator}
}

func (r *Release) helm(t T, args ...string) {
	t.Helper()
	r.cluster.Helm(t, "", append(args, "--namespace", r.Namespace)...).Must(t)
	r.routeWebhooks(t)
}

func valueFlags(t T, values []string) (flags []string) {
	t.Helper()
	dir := TempDir(t)
	for i, document := range values {
		path := filepath.Join(dir, fmt.Sprintf("values-%d.yaml", i))
		require.NoError(t, os.WriteFile(path, []byte(document), 0o600))
		flags = append(flags, "--values", path)
	}
	return flags
}
