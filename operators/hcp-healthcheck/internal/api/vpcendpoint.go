package api

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"fleetops.dev/pkg/kube"
)

// VpcEndpoint has the one field that is read of aws-vpce-operator's kind.
type VpcEndpoint struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Status struct {
		State string `json:"status"`
	} `json:"status"`
}

// UnmarshalJSON leaves a state that is no string empty, which counts as pending.
func (v *VpcEndpoint) UnmarshalJSON(data []byte) error {
	type fields VpcEndpoint
	_ = kube.Decode(data, (*fields)(v))
	return nil
}

// DeepCopyObject implements runtime.Object.
func (v *VpcEndpoint) DeepCopyObject() runtime.Object {
	out := *v
	v.DeepCopyInto(&out.ObjectMeta)
	return &out
}

// Trim drops what is never read.
func (v *VpcEndpoint) Trim() { v.ObjectMeta = kube.Identity(v.ObjectMeta) }

// VpcEndpointTemplate has the one field that is read of aws-vpce-operator's kind.
type VpcEndpointTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		Type string `json:"type"`
	} `json:"spec"`
}

// UnmarshalJSON leaves a type that is no string empty.
func (v *VpcEndpointTemplate) UnmarshalJSON(data []byte) error {
	type fields VpcEndpointTemplate
	_ = kube.Decode(data, (*fields)(v))
	return nil
}

// DeepCopyObject implements runtime.Object.
func (v *VpcEndpointTemplate) DeepCopyObject() runtime.Object {
	out := *v
	v.DeepCopyInto(&out.ObjectMeta)
	return &out
}

// Trim drops what is never read.
func (v *VpcEndpointTemplate) Trim() { v.ObjectMeta = kube.Identity(v.ObjectMeta) }

// MakesEndpoints reports whether aws-vpce-operator gives every control plane, public
// or private and in any namespace, a VpcEndpoint with this template's name.
func (v *VpcEndpointTemplate) MakesEndpoints() bool {
	return v.Spec.Type == HostedControlPlaneKind.Kind && v.DeletionTimestamp == nil
}
