package rules

import (
	"net/netip"

	"fleetops.dev/operators/oacp-deployment/internal/api"
)

// The share of the pod network that each node gets. The installer takes no other for IPv6.
const (
	hostPrefixIPv4 = 23
	hostPrefixIPv6 = 64
)

// setSpec sets the fields that follow their sources until installation starts.
func (p *planner) setSpec(spec *api.InstallSpec) {
	config := p.ControlPlane.Spec.Config
	spec.SSHPublicKey, spec.MastersSchedulable = config.SSHAuthorizedKey, config.MastersSchedulable
	spec.Proxy, spec.DiskEncryption = config.Proxy, config.DiskEncryption
	spec.ManifestsConfigMapRefs = p.manifestRefs()
	spec.ProvisionRequirements = p.hosts()
	p.setPlatform(spec)
	p.setNetworks(&spec.Networking)
}

func (p *planner) hosts() api.ProvisionRequirements {
	hosts := api.ProvisionRequirements{ControlPlaneAgents: p.ControlPlane.Spec.Replicas}
	if hosts.ControlPlaneAgents < 1 {
		p.invalid("spec.replicas", "it is %d: set it to 1 or more", hosts.ControlPlaneAgents)
	}
	for _, pool := range p.MachineDeployments {
		switch replicas := pool.Spec.Replicas; {
		case api.Deleting(pool):
		case replicas == nil:
			hosts.WorkerAgents++
		case *replicas < 0:
			p.report(InvalidSpec, "MachineDeployment %q: spec.replicas: it is %d: set it to 0 or more", pool.Name, *replicas)
		default:
			hosts.WorkerAgents += int(*replicas)
		}
	}
	if hosts.ControlPlaneAgents == 1 && hosts.WorkerAgents > 0 {
		p.report(InstallRisk, "a single control plane node cannot be installed together with workers: "+
			"scale the MachineDeployments of Cluster %q to 0 until it is installed", p.Cluster.Name)
	}
	return hosts
}

func (p *planner) setPlatform(spec *api.InstallSpec) {
	config, platform := p.ControlPlane.Spec.Config, api.PlatformNone
	switch hasAPI, hasIngress := len(config.APIVIPs) > 0, len(config.IngressVIPs) > 0; {
	case hasAPI != hasIngress:
		p.invalid("spec.config", "only one of apiVIPs and ingressVIPs is set: set both or neither")
	case hasAPI && p.ControlPlane.Spec.Replicas == 1:
		p.invalid("spec.config", "a single node cannot have apiVIPs and ingressVIPs: remove them, or raise spec.replicas")
	case hasAPI:
		platform = api.PlatformBareMetal
	}
	// assisted-service defaults this on creation, and then refuses a platform that contradicts it.
	if p.AgentClusterInstall != nil && spec.PlatformType != platform {
		spec.Networking.UserManagedNetworking = new(platform == api.PlatformNone)
	}
	spec.PlatformType, spec.APIVIPs, spec.IngressVIPs = platform, config.APIVIPs, config.IngressVIPs
}

func (p *planner) setNetworks(networking *api.Networking) {
	networks := p.Cluster.Spec.ClusterNetwork
	networking.ClusterNetwork, networking.ServiceNetwork = nil, networks.Services.CIDRBlocks
	for _, cidr := range networks.Pods.CIDRBlocks {
		hostPrefix := hostPrefixIPv6
		if p.parseCIDR("pods", cidr).Addr().Is4() {
			hostPrefix = hostPrefixIPv4
		}
		networking.ClusterNetwork = append(networking.ClusterNetwork, api.ClusterNetwork{CIDR: cidr, HostPrefix: hostPrefix})
	}
	for _, cidr := range networks.Services.CIDRBlocks {
		p.parseCIDR("services", cidr)
	}
}

func (p *planner) parseCIDR(network, cidr string) netip.Prefix {
	const field = "Cluster %q: spec.clusterNetwork.%s.cidrBlocks: %q "
	prefix, err := netip.ParsePrefix(cidr)
	if err != nil || prefix.Addr().Is4In6() {
		p.report(InvalidSpec, field+"is not a CIDR: write it like 10.128.0.0/14 or fd01::/48", p.Cluster.Name, network, cidr)
	} else if prefix != prefix.Masked() {
		p.report(InvalidSpec, field+"does not start at its network's address: write %s", p.Cluster.Name, network, cidr, prefix.Masked())
	}
	return prefix
}
