package api

import (
	"slices"
	"time"

	hivev1 "github.com/openshift/hive/apis/hive/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/kube"
)

// ClusterDeployment is Hive's type, decoded so that one bad object fails alone.
type ClusterDeployment struct {
	hivev1.ClusterDeployment
	Decoded
}

// UnmarshalJSON implements json.Unmarshaler.
func (d *ClusterDeployment) UnmarshalJSON(data []byte) error {
	*d = ClusterDeployment{}
	d.DecodeError = decodeSpec(data, &d.TypeMeta, &d.ObjectMeta, &d.Spec)
	return nil
}

// DeepCopyObject implements runtime.Object.
func (d *ClusterDeployment) DeepCopyObject() runtime.Object {
	return &ClusterDeployment{*d.DeepCopy(), d.Decoded}
}

// ControlPlaneName is the name of its control plane, or "" if it is not that of one.
func (d *ClusterDeployment) ControlPlaneName() string {
	if owner := OwnerOf(d, ControlPlanes).Name; owner != "" {
		return owner
	}
	if annotation.ClusterName.Has(d) {
		return d.Name
	}
	return ""
}

// InstallName is the name that its AgentClusterInstall has or will have.
func (d *ClusterDeployment) InstallName() string {
	if ref := d.Spec.ClusterInstallRef; ref != nil {
		return ref.Name
	}
	return d.Name
}

// Trim drops what is never read.
func (d *ClusterDeployment) Trim() {
	kept := hivev1.ClusterDeployment{ObjectMeta: kube.Identity(d.ObjectMeta)}
	kept.Annotations = annotation.Only(d.Annotations, annotation.ClusterPaused)
	kept.OwnerReferences = ownersOf(d, ControlPlanes)
	if kept.OwnerReferences == nil {
		kept.Labels = annotation.Only(d.Labels, annotation.ClusterName)
	}
	kept.Spec.ClusterInstallRef, kept.Spec.Installed = d.Spec.ClusterInstallRef, d.Spec.Installed
	if d.Spec.Provisioning != nil {
		kept.Spec.Provisioning = new(hivev1.Provisioning)
	}
	d.ClusterDeployment = kept
}

// ClusterImageSet is Hive's type, decoded so that one bad object fails alone.
type ClusterImageSet struct {
	hivev1.ClusterImageSet
	Decoded

	// WrittenHere says that the operator has written this very object. It has not written one that was just restored from a backup.
	WrittenHere bool `json:"-"`
}

// UnmarshalJSON implements json.Unmarshaler.
func (s *ClusterImageSet) UnmarshalJSON(data []byte) error {
	*s = ClusterImageSet{}
	s.DecodeError = decodeSpec(data, &s.TypeMeta, &s.ObjectMeta, &s.Spec)
	// A restore may bring back the old field managers. On a create, their time is taken before admission, and creationTimestamp after it.
	earliest := s.CreationTimestamp.Add(-time.Minute)
	s.WrittenHere = slices.ContainsFunc(s.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Manager == Operator && entry.Time != nil && entry.Time.After(earliest)
	})
	return nil
}

// DeepCopyObject implements runtime.Object.
func (s *ClusterImageSet) DeepCopyObject() runtime.Object {
	return &ClusterImageSet{*s.DeepCopy(), s.Decoded, s.WrittenHere}
}

// Trim drops what is never read.
func (s *ClusterImageSet) Trim() {
	kept := hivev1.ClusterImageSet{ObjectMeta: kube.Identity(s.ObjectMeta), Spec: s.Spec}
	kept.Annotations = annotation.Only(s.Annotations, annotation.Owner, annotation.ComputedImage, annotation.Adopted)
	s.ClusterImageSet = kept
}
