package annotation

import (
	"encoding/json"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
)

// What oacp-deployment reads.
const (
	// ClusterPaused stops work on a cluster, whatever its value.
	ClusterPaused Key = "cluster.x-k8s.io/paused"
	// ReleaseImage on a control plane is the whole release image.
	ReleaseImage Key = "fleetops.dev/release-image"
	// ReleaseRepository on a control plane replaces the repository of the release image.
	ReleaseRepository Key = "cluster.x-k8s.io/release-image-repository-override"
	// ControlPlaneOverrides on a control plane is a JSON object for InstallOverrides.
	ControlPlaneOverrides Key = "controlplane.cluster.x-k8s.io/install-config-override"
)

// What oacp-deployment writes on a ClusterImageSet, beside Owner.
const (
	// ComputedImage is the image that the control plane asked for when the set was last written.
	ComputedImage Key = "fleetops.dev/computed-image"
	// Adopted marks a set that somebody else created, which is never deleted.
	Adopted Key = "fleetops.dev/adopted"
)

// What oacp-deployment writes on an AgentClusterInstall, beside ClusterName.
const (
	// InstallOverrides is a JSON object that assisted-service lays over the install-config.
	InstallOverrides Key = "agent-install.openshift.io/install-config-overrides"
	// ManagedOverrides lists the keys of InstallOverrides that the operator wrote.
	ManagedOverrides NameList = "fleetops.dev/managed-overrides"
	// ManagedLabels lists the labels that the operator copied from the machine template.
	ManagedLabels NameList = "fleetops.dev/managed-labels"

	// OfControlPlane is Cluster API's mark on the parts of a control plane.
	OfControlPlane Label = "cluster.x-k8s.io/control-plane"
	// ControlPlaneName says which control plane that is.
	ControlPlaneName Label = "cluster.x-k8s.io/control-plane-name"
	// InstallConsumer tells assisted-service which kind drives the install.
	InstallConsumer Label = "agentclusterinstalls.agent-install.openshift.io/consumer"
)

// NameList is an annotation key whose value is a JSON array of names.
type NameList string

// Get returns the names. A damaged list has none, so that nothing is removed on its word.
func (l NameList) Get(object Annotated) (names []string) {
	if json.Unmarshal([]byte(Key(l).Get(object)), &names) != nil {
		return nil
	}
	return names
}

// Set stores names in annotations, or removes the key if there are none.
func (l NameList) Set(annotations map[string]string, names []string) {
	if len(names) == 0 {
		delete(annotations, string(l))
		return
	}
	encoded, _ := json.Marshal(names) // Strings always encode.
	annotations[string(l)] = string(encoded)
}

// ImageSetOwner reads Owner on a ClusterImageSet: a ClusterDeployment's NAMESPACE/NAME.
func ImageSetOwner(set Annotated) (owner types.NamespacedName, valid bool) {
	owner.Namespace, owner.Name, _ = strings.Cut(Owner.Get(set), "/")
	return owner, len(validation.IsDNS1123Label(owner.Namespace)) == 0 && len(validation.IsDNS1123Subdomain(owner.Name)) == 0
}
