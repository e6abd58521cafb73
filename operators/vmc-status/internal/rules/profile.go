package rules

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	inventoryv1 "sigs.k8s.io/cluster-inventory-api/apis/v1alpha2"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/pkg/annotation"
)

const (
	joinedCondition = "Joined"
	// propertySuffix ends the name of each of our properties, as SIG Multicluster asks of names that are not its own.
	propertySuffix = ".fleetops.dev"
)

// Placement says where ClusterProfiles lie.
type Placement struct {
	// Namespace holds all of them. If it is empty, each lies beside its VMC.
	Namespace string
}

// ProfileOf returns the key of a VMC's profile. A namespace's name has no dot, so no two VMCs share one.
func (p Placement) ProfileOf(vmc types.NamespacedName) types.NamespacedName {
	if p.Namespace == "" {
		return vmc
	}
	name := vmc.Namespace + "." + vmc.Name
	if len(name) > validation.DNS1123SubdomainMaxLength {
		name = fmt.Sprintf("%s-%x", vmc.Namespace, sha256.Sum256([]byte(vmc.Name)))
	}
	return types.NamespacedName{Namespace: p.Namespace, Name: name}
}

// VMCOf returns the key of the VMC that a profile is for, or in whose way it is.
func (p Placement) VMCOf(profile *api.ClusterProfile) (vmc types.NamespacedName, found bool) {
	key := types.NamespacedName{Namespace: profile.Namespace, Name: profile.Name}
	if owner, ours := profile.VMC(); ours && p.ProfileOf(owner) == key {
		return owner, true
	}
	if p.Namespace == "" {
		return key, true
	}
	vmc.Namespace, vmc.Name, found = strings.Cut(key.Name, ".")
	return vmc, found
}

// NewProfile returns the profile to create for a VMC.
func (p Placement) NewProfile(vmc *api.VMC) *api.ClusterProfile {
	owner := types.NamespacedName{Namespace: vmc.Namespace, Name: vmc.Name}
	key, profile := p.ProfileOf(owner), new(api.ClusterProfile)
	profile.Namespace, profile.Name = key.Namespace, key.Name
	profile.Annotations = map[string]string{string(annotation.Owner): owner.String()}
	profile.ObjectMeta = p.ProfileMetadata(profile, vmc)
	profile.Spec = inventoryv1.ClusterProfileSpec{DisplayName: vmc.Name, ClusterManager: inventoryv1.ClusterManager{Name: api.ClusterManager}}
	return profile
}

// ProfileMetadata returns the metadata that a VMC's profile should have.
func (p Placement) ProfileMetadata(profile *api.ClusterProfile, vmc *api.VMC) metav1.ObjectMeta {
	wanted := withLabelsOf(profile.ObjectMeta, vmc.Labels)
	wanted.Labels[inventoryv1.LabelClusterManagerKey] = api.ClusterManager
	owner := metav1.OwnerReference{APIVersion: api.VMCKind.GroupVersion().String(), Kind: api.VMCKind.Kind, Name: vmc.Name, UID: vmc.UID}
	if profile.Namespace == vmc.Namespace {
		wanted.OwnerReferences = replaced(wanted.OwnerReferences, func(o metav1.OwnerReference) bool { return o.Kind == owner.Kind }, owner)
	}
	return wanted
}

