package rules

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
)

// What assisted-service demands of a network's size.
const (
	minServiceBits       = 7
	minNodesOfPodNetwork = 4
)

// addressList is one field's ranges or addresses, all well formed.
type addressList struct {
	field    string
	prefixes []netip.Prefix
}

func (l addressList) hasBothFamilies() bool {
	return slices.ContainsFunc(l.prefixes, func(prefix netip.Prefix) bool { return prefix.Addr().Is4() != l.prefixes[0].Addr().Is4() })
}

// addressPlan is all of a cluster's addresses. Its checks follow assisted-service's validation.
type addressPlan struct {
	pods, services, machines, apiVIPs, ingressVIPs addressList

	nodes int
	// ownBalancer says that the VIPs are those of the user's own load balancer.
	ownBalancer bool
}

// fault returns the first thing that assisted-service would refuse, or "".
func (a addressPlan) fault() string {
	for _, check := range []func() string{a.familyFault, a.overlapFault, a.sizeFault, a.vipFault} {
		if fault := check(); fault != "" {
			return fault
		}
	}
	return ""
}

func (a addressPlan) networks() []addressList { return []addressList{a.pods, a.services, a.machines} }

func (a addressPlan) isDualStack() bool {
	return slices.ContainsFunc(a.networks(), addressList.hasBothFamilies)
}

func (a addressPlan) familyFault() string {
	var first addressList
	for _, list := range append(a.networks(), a.apiVIPs, a.ingressVIPs) {
		switch {
		case len(list.prefixes) == 0:
		case len(first.prefixes) == 0:
			first = list
		case list.prefixes[0].Addr().Is4() != first.prefixes[0].Addr().Is4():
			return fmt.Sprintf("%s and %s begin with different IP families: put the same one first", first.field, list.field)
		}
	}
	isDualStack := a.isDualStack()
	for _, list := range a.networks() {
		if isDualStack && len(list.prefixes) > 0 && (len(list.prefixes) != 2 || !list.hasBothFamilies()) {
			return list.field + ": a dual-stack cluster needs exactly one IPv4 and one IPv6 range here"
		}
	}
	if !isDualStack && len(a.machines.prefixes) > 1 && !a.ownBalancer {
		return a.machines.field + ": a single-stack cluster can have only one machine network"
	}
	return ""
}

func (a addressPlan) overlapFault() string {
	type namedRange struct {
		netip.Prefix
		field string
	}
	var ranges []namedRange
	for _, list := range a.networks() {
		for _, prefix := range list.prefixes {
			ranges = append(ranges, namedRange{prefix, list.field})
		}
	}
	// In this order, a range that overlaps any later one overlaps the next.
	slices.SortStableFunc(ranges, func(a, b namedRange) int { return cmp.Or(a.Addr().Compare(b.Addr()), a.Bits()-b.Bits()) })
	for i := 1; i < len(ranges); i++ {
		if outer, inner := ranges[i-1], ranges[i]; outer.Overlaps(inner.Prefix) {
			return fmt.Sprintf("%s: %s overlaps %s of %s: choose ranges that are apart", inner.field, inner.Prefix, outer.Prefix, outer.field)
		}
	}
	return ""
}

func (a addressPlan) sizeFault() string {
	nodes := a.nodes
	if nodes != 1 {
		nodes = max(nodes, minNodesOfPodNetwork)
	}
	for _, pods := range a.pods.prefixes {
		if spare := hostPrefixOf(pods) - pods.Bits(); spare < 0 || 1<<min(spare, 30) < nodes {
			return fmt.Sprintf("%s: %s is too small to give each of %d nodes a /%d: use a larger range", a.pods.field, pods, nodes, hostPrefixOf(pods))
		}
	}
	for _, services := range a.services.prefixes {
		if services.Addr().BitLen()-services.Bits() < minServiceBits {
			return fmt.Sprintf("%s: %s has fewer than %d addresses: use a larger range", a.services.field, services, 1<<minServiceBits)
		}
	}
	return ""
}

func (a addressPlan) vipFault() string {
	ofAPI, ofIngress := len(a.apiVIPs.prefixes), len(a.ingressVIPs.prefixes)
	if ofAPI != ofIngress && min(ofAPI, ofIngress) > 0 {
		return a.ingressVIPs.field + ": it must have as many addresses as apiVIPs"
	}
	for _, vips := range []addressList{a.apiVIPs, a.ingressVIPs} {
		if len(vips.prefixes) > 2 || len(vips.prefixes) == 2 && !vips.hasBothFamilies() {
			return vips.field + ": it can have one address, or one IPv4 and one IPv6 address"
		}
		for _, vip := range vips.prefixes {
			if len(a.machines.prefixes) > 0 && !slices.ContainsFunc(a.machines.prefixes, vip.Overlaps) {
				return fmt.Sprintf("%s: %s is in none of the machine networks %s", vips.field, vip.Addr(), a.machines.prefixes)
			}
		}
	}
	for _, vip := range a.ingressVIPs.prefixes {
		if !a.ownBalancer && slices.Contains(a.apiVIPs.prefixes, vip) {
			return fmt.Sprintf("%s: %s is in apiVIPs too: give each an address of its own", a.ingressVIPs.field, vip.Addr())
		}
	}
	return ""
}
