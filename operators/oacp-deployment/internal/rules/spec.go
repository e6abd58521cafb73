package rules

import (
	"fleetops.dev/operators/oacp-deployment/internal/api"
)

// setSpec sets the fields that follow their sources until installation starts.
func (p *planner) setSpec(spec *api.InstallSpec) {
	config := p.ControlPlane.Spec.Config
	spec.SSHPublicKey, spec.MastersSchedulable = config.SSHAuthorizedKey, config.MastersSchedulable
	spec.Proxy = orSwitchedOff(config.Proxy, spec.Proxy, api.Proxy{})
	spec.DiskEncryption = orSwitchedOff(config.DiskEncryption, spec.DiskEncryption, api.DiskEncryption{EnableOn: "none"})
	if encryption := config.DiskEncryption; encryption != nil && encryption.Mode == "tang" && encryption.TangServers == "" {
		p.invalid("spec.config.diskEncryption", "mode tang needs tangServers")
	}
	spec.ManifestsConfigMapRefs = p.manifestRefs()
	spec.ProvisionRequirements = p.hosts()
	p.setPlatform(spec)
	p.setNetworks(spec)
}

// orSwitchedOff never removes a setting that was written, because assisted-service takes an absent one to be unchanged.
func orSwitchedOff[T any](source, written *T, off T) *T {
	if source == nil && written != nil {
		return &off
	}
	return source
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
	hasAPI, hasIngress := len(config.APIVIPs) > 0, len(config.IngressVIPs) > 0
	switch {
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
