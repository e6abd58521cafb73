package hcphealthcheck

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/proxy"
)

// It removes a CRD of the shared cluster, so it is not parallel.
func TestVpcEndpointCRDMayComeLateAndAnErrorIsNotItsAbsence(t *testing.T) {
	c.RemoveCRDs(t, cluster.VpcEndpoints)
	f := serialFixture(t, http.StatusOK)
	process := f.ownOperator()
	f.awsAccess = "Public"
	f.create(t, c)
	f.await(passed)

	process.Proxy.Intercept(func(request proxy.Request) proxy.Fault {
		if request.Resource == "vpcendpoints" {
			return proxy.Fault{Status: http.StatusInternalServerError}
		}
		return proxy.Fault{}
	})
	c.InstallCRDs(t, cluster.VpcEndpoints)
	setVpcEndpoint(t, c, f.namespace, "pending")
	cluster.Eventually(t, func(t cluster.T) {
		require.True(t, slices.ContainsFunc(process.Proxy.Requests(), func(r proxy.Request) bool { return r.Resource == "vpcendpoints" }))
	})
	second := f.plane
	second.name = "second"
	leaveCount(t, c, second.ref(), "3")
	second.create(t, c)
	cluster.Throughout(t, quiet, func(t cluster.T) {
		verdictIs(t, c, f.ref(), passed)
		require.NotEqual(t, "true", c.Get(t, verdictOf(second.ref())).Field(".data.ready"))
	})

	process.Proxy.Intercept(nil)
	f.await(vpcPending)
}

// It changes a CRD of the shared cluster, so it is not parallel.
func TestAVpcEndpointThatIsNotServedForAMomentOpensNoGate(t *testing.T) {
	f := serialFixture(t, http.StatusOK)
	process := f.ownOperator()
	f.awsAccess = "Public"
	setVpcEndpoint(t, c, f.namespace, "pending")
	f.create(t, c)
	f.await(vpcPending)

	var crd apiextensionsv1.CustomResourceDefinition
	c.Get(t, cluster.Definitions.Ref("", cluster.VpcEndpoints.Name())).Into(t, &crd)
	stored := slices.IndexFunc(crd.Spec.Versions, func(version apiextensionsv1.CustomResourceDefinitionVersion) bool { return version.Storage })
	patch := fmt.Sprintf(`[{"op": "replace", "path": "/spec/versions/%d/served", "value": false}]`, stored)
	c.Kubectl(t, "", "patch", "crd", crd.Name, "--type=json", "--patch", patch).Must(t)
	defer c.InstallCRDs(t, cluster.VpcEndpoints)
	cluster.Eventually(t, func(t cluster.T) { require.Contains(t, process.Log(), "Restarting the controllers") })
	f.awaitProbes(len(f.probed()) + 3)
	require.Empty(t, f.await(vpcPending).Field(".data.firstReadyTime"))
}

func TestAWSControlPlaneWaitsOnlyForAVpcEndpointThatExistsOrWillBeMade(t *testing.T) {
	f := newFixture(t, http.StatusOK)
	// A template affects the whole cluster, so this release looks for another name than the shared one.
	const endpointName = "from-template"
	values := fmt.Sprintf("{vpcEndpointName: %s, watchNamespaces: [%s], watchLabelSelector: own}", endpointName, f.namespace)
	c.InstallChart(t, cluster.Chart{Operator: name, Release: "template", Values: []string{Suite.Values, values}}).Start(t)
	f.awsAccess, f.labels = "Public", unshared
	f.create(t, c)
	f.await(passed)

	template := c.Create(t, fmt.Sprintf(`
apiVersion: avo.openshift.io/v1alpha2
kind: VpcEndpointTemplate
metadata: {namespace: %s, name: %s}
spec: {type: Other, selector: {}, template: {spec: {serviceName: example, securityGroup: {}}}}`, c.Namespace(t), endpointName))[0].Ref()
	cluster.Throughout(t, quiet, func(t cluster.T) { verdictIs(t, c, f.ref(), passed) })
	c.Patch(t, template, "spec: {type: HostedControlPlane}")
	require.Contains(t, f.await(vpcPending).Field(".data.message"), "VpcEndpointTemplate "+template.Namespace+"/"+endpointName)
	c.Delete(t, template)
	f.await(passed)
}
