package api

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/pkg/annotation"
)

// Deployment is Hive's ClusterDeployment.
type Deployment struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              DeploymentSpec `json:"spec"`
}

// DeploymentSpec says who installs the cluster, and whether that is done.
type DeploymentSpec struct {
	ClusterInstallRef *InstallRef `json:"clusterInstallRef,omitempty"`
	Installed         bool        `json:"installed,omitempty"`
	// Provisioning is set when Hive runs the installer itself.
	Provisioning *struct{} `json:"provisioning,omitempty"`
}

// InstallRef names the object that installs a cluster.
type InstallRef struct {
	Group   string `json:"group"`
	Version string `json:"version"`
	Kind    string `json:"kind"`
	Name    string `json:"name"`
}

// ControlPlaneName is the name of its control plane, or "" if it is not that of one.
func (d *Deployment) ControlPlaneName() string {
	if owner := OwnerOf(d, ControlPlanes).Name; owner != "" {
		return owner
	}
	if annotation.ClusterName.Has(d) {
		return d.Name
	}
	return ""
}

// InstallName is the name that its AgentClusterInstall has or will have.
func (d *Deployment) InstallName() string {
	if ref := d.Spec.ClusterInstallRef; ref != nil {
		return ref.Name
	}
	return d.Name
}

// Trim drops what is never read.
func (d *Deployment) Trim() {
	kept := metav1.ObjectMeta{OwnerReferences: ownersOf(d, ControlPlanes), Annotations: annotation.Only(d.Annotations, annotation.ClusterPaused)}
	if kept.OwnerReferences == nil {
		kept.Labels = annotation.Only(d.Labels, annotation.ClusterName)
	}
	trim(&d.ObjectMeta, kept)
}

// ImageSet is Hive's ClusterImageSet.
type ImageSet struct {
	metav1.TypeMeta
	metav1.ObjectMeta `json:"metadata"`
	Spec              ImageSetSpec `json:"spec"`
}

// ImageSetSpec names the release to install.
type ImageSetSpec struct {
	ReleaseImage string `json:"releaseImage"`
}

// Trim drops what is never read.
func (s *ImageSet) Trim() {
	s.TypeMeta = metav1.TypeMeta{}
	trim(&s.ObjectMeta, metav1.ObjectMeta{Annotations: annotation.Only(s.Annotations, annotation.Owner, annotation.ComputedImage, annotation.Adopted)})
}
