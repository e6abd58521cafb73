package api

import (
	"cmp"

	hypershiftv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"fleetops.dev/pkg/kube"
)

// HostedControlPlane is HyperShift's type, decoded so that one bad object fails alone.
type HostedControlPlane struct {
	hypershiftv1.HostedControlPlane

	// AzureTopology is spec.platform.azure.topology, which is newer than the API module.
	AzureTopology string            `json:"-"`
	DecodeError   *kube.DecodeError `json:"-"`
}

// readFields has the fields that a verdict depends on, which Trim keeps.
type readFields struct {
	Spec struct {
		Platform struct {
			Type  string         `json:"type"`
			AWS   endpointAccess `json:"aws"`
			GCP   endpointAccess `json:"gcp"`
			Azure struct {
				Topology string `json:"topology"`
			} `json:"azure"`
		} `json:"platform"`
		Networking struct {
			APIServer *hypershiftv1.APIServerNetworking `json:"apiServer"`
		} `json:"networking"`
		AdditionalTrustBundle corev1.LocalObjectReference `json:"additionalTrustBundle"`
	} `json:"spec"`
	Status struct {
		ControlPlaneEndpoint hypershiftv1.APIEndpoint `json:"controlPlaneEndpoint"`
		Conditions           []struct {
			Type   string `json:"type"`
			Status string `json:"status"`
			Reason string `json:"reason"`
		} `json:"conditions"`
	} `json:"status"`
}

type endpointAccess struct {
	EndpointAccess string `json:"endpointAccess"`
}

// UnmarshalJSON implements json.Unmarshaler. A bad value in a field that is never read is no DecodeError.
func (h *HostedControlPlane) UnmarshalJSON(data []byte) error {
	h.DecodeError = kube.Decode(data, &h.HostedControlPlane)
	if h.DecodeError != nil || h.Spec.Platform.Azure != nil {
		var read readFields
		h.DecodeError = kube.Decode(data, &read)
		h.AzureTopology = read.Spec.Platform.Azure.Topology
	}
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

// TrustBundleKey returns the ConfigMap that spec.additionalTrustBundle names, if one can have that name.
func (h *HostedControlPlane) TrustBundleKey() (key types.NamespacedName, named bool) {
	reference := h.Spec.AdditionalTrustBundle
	if reference == nil || len(validation.IsDNS1123Subdomain(reference.Name)) > 0 {
		return key, false
	}
	return types.NamespacedName{Namespace: h.Namespace, Name: reference.Name}, true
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
	kept.Spec.AdditionalTrustBundle = h.Spec.AdditionalTrustBundle
	kept.Status.ControlPlaneEndpoint = h.Status.ControlPlaneEndpoint
	available := h.Available()
	kept.Status.Conditions = []metav1.Condition{{Type: available.Type, Status: available.Status, Reason: available.Reason}}
	h.HostedControlPlane = kept
}