// ProfileStatus returns the status that follows from a decision. Other writers' entries stay, and so does accessProviders.
func ProfileStatus(stored *inventoryv1.ClusterProfileStatus, decision *Decision, now time.Time) inventoryv1.ClusterProfileStatus {
	vmc := &decision.Status
	wanted := *stored
	wanted.Version.Kubernetes = vmc.Kubernetes.Version

	properties := slices.DeleteFunc([]inventoryv1.Property{
		{Name: "provider" + propertySuffix, Value: api.OneLine(vmc.Provider)},
		{Name: "desired-version" + propertySuffix, Value: vmc.Kubernetes.DesiredVersion},
		{Name: "oldest-worker-version" + propertySuffix, Value: vmc.Kubernetes.OldestWorkerVersion},
		{Name: "distribution-version" + propertySuffix, Value: vmc.DistributionVersion},
	}, func(property inventoryv1.Property) bool { return property.Value == "" })
	isOurs := func(property inventoryv1.Property) bool { return strings.HasSuffix(property.Name, propertySuffix) }
	wanted.Properties = replaced(stored.Properties, isOurs, properties...)

	wanted.Conditions = slices.Clone(stored.Conditions)
	set := func(conditionType string, finding Finding) {
		meta.SetStatusCondition(&wanted.Conditions, metav1.Condition{
			Type: conditionType, Status: finding.Status, Reason: finding.Reason, Message: api.OneLine(finding.Message), LastTransitionTime: metav1.NewTime(now),
		})
	}
	set(inventoryv1.ClusterConditionControlPlaneHealthy, decision.ControlPlaneHealthy)
	set(joinedCondition, decision.Joined)
	return wanted
}

// WithAccess returns providers with ours in place of our earlier one. Ours is nil for none.
func WithAccess(providers []inventoryv1.AccessProvider, ours *inventoryv1.AccessProvider) []inventoryv1.AccessProvider {
	isOurs := func(provider inventoryv1.AccessProvider) bool { return provider.Name == api.AccessProviderName }
	if ours == nil {
		return replaced(providers, isOurs)
	}
	return replaced(providers, isOurs, *ours)
}

// replaced returns a copy of list with entries where our first one was, and without the rest of ours.
func replaced[T any](list []T, isOurs func(T) bool, entries ...T) []T {
	place := slices.IndexFunc(list, isOurs)
	if place < 0 {
		place = len(list)
	}
	return slices.Insert(slices.DeleteFunc(slices.Clone(list), isOurs), place, entries...)
}

// Unreadable is the decision for the profile of a VMC that could not be decoded.
func Unreadable(vmc *api.VMC) Decision {
	nothing := unknown("Unreadable", "The VMC cannot be read, because "+vmc.DecodeError.Error())
	return Decision{Status: vmc.Status, ControlPlaneHealthy: nothing, Joined: nothing}
}

// setProfileFindings never carries an earlier finding over, because schedulers act on them.
func (d *decider) setProfileFindings(vmc *api.VMC) {
	d.ControlPlaneHealthy = unknown("NotReported", "Neither Cluster API nor a fresh heartbeat tells how the cluster is")
	d.Joined = unknown("NotReported", "Nothing says that the cluster has ever been up")
	if d.agentIsAlive() {
		d.ControlPlaneHealthy = freshHeartbeat
	}
	if d.Status.ClusterRef == nil && d.Status.Heartbeat != nil || d.agentIsAlive() {
		d.Joined = Finding{metav1.ConditionTrue, "AgentConnected", "The cluster's agent has connected"}
	}

	if d.Status.ClusterRef != nil && d.in.Cluster.Outcome == Found {
		d.findInCluster(d.in.Cluster.Value)
	}
	if d.Status.State == stateDeleting || vmc.DeletionTimestamp != nil {
		d.Joined = Finding{metav1.ConditionFalse, "Deleting", "The cluster or its VMC is being deleted"}
	}
}

func (d *decider) findInCluster(cluster *api.Cluster) {
	connection, controlPlane := reported(cluster, connectionProbe), reported(cluster, clusterv1.ClusterControlPlaneAvailableCondition)
	switch {
	case d.agentIsAlive() && controlPlane.Status != metav1.ConditionFalse:
	case connection.Status == metav1.ConditionFalse:
		// Cluster API takes minutes longer to doubt the control plane.
		d.ControlPlaneHealthy = connection
	default:
		d.ControlPlaneHealthy = cmp.Or(controlPlane, connection, d.ControlPlaneHealthy)
	}

	switch {
	case cluster.Initialized() == metav1.ConditionTrue, connection.Status == metav1.ConditionTrue:
		d.Joined = Finding{metav1.ConditionTrue, "Initialized", "The control plane is initialized"}
	case cluster.Initialized() == metav1.ConditionFalse && !cluster.IsPaused():
		d.Joined = Finding{metav1.ConditionFalse, notInitialized.Reason, notInitialized.Message}
	}
}
