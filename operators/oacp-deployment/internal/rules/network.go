package rules

import (
	"fmt"
	"net/netip"
	"strings"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/pkg/annotation"
)

// The share of the pod network that each node gets. The installer takes no other for IPv6.
const (
	hostPrefixIPv4 = 23
	hostPrefixIPv6 = 64
)

// setNetworks copies the address ranges, and judges them together with the VIPs.
func (p *planner) setNetworks(spec *api.InstallSpec) {
	networking, ranges := &spec.Networking, p.Cluster.Spec.ClusterNetwork
	ofCluster := fmt.Sprintf("Cluster %q: spec.clusterNetwork.", p.Cluster.Name)
	ofControlPlane := fmt.Sprintf("%s %q: ", api.ControlPlanes.Kind, p.ControlPlane.Name)
	problems := len(p.Problems)
	addresses := addressPlan{
		pods:        p.parseRanges(ofCluster+"pods.cidrBlocks", ranges.Pods.CIDRBlocks),
		services:    p.parseRanges(ofCluster+"services.cidrBlocks", ranges.Services.CIDRBlocks),
		machines:    p.setMachineNetworks(networking, ofControlPlane),
		apiVIPs:     p.parseVIPs(ofControlPlane+"spec.config.apiVIPs", spec.APIVIPs),
		ingressVIPs: p.parseVIPs(ofControlPlane+"spec.config.ingressVIPs", spec.IngressVIPs),
		nodes:       spec.ProvisionRequirements.ControlPlaneAgents + spec.ProvisionRequirements.WorkerAgents,
		ownBalancer: spec.LoadBalancer != nil && spec.LoadBalancer.Type == "UserManaged",
	}
	if len(p.Problems) > problems {
		return
	}
	if fault := addresses.fault(); fault != "" {
		p.report(InvalidSpec, "%s", fault)
	} else if addresses.isDualStack() && len(addresses.machines.prefixes) == 0 && !addresses.ownBalancer {
		p.report(InstallRisk, "%sassisted-service refuses dual stack without machine networks: list the nodes' IPv4 and IPv6 networks in annotation %s",
			ofControlPlane, annotation.MachineNetworks)
	}

	if p.mayWriteRanges(addresses.services, len(networking.ServiceNetwork)) {
		networking.ServiceNetwork = ranges.Services.CIDRBlocks
	}
	if p.mayWriteRanges(addresses.pods, len(networking.ClusterNetwork)) {
		networking.ClusterNetwork = nil
		for i, prefix := range addresses.pods.prefixes {
			networking.ClusterNetwork = append(networking.ClusterNetwork, api.ClusterNetwork{CIDR: ranges.Pods.CIDRBlocks[i], HostPrefix: hostPrefixOf(prefix)})
		}
	}
}

// mayWriteRanges refuses to clear ranges that assisted-service has read, because it would go on using them unseen.
func (p *planner) mayWriteRanges(source addressList, written int) bool {
	if len(source.prefixes) > 0 || written == 0 || !p.registered() {
		return true
	}
	p.report(InstallRisk, "%s is empty, but assisted-service keeps the ranges that it has read: name the ones that you want", source.field)
	return false
}

// setMachineNetworks leaves the field to others unless the control plane has the annotation.
func (p *planner) setMachineNetworks(networking *api.Networking, ofControlPlane string) addressList {
	cidrs := strings.Fields(strings.ReplaceAll(annotation.MachineNetworks.Get(p.ControlPlane), ",", " "))
	if len(cidrs) == 0 {
		for _, network := range networking.MachineNetwork {
			cidrs = append(cidrs, network.CIDR)
		}
		return p.parseRanges("the AgentClusterInstall's spec.networking.machineNetwork", cidrs)
	}
	networking.MachineNetwork = nil
	for _, cidr := range cidrs {
		networking.MachineNetwork = append(networking.MachineNetwork, api.MachineNetwork{CIDR: cidr})
	}
	return p.parseRanges(ofControlPlane+"annotation "+string(annotation.MachineNetworks), cidrs)
}

func (p *planner) parseRanges(field string, cidrs []string) addressList {
	list := addressList{field: field}
	for _, cidr := range cidrs {
		prefix, err := netip.ParsePrefix(cidr)
		if err != nil || prefix.Addr().Is4In6() || prefix.Addr().IsUnspecified() {
			p.report(InvalidSpec, "%s: %q is not a CIDR: write it like 10.128.0.0/14 or fd01::/48", field, cidr)
		} else if prefix != prefix.Masked() {
			p.report(InvalidSpec, "%s: %q does not start at its network's address: write %s", field, cidr, prefix.Masked())
		}
		list.prefixes = append(list.prefixes, prefix)
	}
	return list
}

func (p *planner) parseVIPs(field string, vips []string) addressList {
	list := addressList{field: field}
	for _, vip := range vips {
		address, err := netip.ParseAddr(vip)
		if err != nil || address.Is4In6() || address.Zone() != "" {
			p.report(InvalidSpec, "%s: %q is not an IP address", field, vip)
		}
		list.prefixes = append(list.prefixes, netip.PrefixFrom(address, address.BitLen()))
	}
	return list
}

func hostPrefixOf(pods netip.Prefix) int {
	if pods.Addr().Is4() {
		return hostPrefixIPv4
	}
	return hostPrefixIPv6
}
