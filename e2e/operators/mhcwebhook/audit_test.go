package mhcwebhook_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	mhc "fleetops.dev/e2e/operators/mhcwebhook"
)

func TestAuditJudgesWhatIsStoredInANamespace(t *testing.T) {
	t.Parallel()
	namespace := local.Namespace(t)
	workers := healthy(mhc.V1Beta2, namespace, "workers")
	workers.Range, workers.Labels = "[5-2]", map[string]string{"topology.cluster.x-k8s.io/owned": ""}
	local.CreateObject(t, workers.Object(t))
	// More than one page.
	cluster.Parallel(t, 501, 4, func(t cluster.T, i int) {
		local.CreateObject(t, mhc.Machine(t, namespace, "harbour", "workers", fmt.Sprint("covered-", i)))
	})
	local.CreateObject(t, mhc.Machine(t, namespace, "harbour", "spare", "spare"))

	result := local.Command(t, mhc.Operator, "audit", "-n", namespace)
	assert.Equal(t, 1, result.ExitCode)
	assert.Regexp(t, `^deny: \S+/workers: spec.remediation.triggerIf.unhealthyInRange: .*\[range-invalid\]\nwarn: Machine \S+/spare: .*\[machine-uncovered\]\n$`, result.Stdout)
	assert.Equal(t, "MachineHealthChecks: 1, Machines: 502, denials: 1, warnings: 1\n", result.Stderr)
	assert.Contains(t, local.Command(t, mhc.Operator, "audit", "-A", "-o", "github").Stdout, "::warning title=machine-uncovered::Machine "+namespace+"/spare: ")
	require.JSONEq(t, "[]", local.Command(t, mhc.Operator, "audit", "-n", local.Namespace(t), "-o", "json").Must(t))
}

func TestAStoredSelectorThatDoesNotParseHidesNoOtherCheck(t *testing.T) {
	t.Parallel()
	release := private(t, "webhook: {objectSelector: {matchExpressions: [{key: skip, operator: DoesNotExist}]}}")
	broken := healthy(mhc.V1Beta2, release.Namespace, "broken")
	broken.Labels, broken.Selector.MatchLabels = map[string]string{"skip": ""}, map[string]string{"-": "-"}
	local.CreateObject(t, broken.Object(t))
	release.Start(t)
	mhc.AwaitAdmitting(t, local, release.Namespace)
	twin := healthy(mhc.V1Beta2, release.Namespace, "workers")
	local.CreateObject(t, twin.Object(t))
	twin.Name = "twin"
	cluster.Eventually(t, func(t cluster.T) { require.Contains(t, warnings(t, twin), "[overlap]") })
	assert.Contains(t, local.Command(t, mhc.Operator, "audit", "-n", release.Namespace).Stdout, "[selector-invalid]")
}
