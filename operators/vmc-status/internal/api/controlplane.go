package api

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"fleetops.dev/pkg/kube"
)

// ControlPlane has the fields that are read of a control plane of any kind.
type ControlPlane struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Decoded

	Status struct {
		Versions       []clusterv1.StatusVersion `json:"versions"`
		Version        string                    `json:"version"`
		CurrentVersion string                    `json:"currentVersion"`
	} `json:"status"`
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *ControlPlane) UnmarshalJSON(data []byte) error {
	type fields ControlPlane
	c.DecodeError = kube.Decode(data, (*fields)(c))
	if c.Version() != "" {
		// A provider may use one of the other fields for something else.
		c.DecodeError = nil
	}
	return nil
}

// DeepCopyObject implements runtime.Object.
func (c *ControlPlane) DeepCopyObject() runtime.Object {
	out := *c
	c.DeepCopyInto(&out.ObjectMeta)
	out.Status.Versions = slices.Clone(c.Status.Versions)
	return &out
}

// Version returns the oldest version that runs, or "" if none is reported.
func (c *ControlPlane) Version() string {
	return cmp.Or(oldest(c.Status.Versions), c.Status.Version, c.Status.CurrentVersion)
}

// Trim drops what is never read.
func (c *ControlPlane) Trim() {
	c.TypeMeta, c.ObjectMeta = metav1.TypeMeta{}, kube.Identity(c.ObjectMeta)
}
