package rules

import (
	"fmt"
	"strings"

	hypershiftv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
)

// VPC is what is known of a control plane's VpcEndpoint.
type VPC struct {
	// Served says whether the cluster has the kind at all.
	Served bool
	// Endpoint is nil if there is none.
	Endpoint *api.VpcEndpoint
}

// NeedsVPC reports whether plane's verdict may depend on a VpcEndpoint.
func (p Policy) NeedsVPC(plane *api.HostedControlPlane) bool {
	return p.VpcEndpointName != "" && plane.Spec.Platform.Type == hypershiftv1.AWSPlatform && !p.overruled(plane).Found() && !unavailable(plane).Found()
}

func (p Policy) vpcProblem(plane *api.HostedControlPlane, vpc VPC) api.Finding {
	if !vpc.Served || !p.NeedsVPC(plane) {
		return api.Finding{}
	}
	name := "VpcEndpoint " + p.VpcEndpointName
	if vpc.Endpoint == nil {
		return api.Finding{Reason: api.VpcEndpointPending, Message: name + " does not exist"}
	}
	reason, state := api.VpcEndpointUnknown, strings.ToLower(vpc.Endpoint.Status.State)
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
	return api.Finding{Reason: reason, Message: fmt.Sprintf("%s is in state %q", name, vpc.Endpoint.Status.State)}
}
