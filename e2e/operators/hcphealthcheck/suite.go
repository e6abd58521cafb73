// Package hcphealthcheck drives hcp-healthcheck from outside. Every endpoint
// that it gives the operator is a server of its own on loopback.
package hcphealthcheck

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/suite"
)

const name = "hcp-healthcheck"

// Verdicts under the suite's values.
const (
	passed     = "ready=true reason=ProbesPassed count=3 live=true"
	badStatus  = "ready=false reason=BadStatus count=0"
	vpcPending = "ready=false reason=VpcEndpointPending count=3 live=true"
)

// Suite describes the operator.
var Suite = suite.Suite{
	Operator: name,
	CRDs:     []cluster.CRD{cluster.HostedControlPlanes, cluster.VpcEndpoints, vpcEndpointTemplates},
	Values:   "{successes: 3, interval: 150ms, monitorInterval: 2s}",
	Demo:     demo,
	Try: []string{
		"kubectl get configmaps -A -l " + readyLabel + " -L " + readyLabel,
		"kubectl -n hosted-bank get configmap bank" + verdictSuffix + " -o yaml",
		"kubectl -n hosted-bank events --for hostedcontrolplane/bank",
	},
	Scenarios: scenarios,
	Fleet:     fleet,
}

func demo(t cluster.T, c *cluster.Cluster, say suite.Say) {
	show := func(plane cluster.Ref, want string) {
		verdict := awaitVerdict(t, c, plane, want)
		say("  %s\n    %s", summary(verdict), verdict.Field(".data.message"))
	}

	shop := applySample(t, c, examplePath("public.yaml"), func(namespace string) netip.AddrPort {
		trust(t, c, namespace, string(c.Config.CAData))
		return apiServerAddress(t, c)
	})
	say("Applied public.yaml: %s, with this cluster's own API server as its endpoint.", shop)
	show(shop, passed)

	var bankServer *server
	bank := applySample(t, c, examplePath("private.yaml"), func(namespace string) netip.AddrPort {
		trust(t, c, namespace, authorityPEM())
		bankServer = serveService(t, c, namespace, http.StatusServiceUnavailable)
		return netip.AddrPort{}
	})
	say("Applied private.yaml: %s, with a server behind its Service that is still starting.", bank)
	show(bank, badStatus)

	setVpcEndpoint(t, c, bank.Namespace, "pendingAcceptance")
	c.AwaitEvent(t, bank, "BadStatus")
	bankServer.answer(http.StatusOK)
	say("The server came up, while its VpcEndpoint waits to be accepted.")
	show(bank, vpcPending)

	setVpcEndpoint(t, c, bank.Namespace, "available")
	say("The VpcEndpoint became available.")
	show(bank, passed)
}

func apiServerAddress(t cluster.T, c *cluster.Cluster) netip.AddrPort {
	address, err := url.Parse(c.Config.Host)
	require.NoError(t, err)
	return netip.MustParseAddrPort(address.Host)
}

// applySample creates a file's objects and returns its control plane. serve plays
// HyperShift: it sets up the Service and the CA, and returns the endpoint.
func applySample(t cluster.T, c *cluster.Cluster, path string, serve func(namespace string) netip.AddrPort) (plane cluster.Ref) {
	t.Helper()
	for _, object := range cluster.Parse(t, cluster.ReadFile(t, path)) {
		switch object.Ref().Of {
		case cluster.Services:
			continue
		case controlPlanes:
			plane = object.Ref()
			c.EnsureNamespace(t, plane.Namespace)
			pointAt(t, object, serve(plane.Namespace))
		}
		c.CreateObject(t, object)
	}
	return plane
}

func fleet(t cluster.T, c *cluster.Cluster) suite.Fleet {
	servers := []*server{startServer(t, loopback, http.StatusOK), startServer(t, "127.0.0.2", http.StatusOK), startServer(t, "127.0.0.3", http.StatusOK)}
	var prepared sync.Map
	return suite.Fleet{
		Main: controlPlanes,
		Create: func(t cluster.T, unit suite.Unit) cluster.Ref {
			once, _ := prepared.LoadOrStore(unit.Namespace, new(sync.Once))
			once.(*sync.Once).Do(func() {
				trust(t, c, unit.Namespace, authorityPEM())
				setVpcEndpoint(t, c, unit.Namespace, "available")
			})
			// None is private: that takes a cluster IP for each namespace, and there are 254.
			return plane{
				namespace: unit.Namespace, name: unit.Name, labels: unit.Labels,
				endpoint:  servers[unit.Rand.IntN(len(servers))].address,
				awsAccess: []string{"", "Public", "PublicAndPrivate"}[unit.Rand.IntN(3)],
			}.create(t, c).Ref()
		},
		Output:    cluster.ConfigMaps,
		Converged: func(output cluster.Object) bool { return data(output, "lastSuccessTime") != "" },
		AtRest:    func(output cluster.Object) bool { return data(output, "live") == "true" },
		Change: func(t cluster.T, main cluster.Ref) func(cluster.Object) bool {
			setAvailable(t, c, main, metav1.ConditionFalse)
			return func(output cluster.Object) bool {
				return output.Ref() == verdictOf(main) && data(output, "reason") == "NotAvailable"
			}
		},
	}
}

// data is one key of a verdict, and empty for any other ConfigMap.
func data(configMap cluster.Object, key string) string {
	if !strings.HasSuffix(configMap.GetName(), verdictSuffix) {
		return ""
	}
	return configMap.Field(".data." + key)
}
