package rules_test

import (
	"fmt"
	"testing"

	"fleetops.dev/operators/oacp-deployment/internal/rules"
)

func networks(pods, services string) edits {
	return edits{capiCluster: fmt.Sprintf(`spec: {clusterNetwork: {pods: {cidrBlocks: [%s]}, services: {cidrBlocks: [%s]}}}`, pods, services)}
}

func addresses(machines, apiVIPs, ingressVIPs string) edits {
	return edits{controlPlane: fmt.Sprintf(`{metadata: {annotations: {fleetops.dev/machine-networks: %q}},
		spec: {config: {apiVIPs: [%s], ingressVIPs: [%s]}}}`, machines, apiVIPs, ingressVIPs)}
}

func TestNetworks(t *testing.T) {
	const machines = ".spec.networking.machineNetwork[*].cidr"
	dualStack, singleStack := networks(`"fd01::/48", 10.128.0.0/14`, `"fd02::/112", 172.30.0.0/16`), networks("10.128.0.0/14", "172.30.0.0/16")
	byHand := edits{install: `spec: {networking: {machineNetwork: [{cidr: "2001:db8::/64"}, {cidr: 192.0.2.0/24}]}}`}
	check(t, map[string]rule{
		"in order, with a prefix for each family": {history: after(dualStack, addresses(" 2001:db8::/64, 192.0.2.0/24,\n", "", "")), want: fields{
			{install, ".spec.networking.clusterNetwork"}: `[{"cidr":"fd01::/48","hostPrefix":64},{"cidr":"10.128.0.0/14","hostPrefix":23}]`,
			{install, ".spec.networking.serviceNetwork"}: `["fd02::/112","172.30.0.0/16"]`,
			{install, machines}:                          "2001:db8::/64 192.0.2.0/24",
		}},
		"dual stack without machine networks": {history: after(dualStack), outcome: rules.InstallRisk, problem: "fleetops.dev/machine-networks"},
		"machine networks set by hand stay":   {history: after(dualStack, byHand), writes: nothing},
		"none":                                {history: after(edits{}), want: fields{{install, ".spec.networking"}: "{}"}},
		"cleared":                             {history: after(singleStack, networks("", "")), want: fields{{install, ".spec.networking"}: "{}"}},
		"cleared after they were read": {
			history: after(singleStack, edits{install: registered}, networks("", "172.30.0.0/16")),
			outcome: rules.InstallRisk, problem: "keeps the ranges", writes: nothing,
		},
	})
}

func TestAddressesThatAssistedServiceRefuses(t *testing.T) {
	dualStack := networks(`10.128.0.0/14, "fd01::/48"`, `172.30.0.0/16, "fd02::/112"`)
	check(t, map[string]rule{
		"bad pod range":             invalid(`pods.cidrBlocks: "10.128.0.0"`, networks("10.128.0.0", "")),
		"bad service range":         invalid(`services.cidrBlocks: "172.30.0.0/33"`, networks("", "172.30.0.0/33")),
		"bad machine network":       invalid(`machine-networks: "lan"`, addresses("lan", "", "")),
		"host bits":                 invalid("write 10.128.0.0/14", networks("10.128.0.1/14", "")),
		"bad VIP":                   invalid(`"198.51.100.400" is not an IP address`, addresses("", "198.51.100.400", "198.51.100.5")),
		"one VIP for both":          invalid("is in apiVIPs too", addresses("", "192.0.2.4", "192.0.2.4")),
		"unequal counts of VIPs":    invalid("as many", addresses("", `192.0.2.4, "2001:db8::4"`, "192.0.2.5")),
		"two VIPs of one family":    invalid("one IPv4 and one IPv6 address", addresses("", "192.0.2.4, 192.0.2.6", "192.0.2.5, 192.0.2.7")),
		"a VIP in another network":  invalid("192.0.3.5 is in none", addresses("192.0.2.0/24", "192.0.2.4", "192.0.3.5")),
		"services inside pods":      invalid("10.129.0.0/16 overlaps 10.128.0.0/14", networks("10.128.0.0/14", "10.129.0.0/16")),
		"machines inside services":  invalid("overlaps", networks("", "172.30.0.0/16"), addresses("172.30.1.0/24", "", "")),
		"less than one host prefix": invalid("too small", networks("10.128.0.0/24", "")),
		"too few host prefixes":     invalid("each of 4 nodes", networks("10.128.0.0/22", "")),
		"too few services":          invalid("fewer than 128", networks("", "172.30.0.0/26")),
		"half a dual stack":         invalid("services.cidrBlocks: a dual-stack", networks(`10.128.0.0/14, "fd01::/48"`, "172.30.0.0/16")),
		"families in another order": invalid("different IP families", dualStack, addresses("2001:db8::/64,192.0.2.0/24", "", "")),
		"two machine networks":      invalid("only one machine network", addresses("192.0.2.0/24,192.0.3.0/24", "", "")),
		"but one node needs little": {history: after(edits{controlPlane: `spec: {replicas: 1}`}, networks("10.128.0.0/23", "172.30.0.0/25"))},
		"and an own load balancer may have one address": {
			history: after(edits{}, edits{install: `spec: {loadBalancer: {type: UserManaged}}`}, addresses("192.0.2.0/24,192.0.3.0/24", "192.0.3.4", "192.0.3.4")),
		},
	})
}
