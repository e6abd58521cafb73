package capi_test

import (
	"slices"
	"testing"

	"fleetops.dev/e2e/capi"
	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators"
	"fleetops.dev/e2e/proxy"
)

const oldVersion, newVersion = "v1.33.6", "v1.34.2"

var (
	management *capi.Management
	// replicas holds the one process of each operator. Each watches all namespaces.
	replicas = map[string]*cluster.Process{}
)

var values = map[string]string{
	"vmc-status":  "{discover: true, clusterProfiles: {enabled: true, access: true}}",
	"crd-upgrade": "{allowedSources: [configmaps, machinedeployments.cluster.x-k8s.io], allowedTargets: [clusters.cluster.x-k8s.io]}",
	// Below Cluster API's bound, so that there is a write that only its webhook denies.
	"mhc-webhook": "minNodeStartupTimeout: 10s",
}

func TestMain(m *testing.M) {
	cluster.TestMain(m, func(t cluster.T) {
		management = capi.Start(t, operators.CRDs(operators.All)...)
		for _, operator := range operators.All {
			replicas[operator.Operator] = management.Install(t, operator.Operator, operator.Values, values[operator.Operator]).Start(t)
		}
		awaitOurWebhooks(t)
	})
}

// writes returns what an operator has tried to write in a namespace.
func writes(operator, namespace string) []proxy.Request {
	return slices.DeleteFunc(replicas[operator].Proxy.Writes(), func(r proxy.Request) bool { return r.Namespace != namespace })
}
