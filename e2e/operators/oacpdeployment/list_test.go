package oacpdeployment

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
)

func TestListAndAMetricSayWhichClusterIsUnwellAndWhy(t *testing.T) {
	s := newSite(t)
	s.config = useMirrors
	refused, waiting := site{namespace: s.namespace, name: s.name + "-refused"}, site{namespace: s.namespace, name: s.name + "-waiting"}
	local.Create(t, s.mirrorsYAML("mirrors", "first.example"))
	s.create(t, local)
	list := func(args ...string) string {
		return local.Command(t, operator, append([]string{"list"}, args...)...).Must(t)
	}
	require.Regexp(t, s.name+` +Pending +- +- +\S+ +the operator has yet to create ClusterImageSet`, list("-n", s.namespace))

	refused.create(t, local)
	waiting.createDeployment(t, local, local.Create(t, waiting.controlPlaneYAML())[0])
	process := start(t, release, s)
	awaitOutcome(t, process, "Current", 2)
	local.PatchStatus(t, s.install(), `status: {debugInfo: {state: installing}, progress: {totalPercentage: 40},
		conditions: [{type: Completed, status: "False", reason: InstallationInProgress}]}`)
	local.PatchStatus(t, refused.install(), `status: {conditions: [{type: SpecSynced, status: "False", message: "no pull\e secret"}]}`)
	require.Contains(t, local.AwaitEvent(t, refused.deployment(), "InstallRisk").Note, "no pull\ufffd secret")
	require.Contains(t, local.AwaitEvent(t, waiting.deployment(), "Waiting").Note, "no Cluster owns")

	table := list("-n", s.namespace)
	require.Regexp(t, s.name+` +InstallStarted +installing \(40%\) +\S+4.19.2-x86_64 `, table)
	require.Regexp(t, `-refused +InstallRisk +unregistered .*no pull\x{fffd} secret`, table)
	require.Regexp(t, `-waiting +Waiting .*no Cluster owns`, table)
	type row struct {
		Namespace, Name, Outcome string
		Percent                  int
	}
	var rows []row
	require.NoError(t, json.Unmarshal([]byte(list("-A", "-o", "json")), &rows))
	require.Contains(t, rows, row{s.namespace, s.name, "InstallStarted", 40})

	const problem = "fleetops_oacp_cluster_deployment_problem"
	require.Len(t, process.Metrics(t).Values(problem, "name="+waiting.name, "namespace="+s.namespace, "outcome=Waiting"), 1)
	awaitOutcome(t, process, "InstallRisk", 1)
	require.Len(t, process.Metrics(t).Values(problem), 2)
	local.PatchStatus(t, refused.install(), "status: {conditions: null}")
	local.Delete(t, waiting.deployment())
	cluster.Eventually(t, func(t cluster.T) { require.Empty(t, process.Metrics(t).Values(problem)) })
}
