package api

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	inventoryv1 "sigs.k8s.io/cluster-inventory-api/apis/v1alpha2"

	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/kube"
)

// ClusterManager is our name in a ClusterProfile.
const ClusterManager = "fleetops"

// ClusterProfile is SIG Multicluster's v1alpha2 type. Every field that we use is the same in v1alpha1.
type ClusterProfile struct {
	inventoryv1.ClusterProfile
	Decoded
}

// UnmarshalJSON implements json.Unmarshaler.
func (p *ClusterProfile) UnmarshalJSON(data []byte) error {
	p.DecodeError = kube.Decode(data, &p.ClusterProfile)
	return nil
}

// DeepCopyObject implements runtime.Object.
func (p *ClusterProfile) DeepCopyObject() runtime.Object {
	out := *p
	p.DeepCopyInto(&out.ClusterProfile)
	return &out
}

// VMC returns the key of the VMC that we made the profile for, if we did.
func (p *ClusterProfile) VMC() (key types.NamespacedName, ours bool) {
	key.Namespace, key.Name, ours = strings.Cut(annotation.Owner.Get(p), "/")
	return key, ours && p.Spec.ClusterManager.Name == ClusterManager
}

// Trim drops what is never read, which of another manager's profile is all but its name.
func (p *ClusterProfile) Trim() {
	if _, ours := p.VMC(); !ours {
		p.ClusterProfile = inventoryv1.ClusterProfile{ObjectMeta: kube.Identity(p.ObjectMeta)}
		return
	}
	p.TypeMeta, p.ManagedFields = metav1.TypeMeta{}, nil
	p.Annotations = annotation.Only(p.Annotations, annotation.Owner, annotation.CopiedLabels)
}
