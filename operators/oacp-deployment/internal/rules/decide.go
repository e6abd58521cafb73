package rules

import (
	"fmt"
	"slices"

	hivev1 "github.com/openshift/hive/apis/hive/v1"
	"github.com/spf13/pflag"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/pkg/capabilities"
	"fleetops.dev/pkg/report"
)

// Options are the flags that bear on the rules.
type Options struct {
	BareMetalCapabilities []string
}

// AddFlags declares the options, with their defaults.
func (o *Options) AddFlags(flags *pflag.FlagSet) {
	flags.StringSliceVar(&o.BareMetalCapabilities, "baremetal-capabilities", capabilities.DefaultBareMetal,
		"OpenShift capabilities that every cluster with VIPs starts with, separated by commas")
}

// planner collects one Plan.
type planner struct {
	Inputs
	Plan
	options Options
}

// Decide returns the writes that are owed, and none if anything is invalid or in conflict.
func Decide(in Inputs, options Options) Plan {
	if plan, halted := in.halt(); halted {
		return plan
	}
	p := &planner{Inputs: in, options: options}
	imageSet := p.planImageSet()
	p.planManifests()
	p.planInstall(imageSet)
	p.planInstallRef()
	p.planLeftovers()

	p.Outcome = Current
	if in.started() {
		p.Outcome = InstallStarted
	}
	for _, reason := range []Outcome{InstallRisk, InvalidSpec, Conflict} {
		if slices.ContainsFunc(p.Problems, func(problem report.Problem) bool { return problem.Reason == string(reason) }) {
			p.Outcome = reason
		}
	}
	if p.Outcome == InvalidSpec || p.Outcome == Conflict {
		p.Writes = nil
	}
	return p.Plan
}

func (p *planner) planInstallRef() {
	if p.ClusterDeployment.Spec.ClusterInstallRef != nil {
		return
	}
	ref := &hivev1.ClusterInstallLocalReference{Group: api.AgentClusterInstalls.Group, Version: api.AgentClusterInstalls.Versions[0], Kind: api.AgentClusterInstalls.Kind, Name: p.ClusterDeployment.Name}
	patch(p, api.ClusterDeployments, p.ClusterDeployment, editable[hivev1.ClusterDeploymentSpec]{}, editable[hivev1.ClusterDeploymentSpec]{Spec: hivev1.ClusterDeploymentSpec{ClusterInstallRef: ref}})
}

func (p *planner) report(reason Outcome, format string, args ...any) {
	p.Problems = append(p.Problems, reason.Problem(fmt.Sprintf(format, args...)))
}

// invalid reports a field of the control plane.
func (p *planner) invalid(field, format string, args ...any) {
	p.report(InvalidSpec, "OpenshiftAssistedControlPlane %q: %s: %s", p.ControlPlane.Name, field, fmt.Sprintf(format, args...))
}
