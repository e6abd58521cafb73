package api

import (
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	clusterv1beta1 "sigs.k8s.io/cluster-api/api/core/v1beta1" //nolint:staticcheck // Older clusters serve nothing else.
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"fleetops.dev/pkg/kube"
)

// ClusterClass is Cluster API's v1beta2 type. One that is served as v1beta1 is converted as it is decoded.
type ClusterClass struct {
	clusterv1.ClusterClass
	Decoded
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *ClusterClass) UnmarshalJSON(data []byte) error {
	c.DecodeError = kube.Decode(data, &c.ClusterClass)
	if c.APIVersion != v1beta1 {
		return nil
	}
	var old clusterv1beta1.ClusterClass
	c.DecodeError = kube.Decode(data, &old)
	c.ClusterClass = clusterv1.ClusterClass{ObjectMeta: old.ObjectMeta}
	if err := clusterv1beta1.Convert_v1beta1_ClusterClass_To_v1beta2_ClusterClass(&old, &c.ClusterClass, nil); err != nil {
		c.DecodeError = new(kube.DecodeError)
	}
	return nil
}

// DeepCopyObject implements runtime.Object.
func (c *ClusterClass) DeepCopyObject() runtime.Object {
	out := *c
	c.DeepCopyInto(&out.ClusterClass)
	return &out
}

// Kinds returns the kinds that are made from the class's templates.
func (c *ClusterClass) Kinds() (controlPlane, infrastructure string) {
	return strings.TrimSuffix(c.Spec.ControlPlane.TemplateRef.Kind, clusterv1.TemplateSuffix),
		strings.TrimSuffix(c.Spec.Infrastructure.TemplateRef.Kind, clusterv1.TemplateSuffix)
}

// Trim drops what is never read.
func (c *ClusterClass) Trim() {
	kept := clusterv1.ClusterClass{ObjectMeta: kube.Identity(c.ObjectMeta)}
	kept.Spec.ControlPlane.TemplateRef, kept.Spec.Infrastructure.TemplateRef = c.Spec.ControlPlane.TemplateRef, c.Spec.Infrastructure.TemplateRef
	c.ClusterClass = kept
}
