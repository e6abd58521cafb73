package rules

import (
	"fmt"
	"strings"

	hypershiftv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
)

// VPC is what is known of a control plane's VpcEndpoint.
type VPC struct {
	// Endpoint is nil if there is none.
	Endpoint *api.VpcEndpoint
	// Template is the one that will make it, or nil.
	Template *api.VpcEndpointTemplate
	// Hidden says that either may exist unseen, because its CRD is installed and not served.
	Hidden bool
}

// NeedsVPC reports whether plane's verdict may depend on a VpcEndpoint.
func (p Policy) NeedsVPC(plane *api.HostedControlPlane) bool {
	return p.VpcEndpointName != "" && plane.Spec.Platform.Type == hypershiftv1.AWSPlatform && !p.overruled(plane).Found() && !unavailable(plane).Found()
}

func (p Policy) vpcProblem(in Inputs) api.Finding {
	vpc, name := in.VPC, "VpcEndpoint "+p.VpcEndpointName
	switch {
	case !p.NeedsVPC(in.Plane):
		return api.Finding{}
	case vpc.Endpoint != nil:
		return stateProblem(name, vpc.Endpoint)
	case vpc.Template != nil:
		message := fmt.Sprintf("%s does not exist yet; VpcEndpointTemplate %s/%s will make it", name, vpc.Template.Namespace, vpc.Template.Name)
		return api.Finding{Reason: api.VpcEndpointPending, Message: message}
	case vpc.Hidden && in.Stored.Reason.IsAboutVpcEndpoint():
		return api.Finding{Reason: in.Stored.Reason, Message: in.Stored.Message}
	}
	return api.Finding{}
}

func stateProblem(name string, endpoint *api.VpcEndpoint) api.Finding {
	reason, state := api.VpcEndpointUnknown, strings.ToLower(endpoint.Status.State)
	switch state {
	case "available":
		return api.Finding{}
	case "":
		return api.Finding{Reason: api.VpcEndpointPending, Message: name + " has no state yet"}
	case "pendingacceptance", "pending", "deleting":
		reason = api.VpcEndpointPending
	case "rejected", "failed", "deleted", "expired":
		reason = api.VpcEndpointFailed
	}
	return api.Finding{Reason: reason, Message: fmt.Sprintf("%s is in state %q", name, endpoint.Status.State)}
}
