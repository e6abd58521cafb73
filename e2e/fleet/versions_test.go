package fleet_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators"
	"fleetops.dev/e2e/suite"
)

func TestACRDChangesVersionWithNoRestartAndNoLossOfTheLease(t *testing.T) {
	t.Parallel()
	current := operators.CRDs(operators.Controllers())
	older := slices.Clone(current)
	for i, crd := range older {
		if strings.HasSuffix(crd.Group, "cluster.x-k8s.io") && slices.Contains(crd.Versions, "v1beta2") {
			older[i] = crd.Serving("v1beta1")
		}
	}
	own := cluster.Start(t, older...)
	processes := map[string]*cluster.Process{}
	for _, operator := range operators.Controllers() {
		// Installing CRDs can stall the API server, which must not be what costs the Lease.
		const patient = "leaderElection: {leaseDuration: 2m, renewDeadline: 100s}"
		processes[operator.Operator] = own.Install(t, operator.Operator, operator.Values, patient).Start(t)
		processes[operator.Operator].AwaitLeading(t)
	}
	terms := func() (terms []string) {
		for _, lease := range own.List(t, cluster.Leases, "fleetops") {
			terms = append(terms, lease.Field(".spec['holderIdentity','acquireTime']"))
		}
		return terms
	}
	before := terms()
	require.Len(t, before, len(processes))

	// Cluster API is upgraded.
	own.InstallCRDs(t, current...)
	for _, operator := range operators.Controllers() {
		process, fleet, namespace := processes[operator.Operator], operator.Fleet(t, own), own.Namespace(t)
		main := fleet.Populate(t, suite.Population{Size: 1, Prefix: operator.Operator, Namespaces: []string{namespace}})[0]
		fleet.AwaitRest(t, own, namespace, 1)

		// The main kind moves to a version that the operator does not know, and back.
		logged := len(process.Log())
		moveBack := moveToUnknownVersion(t, own, fleet.Main)
		cluster.Eventually(t, func(t cluster.T) { require.Regexp(t, "Waiting for a CRD.*"+fleet.Main.Kind, process.Log()[logged:]) })
		moveBack()
		cluster.Eventually(t, func(t cluster.T) { own.Get(t, main) })
		fleet.Exercise(t, own, main)
		require.False(t, process.Exited(), operator.Operator)
	}
	require.Equal(t, before, terms())
}

// moveToUnknownVersion has a kind's CRD serve v9 in place of all its versions.
func moveToUnknownVersion(t *testing.T, c *cluster.Cluster, kind cluster.Kind) (moveBack func()) {
	ref := cluster.Definitions.Ref("", resourceOf(kind)+"."+schema.FromAPIVersionAndKind(kind.APIVersion, kind.Kind).Group)
	serve := func(versions []apiextensionsv1.CustomResourceDefinitionVersion) {
		patch, err := json.Marshal(versions)
		require.NoError(t, err)
		c.Patch(t, ref, `{"spec": {"versions": `+string(patch)+`}}`)
	}
	var definition apiextensionsv1.CustomResourceDefinition
	c.Get(t, ref).Into(t, &definition)
	moved := slices.Clone(definition.Spec.Versions)
	unknown := moved[len(moved)-1]
	unknown.Name, unknown.Served, unknown.Storage = "v9", true, false
	for i := range moved {
		moved[i].Served = false
	}
	serve(append(moved, unknown))
	return func() { serve(definition.Spec.Versions) }
}
