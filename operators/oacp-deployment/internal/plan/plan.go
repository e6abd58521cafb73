// Package plan holds the operator's rules. Observe gathers what is known about
// one ClusterDeployment, and Decide turns that into writes. Neither has a client.
package plan

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/spf13/pflag"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/capabilities"
	"fleetops.dev/pkg/served"
)

// Outcome is where a ClusterDeployment stands once its plan is carried out.
// The three that are problems are also the reasons of their Events.
type Outcome string

// The outcomes.
const (
	Current        Outcome = "Current"
	InstallStarted Outcome = "InstallStarted"
	Waiting        Outcome = "Waiting"
	Paused         Outcome = "Paused"
	Deleting       Outcome = "Deleting"
	InstallRisk    Outcome = "InstallRisk"
	InvalidSpec    Outcome = "InvalidSpec"
	Conflict       Outcome = "Conflict"
)

// Problem is something that a person should put right.
type Problem struct {
	Reason  Outcome
	Message string
}

// Verb is what a Write does.
type Verb string

// The verbs.
const (
	Create Verb = "create"
	Patch  Verb = "patch"
	Delete Verb = "delete"
)

// Write is one request.
type Write struct {
	Verb Verb
	Kind served.Kind
	// Object is the body to create, or the object as it was read.
	Object metav1.Object
	// Patch is a JSON merge patch.
	Patch json.RawMessage
}

// Plan is what to do about one ClusterDeployment.
type Plan struct {
	Outcome  Outcome
	Problems []Problem
	// Why explains Waiting, Paused and Deleting.
	Why string
	// Writes are in the order that is safe to interrupt.
	Writes []Write
}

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
		if slices.ContainsFunc(p.Problems, func(problem Problem) bool { return problem.Reason == reason }) {
			p.Outcome = reason
		}
	}
	if p.Outcome == InvalidSpec || p.Outcome == Conflict {
		p.Writes = nil
	}
	return p.Plan
}

// Refusal is the plan for one problem that stops everything.
func Refusal(reason Outcome, format string, args ...any) Plan {
	return Plan{Outcome: reason, Problems: []Problem{{reason, fmt.Sprintf(format, args...)}}}
}

// halt returns the plan if it follows from the owners and the install alone.
func (in *Inputs) halt() (plan Plan, halted bool) {
	switch {
	case api.Deleting(in.Deployment):
		return Plan{Outcome: Deleting, Why: "the ClusterDeployment is being deleted"}, true
	case annotation.ClusterPaused.Has(in.Deployment):
		return Plan{Outcome: Paused, Why: "the ClusterDeployment is paused"}, true
	case in.ControlPlane == nil:
		return Plan{Outcome: Waiting, Why: fmt.Sprintf("there is no OpenshiftAssistedControlPlane %q", in.Deployment.ControlPlaneName())}, true
	case in.Cluster == nil:
		return Plan{Outcome: Waiting, Why: fmt.Sprintf("no Cluster owns OpenshiftAssistedControlPlane %q", in.ControlPlane.Name)}, true
	case api.Deleting(in.ControlPlane) || api.Deleting(in.Cluster) || in.Install != nil && api.Deleting(in.Install):
		return Plan{Outcome: Deleting, Why: "the Cluster, its control plane or its AgentClusterInstall is being deleted"}, true
	case in.Cluster.Spec.Paused || annotation.ClusterPaused.Has(in.Cluster) || annotation.ClusterPaused.Has(in.ControlPlane):
		return Plan{Outcome: Paused, Why: "the Cluster or its control plane is paused"}, true
	}

	const leaveAlone = "annotate it with " + annotation.ClusterPaused + " if that is intended"
	switch spec, ref := in.Deployment.Spec, in.Deployment.Spec.ClusterInstallRef; {
	case ref != nil && !isInstall(ref):
		return Refusal(Conflict, "spec.clusterInstallRef names a %q of group %q, not an AgentClusterInstall, and cannot change: recreate the ClusterDeployment, or %s",
			ref.Kind, ref.Group, leaveAlone), true
	case ref != nil && !isName(ref.Name):
		return Refusal(InvalidSpec, "spec.clusterInstallRef.name %q is not an object name: recreate the ClusterDeployment with a valid one", ref.Name), true
	case ref == nil && (spec.Provisioning != nil || spec.Installed):
		return Refusal(Conflict, "spec.clusterInstallRef is unset while spec.provisioning or spec.installed is set, so something else installs this cluster: "+
			"recreate the ClusterDeployment, or %s", leaveAlone), true
	case in.Install != nil && in.Install.Spec.ClusterDeploymentRef.Name != in.Deployment.Name:
		return Refusal(Conflict, "AgentClusterInstall %q has spec.clusterDeploymentRef.name %q: correct that, or delete the AgentClusterInstall",
			in.Install.Name, in.Install.Spec.ClusterDeploymentRef.Name), true
	}
	return Plan{}, false
}

func isInstall(ref *api.InstallRef) bool {
	return ref.Group == api.Installs.Group && ref.Kind == api.Installs.Kind
}

func (p *planner) planInstallRef() {
	if p.Deployment.Spec.ClusterInstallRef != nil {
		return
	}
	ref := &api.InstallRef{Group: api.Installs.Group, Version: api.Installs.Versions[0], Kind: api.Installs.Kind, Name: p.Deployment.Name}
	patch(p, api.Deployments, p.Deployment, editable[api.DeploymentSpec]{}, editable[api.DeploymentSpec]{Spec: api.DeploymentSpec{ClusterInstallRef: ref}})
}

func (p *planner) report(reason Outcome, format string, args ...any) {
	p.Problems = append(p.Problems, Problem{reason, fmt.Sprintf(format, args...)})
}

// invalid reports a field of the control plane.
func (p *planner) invalid(field, format string, args ...any) {
	p.report(InvalidSpec, "OpenshiftAssistedControlPlane %q: %s: %s", p.ControlPlane.Name, field, fmt.Sprintf(format, args...))
}

func (p *planner) create(kind served.Kind, body metav1.Object) {
	p.Writes = append(p.Writes, Write{Verb: Create, Kind: kind, Object: body})
}

// editable is the part of an object that a patch may touch.
type editable[Spec any] struct {
	Metadata editableMeta      `json:"metadata"`
	Spec     Spec              `json:"spec"`
	Data     map[string]string `json:"data"`
}

type editableMeta struct {
	Labels      entries `json:"labels"`
	Annotations entries `json:"annotations"`
}

// entries are never null in JSON: a patch to null would remove everybody's keys.
type entries map[string]string

func (e entries) MarshalJSON() ([]byte, error) {
	if e == nil {
		return []byte("{}"), nil
	}
	return json.Marshal(map[string]string(e))
}

// patch plans the difference between before and after, if there is one.
func patch[Spec any](p *planner, kind served.Kind, read metav1.Object, before, after editable[Spec]) {
	difference, err := served.MergePatch(before, after)
	if err != nil {
		p.report(InvalidSpec, "%s %q cannot be patched: %v", kind.Kind, read.GetName(), err)
	} else if difference != nil {
		p.Writes = append(p.Writes, Write{Verb: Patch, Kind: kind, Object: read, Patch: difference})
	}
}

// plainOwner neither controls nor blocks deletion, so it takes no right on the owner.
func plainOwner(kind served.Kind, apiVersion string, owner metav1.Object) []metav1.OwnerReference {
	return []metav1.OwnerReference{{APIVersion: cmp.Or(apiVersion, api.TypeOf(kind).APIVersion), Kind: kind.Kind, Name: owner.GetName(), UID: owner.GetUID()}}
}
