// Package api holds the types that hcp-healthcheck works with, and what its caches keep of them.
package api

import (
	hypershiftv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"fleetops.dev/pkg/kube"
)

// The kinds that a cluster may or may not serve.
var (
	HostedControlPlaneKind  = hypershiftv1.GroupVersion.WithKind("HostedControlPlane")
	VpcEndpointKind         = schema.GroupVersionKind{Group: "avo.openshift.io", Version: "v1alpha2", Kind: "VpcEndpoint"}
	VpcEndpointTemplateKind = VpcEndpointKind.GroupVersion().WithKind("VpcEndpointTemplate")
	// RouteMonitorKind shows that route-monitor-operator is installed.
	RouteMonitorKind = schema.GroupKind{Group: "monitoring.openshift.io", Kind: "RouteMonitor"}
)

// Scheme has every type that the operator reads.
var Scheme = runtime.NewScheme()

func init() {
	utilruntime.Must(corev1.AddToScheme(Scheme))
	utilruntime.Must(coordinationv1.AddToScheme(Scheme))
	kube.Register[HostedControlPlane](Scheme, HostedControlPlaneKind)
	kube.Register[VpcEndpoint](Scheme, VpcEndpointKind)
	kube.Register[VpcEndpointTemplate](Scheme, VpcEndpointTemplateKind)
}
