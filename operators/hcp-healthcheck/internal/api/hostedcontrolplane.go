package api

import (
	"cmp"

	hypershiftv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"fleetops.dev/pkg/kube"
)

// HostedControlPlane is HyperShift's type, decoded so that one bad object fails alone.
type HostedControlPlane struct {
	hypershiftv1.HostedControlPlane

	// AzureTopology is spec.platform.azure.topology, which is newer than the API module.
	AzureTopology string            `json:"-"`
	DecodeError   *kube.DecodeError `json:"-"`
}

// UnmarshalJSON implements json.Unmarshaler.
func (h *HostedControlPlane) UnmarshalJSON(data []byte) error {
	h.DecodeError = kube.Decode(data, &h.HostedControlPlane)
	if h.Spec.Platform.Azure == nil {
		return nil
	}
	var newer struct {
		Spec struct {
			Platform struct {
				Azure struct {
					Topology string `json:"topology"`
				} `json:"azure"`
			} `json:"platform"`
		} `json:"spec"`
	}
	h.DecodeError = cmp.Or(h.DecodeError, kube.Decode(data, &newer))
	h.AzureTopology = newer.Spec.Platform.Azure.Topology
	return nil
}

// DeepCopyObject implements runtime.Object.
func (h *HostedControlPlane) DeepCopyObject() runtime.Object {
	out := *h
	h.DeepCopyInto(&out.HostedControlPlane)
	return &out
}

// Available returns the condition of that type, which is empty if there is none.
func (h *HostedControlPlane) Available() metav1.Condition {
	return *cmp.Or(meta.FindStatusCondition(h.Status.Conditions, string(hypershiftv1.HostedControlPlaneAvailable)), new(metav1.Condition))
}

// Trim drops what is never read.
func (h *HostedControlPlane) Trim() {
	var kept hypershiftv1.HostedControlPlane
	kept.ObjectMeta = kube.Identity(h.ObjectMeta)
	kept.Spec.Platform.Type = h.Spec.Platform.Type
	if aws := h.Spec.Platform.AWS; aws != nil {
		kept.Spec.Platform.AWS = &hypershiftv1.AWSPlatformSpec{EndpointAccess: aws.EndpointAccess}
	}
	if gcp := h.Spec.Platform.GCP; gcp != nil {
		kept.Spec.Platform.GCP = &hypershiftv1.GCPPlatformSpec{EndpointAccess: gcp.EndpointAccess}
	}
	kept.Spec.Networking.APIServer = h.Spec.Networking.APIServer
	kept.Status.ControlPlaneEndpoint = h.Status.ControlPlaneEndpoint
	available := h.Available()
	kept.Status.Conditions = []metav1.Condition{{Type: available.Type, Status: available.Status, Reason: available.Reason}}
	h.HostedControlPlane = kept
}
