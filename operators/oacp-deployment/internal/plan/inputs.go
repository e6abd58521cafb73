package plan

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/served"
)

// Reader finds trimmed objects, in a cluster or in files. What does not exist is nil.
type Reader interface {
	ControlPlane(served.Key) (*api.ControlPlane, error)
	Cluster(served.Key) (*api.Cluster, error)
	MachineDeployments(cluster served.Key) ([]*api.MachineDeployment, error)
	BootstrapConfigs(cluster served.Key) ([]*api.BootstrapConfig, error)
	Install(served.Key) (*api.Install, error)
	ImageSet(name string) (*api.ImageSet, error)
	// ConfigMap may cost a request. OwnConfigMap is free, and need find only those that the operator made.
	ConfigMap(served.Key) (*api.ConfigMap, error)
	OwnConfigMap(served.Key) (*api.ConfigMap, error)
	// ImageSetUsers are the installs, in any namespace, that name the set.
	ImageSetUsers(name string) ([]served.Key, error)
	// LegacyManifestUsers are the installs in namespace that list LegacyManifests.
	LegacyManifestUsers(namespace string) ([]served.Key, error)
}

// Inputs are all that is known about one ClusterDeployment. Any other object may be nil.
type Inputs struct {
	Deployment         *api.Deployment
	ControlPlane       *api.ControlPlane
	Cluster            *api.Cluster
	MachineDeployments []*api.MachineDeployment
	BootstrapConfigs   []*api.BootstrapConfig
	Install            *api.Install
	// Slots is the set that Install names or, with no Install, the two that a new one may take.
	Slots []Slot
	// Registry describes the mirrors, and Manifests is made from it.
	Registry, Manifests *api.ConfigMap
	// LegacyShared says that another install lists LegacyManifests.
	LegacyShared bool
	// Leftovers are ConfigMaps of manifests that the control plane has no more use for.
	Leftovers []*api.ConfigMap
}

// Slot is the name of a ClusterImageSet, and what is under it now.
type Slot struct {
	Name string
	Set  *api.ImageSet
	// Shared says that another install names it. It is false for a set that is plainly somebody else's.
	Shared bool
}

// Observe gathers the inputs, and no more of them than Decide will look at.
func Observe(reader Reader, deployment *api.Deployment) (Inputs, error) {
	in := Inputs{Deployment: deployment}
	err := in.readOwners(reader)
	if _, halted := in.halt(); err != nil || halted {
		return in, err
	}
	for _, read := range []func(Reader) error{in.readMachines, in.readSlots, in.readManifests, in.readLeftovers} {
		if err := read(reader); err != nil {
			return in, err
		}
	}
	return in, nil
}

func (in *Inputs) readOwners(reader Reader) (err error) {
	if in.ControlPlane, err = readNamed(reader.ControlPlane, in.key(in.Deployment.ControlPlaneName())); err != nil || in.ControlPlane == nil {
		return err
	}
	if in.Cluster, err = readNamed(reader.Cluster, in.key(in.ControlPlane.ClusterName())); err != nil || in.Cluster == nil {
		return err
	}
	if ref := in.Deployment.Spec.ClusterInstallRef; ref == nil || isInstall(ref) {
		in.Install, err = readNamed(reader.Install, in.installKey())
	}
	return err
}

func (in *Inputs) readMachines(reader Reader) (err error) {
	if in.MachineDeployments, err = reader.MachineDeployments(served.KeyOf(in.Cluster)); err != nil {
		return err
	}
	in.BootstrapConfigs, err = reader.BootstrapConfigs(served.KeyOf(in.Cluster))
	return err
}

func (in *Inputs) readSlots(reader Reader) (err error) {
	names := []string{in.Deployment.Name, QualifiedName(served.KeyOf(in.Deployment))}
	if in.Install != nil {
		names = []string{in.Install.Spec.ImageSetRef.Name}
	}
	for _, name := range names {
		if !isName(name) {
			continue
		}
		slot := Slot{Name: name}
		if slot.Set, err = reader.ImageSet(name); err != nil {
			return err
		}
		// A whole fleet may use one foreign set, and counting its users for each would be quadratic.
		if slot.Set == nil || in.hasMarked(slot.Set) || in.mayAdopt(slot.Set) {
			users, err := reader.ImageSetUsers(name)
			if err != nil {
				return err
			}
			slot.Shared = in.hasOthers(users)
		}
		in.Slots = append(in.Slots, slot)
	}
	return nil
}

func (in *Inputs) readManifests(reader Reader) (err error) {
	if in.Install.Lists(LegacyManifests) {
		if err := in.readLegacyUsers(reader); err != nil {
			return err
		}
	}
	name := in.manifestsName()
	if name == "" {
		return nil
	}
	if in.Manifests, err = reader.ConfigMap(in.key(name)); err != nil || in.frozen() && in.Manifests != nil {
		return err
	}
	in.Registry, err = readNamed(reader.ConfigMap, in.key(in.ControlPlane.RegistryName()))
	return err
}

func (in *Inputs) readLeftovers(reader Reader) error {
	if in.frozen() {
		return nil
	}
	for _, name := range []string{in.Deployment.Name + ManifestsSuffix, LegacyManifests} {
		if slices.Contains(in.manifestRefs(), api.Ref{Name: name}) {
			continue
		}
		read := reader.OwnConfigMap
		if in.Install.Lists(name) {
			read = reader.ConfigMap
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
	users, err := reader.LegacyManifestUsers(in.Deployment.Namespace)
	in.LegacyShared = in.hasOthers(users)
	return err
}

func (in *Inputs) key(name string) served.Key { return api.Beside(in.Deployment, name) }

func (in *Inputs) installKey() served.Key { return in.key(in.Deployment.InstallName()) }

func (in *Inputs) hasOthers(installs []served.Key) bool {
	own := in.installKey()
	return slices.ContainsFunc(installs, func(install served.Key) bool { return install != own })
}

// frozen says that installation has begun with the install that exists.
func (in *Inputs) frozen() bool { return in.Install != nil && in.started() }

func (in *Inputs) started() bool {
	return in.Deployment.Spec.Installed || in.Install != nil && in.Install.Started()
}

func (in *Inputs) hasMarked(set *api.ImageSet) bool {
	return annotation.Owner.Get(set) == served.KeyOf(in.Deployment).String()
}

// mayAdopt recognises a set that the upstream provider made for this ClusterDeployment.
func (in *Inputs) mayAdopt(set *api.ImageSet) bool {
	return in.Install != nil && !annotation.Owner.Has(set) && set.Name == in.Deployment.Name &&
		!set.CreationTimestamp.Before(&in.Deployment.CreationTimestamp)
}

func (in *Inputs) owns(configMap *api.ConfigMap) bool {
	return api.OwnedBy(configMap, api.Deployments, in.Deployment.Name)
}

// readNamed does not ask for a name that no object can have.
func readNamed[T any](read func(served.Key) (*T, error), key served.Key) (*T, error) {
	if !isName(key.Name) {
		return nil, nil
	}
	return read(key)
}

func isName(name string) bool { return len(validation.IsDNS1123Subdomain(name)) == 0 }
