package doctor_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators/crdupgrade"
	"fleetops.dev/e2e/operators/hcphealthcheck"
	"fleetops.dev/e2e/suite"
)

// oneOf creates a unit of an operator's fleet, in a namespace of its own, and returns its main object.
func oneOf(t *testing.T, operator suite.Suite, labels map[string]string) cluster.Ref {
	namespace := shared.Namespace(t)
	return operator.Fleet(t, shared).Create(t, suite.Unit{Name: namespace, Namespace: namespace, Labels: labels, Rand: rand.New(rand.NewPCG(1, 1))})
}

func TestShardsThatOverlapOrLeaveObjectsOut(t *testing.T) {
	t.Parallel()
	const operator = "hcp-healthcheck"
	east, west := oneOf(t, hcphealthcheck.Suite, map[string]string{"shard": "east"}), oneOf(t, hcphealthcheck.Suite, nil)
	withoutLease(t, operator, "east", "watchLabelSelector: shard=east")
	requireFailures(t, shared, operator, "Shards +No release acts on HostedControlPlane "+west.Namespace+"/"+west.Name+`\.`)
	requireFailures(t, shared, operator+" -l shard=east")
	requireFailures(t, shared, operator+" -n "+east.Namespace)

	rest := withoutLease(t, operator, "rest")
	requireFailures(t, shared, operator, "Shards +fleetops/hcp-healthcheck-east and fleetops/hcp-healthcheck-rest each act on HostedControlPlane "+east.Namespace+"/"+east.Name+`\.`)
	upgrade(t, rest, "watchLabelSelector: shard!=east")
	// A dry run overlaps with nothing, and holds a Lease of its own.
	run(t, shared, shared.InstallChart(t, cluster.Chart{Operator: operator, Release: "trial", Values: []string{"dryRun: true"}}))
	require.NotContains(t, requireFailures(t, shared, operator), "warn")
}

func TestRightsAndVerrazzano(t *testing.T) {
	t.Parallel()
	const operator = "vmc-status"
	release := withoutLease(t, operator, operator)
	// The operator installs its CRD.
	process := release.Start(t)
	awaitVMCs(t, shared)
	process.Stop(t)
	requireFailures(t, shared, operator)

	upgrade(t, release, "extraArgs: [--probe-version=true, --zap-log-level=debug]")
	requireFailures(t, shared, operator, "Rights +.* runs with --probe-version=true, for which")

	// Somebody's own role, written for the defaults.
	shared.Kubectl(t, "", "annotate", "clusterrole,clusterrolebinding", "vmc-status.fleetops", "helm.sh/resource-policy=keep").Must(t)
	upgrade(t, release, "{rbac: {create: false}, probeVersion: true}")
	requireFailures(t, shared, operator, "Rights +The account of fleetops/vmc-status may not get secrets across the cluster")
	shared.Patch(t, refOf(release.Deployment(t)), "metadata: {annotations: {fleetops.dev/required-rights: null}}")
	reportReady(t, shared, release)
	require.Regexp(t, "warn +Rights +.* were not checked", requireFailures(t, shared, operator))

	upgrade(t, release, "takeOver: false")
	verrazzano := upstream(t, "verrazzano-cluster-operator")
	vmc := shared.Create(t, `
apiVersion: clusters.verrazzano.io/v1alpha1
kind: VerrazzanoManagedCluster
metadata: {name: edge, namespace: default, finalizers: [managedcluster.verrazzano.io]}
spec: {}
`)[0].Ref()
	requireFailures(t, shared, operator)
	upgrade(t, release, "takeOver: true")
	requireFailures(t, shared, operator, "Hand-over +Verrazzano's cluster operator is running")
	shared.Delete(t, verrazzano)
	requireFailures(t, shared, operator, "Hand-over +.* managedcluster.verrazzano.io is still on VerrazzanoManagedCluster default/edge")
	shared.Patch(t, vmc, "metadata: {finalizers: null}")
	requireFailures(t, shared, operator)
}

func TestAProviderThatMayStillWrite(t *testing.T) {
	t.Parallel()
	const operator, provider = "oacp-deployment", "capoa-controlplane-controller-manager"
	withoutLease(t, operator, operator)
	upstream(t, provider)
	binding := grant(t, shared, provider, "get,update", "agentclusterinstalls.extensions.hive.openshift.io")
	requireFailures(t, shared, operator, "Hand-over +.* is a second writer: it may update agentclusterinstalls.extensions.hive.openshift.io across the cluster")
	shared.Delete(t, binding)
	requireFailures(t, shared, operator)
}

func TestAGroupThatIsHandedOverButNotLocked(t *testing.T) {
	t.Parallel()
	const operator = "crd-upgrade"
	withoutLease(t, operator, operator)
	group := oneOf(t, crdupgrade.Suite, nil)
	requireFailures(t, shared, operator)
	shared.Patch(t, group, "metadata: {annotations: {instancemgr.keikoproj.io/lock-upgrades: null}}")
	requireFailures(t, shared, operator, "Hand-over +instance-manager still runs the upgrades of InstanceGroup "+group.Namespace+"/"+group.Name)
	shared.Patch(t, group, "metadata: {annotations: {fleetops.dev/crd-upgrade: null}}")
	requireFailures(t, shared, operator)
}
