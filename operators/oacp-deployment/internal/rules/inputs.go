package rules

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/pkg/annotation"
)

// Reader finds trimmed objects, in a cluster or in files. What does not exist is nil.
type Reader interface {
	ControlPlane(types.NamespacedName) (*api.OpenshiftAssistedControlPlane, error)
	Cluster(types.NamespacedName) (*api.Cluster, error)
	MachineDeployments(cluster types.NamespacedName) ([]*api.MachineDeployment, error)
	ConfigTemplate(types.NamespacedName) (*api.OpenshiftAssistedConfigTemplate, error)
	AgentClusterInstall(types.NamespacedName) (*api.AgentClusterInstall, error)
	ClusterImageSet(name string) (*api.ClusterImageSet, error)
	// Mirrors reads the ConfigMap that an imageRegistryRef names.
	Mirrors(types.NamespacedName) (*api.Mirrors, error)
	// Manifests may cost a request. OwnManifests is free, and need find only the ConfigMaps that the operator made.
	Manifests(types.NamespacedName) (*corev1.ConfigMap, error)
	OwnManifests(types.NamespacedName) (*corev1.ConfigMap, error)
	// ImageSetUsers are the AgentClusterInstalls, in any namespace, that name the ClusterImageSet.
	ImageSetUsers(name string) ([]types.NamespacedName, error)
	// LegacyManifestUsers are the AgentClusterInstalls in namespace that list LegacyManifests.
	LegacyManifestUsers(namespace string) ([]types.NamespacedName, error)
}

// Inputs are all that is known about one ClusterDeployment. Any other object may be nil.
type Inputs struct {
	ClusterDeployment  *api.ClusterDeployment
	ControlPlane       *api.OpenshiftAssistedControlPlane
	Cluster            *api.Cluster
	MachineDeployments []*api.MachineDeployment
	// Templates are the MachineDeployments', by name.
	Templates           map[string]*api.OpenshiftAssistedConfigTemplate
	AgentClusterInstall *api.AgentClusterInstall
	// Candidates is the ClusterImageSet that the AgentClusterInstall names or, with none, the two that a new one may take.
	Candidates []Candidate
	Mirrors    *api.Mirrors
	// Manifests is made from Mirrors. Its data are digests.
	Manifests *corev1.ConfigMap
	// LegacyShared says that another AgentClusterInstall lists LegacyManifests.
	LegacyShared bool
	// Leftovers are ConfigMaps of manifests that the control plane has no more use for.
	Leftovers []*corev1.ConfigMap
	// Resolution answers an earlier Plan.Resolve.
	Resolution Resolution
}

// Candidate is the name of a ClusterImageSet, and what is under it now.
type Candidate struct {
	Name     string
	ImageSet *api.ClusterImageSet
	// Shared says that another AgentClusterInstall names it. It is false for a ClusterImageSet that is plainly somebody else's.
	Shared bool
}

// Observe gathers the inputs, and no more of them than Decide will look at.
func Observe(reader Reader, deployment *api.ClusterDeployment) (Inputs, error) {
	in := Inputs{ClusterDeployment: deployment}
	err := in.readOwners(reader)
	if _, halted := in.halt(); err != nil || halted {
		return in, err
	}
	for _, read := range []func(Reader) error{in.readMachines, in.readCandidates, in.readManifests, in.readLeftovers} {
		if err := read(reader); err != nil {
			return in, err
		}
	}
	return in, nil
}

func (in *Inputs) readOwners(reader Reader) (err error) {
	if in.ControlPlane, err = readNamed(reader.ControlPlane, in.key(in.ClusterDeployment.ControlPlaneName())); err != nil || in.ControlPlane == nil {
		return err
	}
	if in.Cluster, err = readNamed(reader.Cluster, in.key(in.ControlPlane.ClusterName())); err != nil || in.Cluster == nil {
		return err
	}
	if ref := in.ClusterDeployment.Spec.ClusterInstallRef; ref != nil && isInstall(ref) {
		in.AgentClusterInstall, err = readNamed(reader.AgentClusterInstall, in.installKey())
	}
	return err
}

func (in *Inputs) readMachines(reader Reader) (err error) {
	if in.MachineDeployments, err = reader.MachineDeployments(api.KeyOf(in.Cluster)); err != nil {
		return err
	}
	// The order of an index is random, and decides which of two faults is named.
	in.MachineDeployments = slices.SortedFunc(slices.Values(in.MachineDeployments), func(a, b *api.MachineDeployment) int { return strings.Compare(a.Name, b.Name) })
	in.Templates = map[string]*api.OpenshiftAssistedConfigTemplate{}
	for _, pool := range in.MachineDeployments {
		if in.Templates[pool.TemplateName()], err = readNamed(reader.ConfigTemplate, in.key(pool.TemplateName())); err != nil {
			return err
		}
	}
	return nil
}

