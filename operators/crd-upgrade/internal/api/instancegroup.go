package api

import (
	"github.com/go-json-experiment/json"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"fleetops.dev/operators/crd-upgrade/internal/object"
	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/kube"
)

// InstanceGroup is instance-manager's kind. It is kept whole, because a template may read any of it.
type InstanceGroup struct {
	metav1.TypeMeta `json:"-"`
	object.Object   `json:",inline"`

	DecodeError *kube.DecodeError `json:"-"`
}

// UnmarshalJSON implements json.Unmarshaler, so that one bad group fails alone.
func (g *InstanceGroup) UnmarshalJSON(data []byte) error {
	*g = InstanceGroup{}
	g.DecodeError = kube.Decode(data, &g.Object)
	return nil
}

// DeepCopyObject implements runtime.Object. The JSON text is shared, since nothing edits it.
func (g *InstanceGroup) DeepCopyObject() runtime.Object {
	out := *g
	g.DeepCopyInto(&out.ObjectMeta)
	return &out
}

// Trim prepares a group for the cache. One that is not handed over keeps only what clean-up and shards need.
func (g *InstanceGroup) Trim() {
	object.Trim(g)
	if !g.HandedOver() {
		g.Rest, g.Annotations, g.Finalizers, g.OwnerReferences = nil, annotation.Only(g.Annotations, annotation.UpgradeState), nil, nil
	}
}

// HandedOver reports whether the group has our annotation, with any value.
func (g *InstanceGroup) HandedOver() bool { return annotation.CRDUpgrade.Has(g) }

// ScalingGroup returns status.activeScalingGroupName.
func (g *InstanceGroup) ScalingGroup() string {
	var fields struct {
		Status struct {
			ScalingGroup string `json:"activeScalingGroupName"`
		} `json:"status"`
	}
	_ = json.Unmarshal(g.Rest, &fields) // The rules report a field of the wrong type.
	return fields.Status.ScalingGroup
}

// Record returns the group's record, or nil if it has none that counts.
func (g *InstanceGroup) Record() *Record {
	var record Record
	if json.Unmarshal([]byte(annotation.UpgradeState.Get(g)), &record) != nil {
		return nil
	}
	return record.For(g.UID)
}
