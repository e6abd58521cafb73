package capi_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/capi"
	"fleetops.dev/e2e/cluster"
	mhc "fleetops.dev/e2e/operators/mhcwebhook"
)

func TestAClusterIsUpgradedAndScaledWhileOurWebhookIsDown(t *testing.T) {
	t.Parallel()
	namespace := management.NamespaceWithClass(t)
	workload := management.CreateWorkload(t, capi.WorkloadSpec{Namespace: namespace, Name: "harbour", Version: oldVersion, Workers: 1})
	workload.AwaitSettled(t)

	// The other tests need the suite's release, so this namespace gets a second one, which has no replica.
	release := management.InstallChart(t, cluster.Chart{
		Operator: mhc.Operator, Namespace: namespace,
		Values: []string{"webhook: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: " + namespace + "}}}"},
	})
	t.Cleanup(func() { release.Uninstall(t) })

	workload.Upgrade(t, newVersion)
	// The new timeout is a change of a health check's spec, which is sent to the webhook.
	management.Patch(t, workload.Ref, `
spec:
  topology:
    workers:
      machineDeployments: [{class: default-worker, name: general, replicas: 2, healthCheck: {checks: {nodeStartupTimeoutSeconds: 901}}}]`)
	workload.AwaitSettled(t)
	var timeouts []string
	for _, check := range workload.Objects(t, cluster.MachineHealthChecks) {
		timeouts = append(timeouts, check.Field(".spec.checks.nodeStartupTimeoutSeconds"))
	}
	require.Contains(t, timeouts, "901")

	empty := healthCheck(mhc.V1Beta2, namespace)
	empty.Selector.MatchLabels = nil
	_, err := dryRun(t, empty)
	require.ErrorContains(t, err, `"validation.machinehealthcheck.cluster.x-k8s.io" denied`)
	workload.Delete(t)
}