func (in *Inputs) readCandidates(reader Reader) (err error) {
	names := []string{in.ClusterDeployment.Name, QualifiedName(api.KeyOf(in.ClusterDeployment))}
	if in.AgentClusterInstall != nil {
		names = []string{in.AgentClusterInstall.Spec.ImageSetRef.Name}
	}
	for _, name := range names {
		if !isName(name) {
			continue
		}
		candidate := Candidate{Name: name}
		if candidate.ImageSet, err = reader.ClusterImageSet(name); err != nil {
			return err
		}
		// A whole fleet may use one foreign ClusterImageSet, and counting its users for each would be quadratic.
		if candidate.ImageSet == nil || in.hasMarked(candidate.ImageSet) || in.mayAdopt(candidate.ImageSet) {
			users, err := reader.ImageSetUsers(name)
			if err != nil {
				return err
			}
			candidate.Shared = in.hasOthers(users)
		}
		in.Candidates = append(in.Candidates, candidate)
	}
	return nil
}

func (in *Inputs) readManifests(reader Reader) (err error) {
	if in.AgentClusterInstall.Lists(LegacyManifests) {
		if err := in.readLegacyUsers(reader); err != nil {
			return err
		}
	}
	name := in.manifestsName()
	if name == "" {
		return nil
	}
	if in.Manifests, err = reader.Manifests(in.key(name)); err != nil {
		return err
	}
	if in.frozen() && in.Manifests != nil && len(in.Candidates) > 0 && in.Candidates[0].ImageSet != nil {
		return nil
	}
	in.Mirrors, err = readNamed(reader.Mirrors, in.key(in.ControlPlane.RegistryName()))
	return err
}

func (in *Inputs) readLeftovers(reader Reader) error {
	if in.frozen() {
		return nil
	}
	for _, name := range []string{in.ClusterDeployment.Name + ManifestsSuffix, LegacyManifests} {
		if slices.Contains(in.manifestRefs(), api.Ref{Name: name}) {
			continue
		}
		read := reader.OwnManifests
		if in.AgentClusterInstall.Lists(name) {
			read = reader.Manifests
		}
		leftover, err := read(in.key(name))
		if err != nil {
			return err
		}
		if leftover == nil || !in.owns(leftover) {
			continue
		}
		in.Leftovers = append(in.Leftovers, leftover)
		if name == LegacyManifests {
			return in.readLegacyUsers(reader)
		}
	}
	return nil
}

func (in *Inputs) readLegacyUsers(reader Reader) error {
	users, err := reader.LegacyManifestUsers(in.ClusterDeployment.Namespace)
	in.LegacyShared = in.hasOthers(users)
	return err
}

func (in *Inputs) key(name string) types.NamespacedName {
	return api.Beside(in.ClusterDeployment, name)
}

func (in *Inputs) installKey() types.NamespacedName {
	return in.key(in.ClusterDeployment.InstallName())
}

func (in *Inputs) hasOthers(installs []types.NamespacedName) bool {
	own := in.installKey()
	return slices.ContainsFunc(installs, func(install types.NamespacedName) bool { return install != own })
}

// frozen says that installation has begun with the AgentClusterInstall that exists.
func (in *Inputs) frozen() bool { return in.AgentClusterInstall != nil && in.started() }

// registered says that assisted-service has read the release image.
func (in *Inputs) registered() bool {
	return in.frozen() || in.AgentClusterInstall != nil && in.AgentClusterInstall.Registered()
}

func (in *Inputs) started() bool {
	return in.ClusterDeployment.Spec.Installed || in.AgentClusterInstall != nil && in.AgentClusterInstall.Started()
}

func (in *Inputs) hasMarked(set *api.ClusterImageSet) bool {
	return annotation.Owner.Get(set) == api.KeyOf(in.ClusterDeployment).String()
}

// mayAdopt recognises a ClusterImageSet that the upstream provider made for this ClusterDeployment.
func (in *Inputs) mayAdopt(set *api.ClusterImageSet) bool {
	return in.AgentClusterInstall != nil && !annotation.Owner.Has(set) && set.Name == in.ClusterDeployment.Name &&
		!set.CreationTimestamp.Before(&in.ClusterDeployment.CreationTimestamp)
}

func (in *Inputs) owns(configMap *corev1.ConfigMap) bool {
	return api.OwnedBy(configMap, api.ClusterDeployments, in.ClusterDeployment.Name)
}

// readNamed does not ask for a name that no object can have.
func readNamed[T any](read func(types.NamespacedName) (*T, error), key types.NamespacedName) (*T, error) {
	if !isName(key.Name) {
		return nil, nil
	}
	return read(key)
}

func isName(name string) bool { return len(validation.IsDNS1123Subdomain(name)) == 0 }
