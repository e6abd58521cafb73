package rules

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"

	hypershiftv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
)

const (
	private     = "Private"
	defaultPort = 443
)

// Target is where a control plane's API server is probed.
type Target struct {
	// Host is the name that is asked for, and that the certificate must have.
	Host string
	Port int
	// ClusterIP is set for a Service. It is dialled in place of Host, with no proxy.
	ClusterIP string
	// Why says what led to this target.
	Why string
}

// Authority is the host and port of the URL.
func (t Target) Authority() string { return net.JoinHostPort(t.Host, strconv.Itoa(t.Port)) }

// Address is the host and port that are dialled.
func (t Target) Address() string {
	return net.JoinHostPort(cmp.Or(t.ClusterIP, t.Host), strconv.Itoa(t.Port))
}

// URL is what a probe gets.
func (t Target) URL() string { return "https://" + t.Authority() + "/livez" }

func (t Target) String() string {
	if t.ClusterIP != "" {
		return t.URL() + " at " + t.ClusterIP
	}
	return t.URL()
}

// WhyService says what keeps us from plane's published endpoint, or "" if nothing does.
func WhyService(plane *api.HostedControlPlane) string {
	platform, apiServer := plane.Spec.Platform, plane.Spec.Networking.APIServer
	switch {
	case platform.AWS != nil && platform.AWS.EndpointAccess == private:
		return "spec.platform.aws.endpointAccess is Private"
	case platform.Type == hypershiftv1.GCPPlatform && (platform.GCP == nil || cmp.Or(platform.GCP.EndpointAccess, private) == private):
		return "spec.platform.gcp.endpointAccess is Private, which is also its default"
	case plane.AzureTopology == private:
		return "spec.platform.azure.topology is Private"
	case apiServer != nil && len(apiServer.AllowedCIDRBlocks) > 0:
		return "spec.networking.apiServer.allowedCIDRBlocks limits who may connect"
	}
	return ""
}

// ChooseTarget returns where to probe plane, or what is missing for that. service may be nil.
func ChooseTarget(plane *api.HostedControlPlane, service *corev1.Service) (target Target, missing api.Finding) {
	var lack string
	if why := WhyService(plane); why != "" {
		target, lack = serviceTarget(plane.Namespace, service)
		target.Why = "the Service, because " + why
	} else {
		target, lack = endpointTarget(plane)
		target.Why = "status.controlPlaneEndpoint, because the API server is public"
	}
	if lack != "" {
		missing = api.Finding{Reason: api.NoEndpoint, Message: "Nothing to probe: " + lack}
	}
	return target, missing
}

func serviceTarget(namespace string, service *corev1.Service) (target Target, lack string) {
	name := "Service " + namespace + "/" + api.ServiceName
	switch {
	case service == nil:
		return Target{}, name + " does not exist"
	case !isIP(service.Spec.ClusterIP):
		return Target{}, name + " has no cluster IP"
	case len(service.Spec.Ports) == 0:
		return Target{}, name + " has no port"
	}
	return Target{Host: api.ServiceName + "." + namespace + ".svc", Port: int(service.Spec.Ports[0].Port), ClusterIP: service.Spec.ClusterIP}, ""
}

func endpointTarget(plane *api.HostedControlPlane) (target Target, lack string) {
	endpoint := plane.Status.ControlPlaneEndpoint
	target = Target{Host: strings.Trim(endpoint.Host, "[]"), Port: cmp.Or(int(endpoint.Port), defaultPort)}
	switch {
	case endpoint.Host == "":
		return Target{}, "status.controlPlaneEndpoint.host is empty"
	case !isIP(target.Host) && !isHostName(target.Host):
		return Target{}, fmt.Sprintf("status.controlPlaneEndpoint.host is not a host name or an IP address: %q", endpoint.Host)
	case len(validation.IsValidPortNum(target.Port)) > 0:
		return Target{}, fmt.Sprintf("status.controlPlaneEndpoint.port is not a port: %d", endpoint.Port)
	}
	return target, ""
}

func isIP(text string) bool {
	address, err := netip.ParseAddr(text)
	return err == nil && address.Zone() == ""
}

func isHostName(text string) bool {
	return len(validation.IsDNS1123SubdomainWithUnderscore(strings.ToLower(strings.TrimSuffix(text, ".")))) == 0
}
