package mhcwebhook_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/e2e/cluster"
	mhc "fleetops.dev/e2e/operators/mhcwebhook"
)

var (
	local *cluster.Cluster
	// shared handles every namespace that has no release of its own.
	shared  *cluster.Release
	replica *cluster.Process

	mutating   = cluster.Kind{APIVersion: "admissionregistration.k8s.io/v1", Kind: "MutatingWebhookConfiguration"}
	validating = cluster.Kind{APIVersion: "admissionregistration.k8s.io/v1", Kind: "ValidatingWebhookConfiguration"}
	namespaces = cluster.Kind{APIVersion: "v1", Kind: "Namespace"}
)

func TestMain(m *testing.M) {
	cluster.TestMain(m, func(t cluster.T) {
		local = cluster.Start(t, mhc.Suite.CRDs...)
		mhc.ServeBothVersions(t, local)
		shared = local.Install(t, mhc.Operator, mhc.Suite.Values, "webhook: {namespaceSelector: {matchExpressions: [{key: private, operator: DoesNotExist}]}}")
		replica = shared.Start(t)
		mhc.AwaitAdmitting(t, local, metav1.NamespaceDefault)
	})
}

// private installs a release that alone handles its own namespace. It fails closed, so that no lost request goes unseen.
func private(t *testing.T, values ...string) *cluster.Release {
	namespace := local.Namespace(t)
	local.Patch(t, namespaces.Ref("", namespace), "metadata: {labels: {private: "+namespace+"}}")
	values = append([]string{mhc.Suite.Values, fmt.Sprintf("webhook: {failurePolicy: Fail, namespaceSelector: {matchLabels: {private: %s}}}", namespace)}, values...)
	return local.InstallChart(t, cluster.Chart{Operator: mhc.Operator, Namespace: namespace, Values: values})
}

// healthy is the same each time, and has no limit or template.
func healthy(kind cluster.Kind, namespace, name string) mhc.Check {
	check := mhc.Healthy(rand.New(rand.NewPCG(1, 2)), kind, namespace, name)
	check.Cluster, check.Limit, check.Template = "harbour", nil, nil
	return check
}

func dryRun(t cluster.T, check mhc.Check) (cluster.Object, error) {
	created, err := local.Client(t, check.Kind, check.Namespace).Create(t.Context(), check.Object(t).Unstructured, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
	return cluster.Object{Unstructured: created}, err
}

// warnings returns what kubectl prints beside an admitted dry run.
func warnings(t cluster.T, check mhc.Check) string {
	result := local.Kubectl(t, string(check.JSON()), "apply", "--server-side", "--dry-run=server", "-f", "-")
	require.Zero(t, result.ExitCode, result.Stderr)
	return result.Stderr
}

func forEachVersion(t *testing.T, test func(t *testing.T, kind cluster.Kind, namespace string)) {
	t.Parallel()
	for _, kind := range mhc.Versions {
		t.Run(kind.APIVersion, func(t *testing.T) { test(t, kind, local.Namespace(t)) })
	}
}
