package api

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"fleetops.dev/pkg/kube"
)

// ControlPlane is the versions of a control plane of any kind.
type ControlPlane struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Decoded

	Kubernetes, Distribution Versions `json:"-"`
}

// Versions are empty where the control plane has none.
type Versions struct {
	// Running is the oldest that runs.
	Running string
	Desired string
}

// controlPlaneFields are where the providers keep their versions.
type controlPlaneFields struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec   controlPlaneSpec `json:"spec"`
	Status struct {
		Versions []clusterv1.StatusVersion `json:"versions"`
		Version  string                    `json:"version"`
		// CurrentVersion is GKE's.
		CurrentVersion string `json:"currentVersion"`
		// AutoUpgradeVersion is AKS's, whose Version only repeats the spec's.
		AutoUpgradeVersion string `json:"autoUpgradeVersion"`
		// AppliedSpec is Rancher's.
		AppliedSpec         controlPlaneSpec `json:"appliedSpec"`
		DistributionVersion string           `json:"distributionVersion"`
	} `json:"status"`
}

type controlPlaneSpec struct {
	Version             string `json:"version"`
	KubernetesVersion   string `json:"kubernetesVersion"`
	DistributionVersion string `json:"distributionVersion"`
}

// openShiftKinds have an OpenShift release where Cluster API's contract has the Kubernetes version.
var openShiftKinds = map[string]bool{"ROSAControlPlane": true, "HostedControlPlane": true, "AROControlPlane": true}

// UnmarshalJSON implements json.Unmarshaler.
func (c *ControlPlane) UnmarshalJSON(data []byte) error {
	var fields controlPlaneFields
	c.DecodeError = kube.Decode(data, &fields)
	c.TypeMeta, c.ObjectMeta = fields.TypeMeta, fields.ObjectMeta

	spec, status := &fields.Spec, &fields.Status
	c.Kubernetes.Desired = FirstKubernetesVersion(spec.Version, spec.KubernetesVersion)
	c.Kubernetes.Running = FirstKubernetesVersion(oldest(status.Versions), status.Version, status.CurrentVersion, status.AppliedSpec.KubernetesVersion)
	if upgraded := FirstKubernetesVersion(status.AutoUpgradeVersion); c.Kubernetes.Running == "" || IsOlder(c.Kubernetes.Running, upgraded) {
		c.Kubernetes.Running = upgraded
	}

	running, desired := []string{status.DistributionVersion}, []string{spec.DistributionVersion}
	if openShiftKinds[fields.Kind] {
		running, desired = append(running, oldest(status.Versions), status.Version), append(desired, spec.Version)
	}
	c.Distribution = Versions{Running: firstVersion(running, false), Desired: firstVersion(desired, false)}

	if cmp.Or(c.Kubernetes.Running, c.Distribution.Running) != "" {
		// A provider may use one of the other fields for something else.
		c.DecodeError = nil
	}
	return nil
}

// DeepCopyObject implements runtime.Object.
func (c *ControlPlane) DeepCopyObject() runtime.Object {
	out := *c
	c.DeepCopyInto(&out.ObjectMeta)
	return &out
}

// Trim drops what is never read.
func (c *ControlPlane) Trim() {
	c.TypeMeta, c.ObjectMeta = metav1.TypeMeta{}, kube.Identity(c.ObjectMeta)
}
