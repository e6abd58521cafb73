package hcphealthcheck

import (
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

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
