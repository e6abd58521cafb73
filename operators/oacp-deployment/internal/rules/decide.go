package rules

import (
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"fleetops.dev/pkg/capabilities"
	"fleetops.dev/pkg/report"
)

// Options are the flags that bear on the rules.
type Options struct {
	BareMetalCapabilities []string
	// ResolveDigests has no flag in the subcommands, which ask no registry.
	ResolveDigests bool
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
	// image is what the ClusterImageSet holds once the plan is carried out.
	image string
	// lacksImage holds back all writes, because assisted-service reads the image as soon as it can.
	lacksImage bool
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
	p.planLeftovers()

	switch {
	case p.Why != "":
		p.Outcome = Waiting
	case in.started():
		p.Outcome = InstallStarted
	default:
		p.Outcome = Current
	}
	for _, reason := range []Outcome{InstallRisk, Failed, InvalidSpec, Conflict} {
		if slices.ContainsFunc(p.Problems, func(problem report.Problem) bool { return problem.Reason == string(reason) }) {
			p.Outcome = reason
		}
	}
	if p.Outcome == InvalidSpec || p.Outcome == Conflict {
		p.Writes, p.Resolve, p.Why = nil, "", ""
	}
	if p.lacksImage {
		p.Writes = nil
	}
	return p.Plan
}

func (p *planner) report(reason Outcome, format string, args ...any) {
	p.Problems = append(p.Problems, reason.Problem(fmt.Sprintf(format, args...)))
}

// invalid reports a field of the control plane.
func (p *planner) invalid(field, format string, args ...any) {
	p.report(InvalidSpec, "OpenshiftAssistedControlPlane %q: %s: %s", p.ControlPlane.Name, field, fmt.Sprintf(format, args...))
}
