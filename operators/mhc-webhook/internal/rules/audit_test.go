package rules_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/operators/mhc-webhook/internal/api"
	"fleetops.dev/operators/mhc-webhook/internal/apitest"
)

func TestAnAuditFindsGapsOverlapsAndBlockedChecks(t *testing.T) {
	machine := func(name, cluster, pool string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Name: name, Labels: map[string]string{api.ClusterLabel: cluster, "pool": pool, "name": name}}
	}
	skipped, leaving := machine("skipped", "a", "workers"), machine("leaving", "a", "old")
	skipped.Annotations, leaving.DeletionTimestamp = map[string]string{"cluster.x-k8s.io/skip-remediation": ""}, new(metav1.Now())
	machines := []metav1.ObjectMeta{
		machine("once", "a", "workers"), machine("twice", "a", "workers"), machine("spare", "a", "spare"), machine("foreign", "b", "workers"), skipped, leaving,
	}
	const blocked = `status: {expectedMachines: 2, currentHealthy: %d, conditions: [{type: RemediationAllowed, status: "False"}]}`

	for version := range paths {
		stored := func(patches ...string) *api.Check {
			check, err := version.Parse(apitest.JSON(t, version, append(patches, fromMove, fromTopology)...), "")
			require.NoError(t, err)
			return check
		}
		checks := []*api.Check{
			stored(limit("1")[version], fmt.Sprintf(blocked, 0)),
			stored("{metadata: {name: one}, spec: {selector: {matchLabels: {name: twice}}}}", inRange("[1-2]")[version], fmt.Sprintf(blocked, 2)),
			stored("{metadata: {name: none}, spec: {selector: {matchLabels: {pool: absent}}}}", inRange("[5-2]")[version]),
		}
		var got, details []string
		for _, found := range policy(t).Audit(checks, machines) {
			got, details = append(got, fmt.Sprint(found.Name, " ", found.Level, " ", found.Rule.Name)), append(details, found.Detail)
		}
		require.Equal(t, []string{
			"workers warn overlap", "workers warn remediation-blocked", "one warn overlap", "none deny range-invalid", "none warn no-machines",
			"twice warn machine-shared", "spare warn machine-uncovered", "foreign warn machine-uncovered", "skipped warn machine-uncovered",
		}, got)
		assert.Contains(t, details[0], `MachineHealthCheck "one"`)
		assert.Contains(t, details[1], "2 of its 2 Machines")
		assert.Contains(t, details[5], "workers, one")
	}
}
