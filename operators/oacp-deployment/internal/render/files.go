package render

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/operators/oacp-deployment/internal/snapshot"
	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/manifest"
	"fleetops.dev/pkg/served"
)

// source is a kind that files may hold. The operator's outputs are not among
// them, so that the result is always what it would write on an empty hub.
type source struct {
	served.Kind
	// blank has the CRD's defaults, which no API server has applied.
	blank func() snapshot.Object
}

var sources = []source{
	{api.Clusters, func() snapshot.Object { return new(api.Cluster) }},
	{api.MachineDeployments, func() snapshot.Object { return new(api.MachineDeployment) }},
	{api.ControlPlanes, func() snapshot.Object { return new(api.ControlPlane) }},
	{api.Deployments, func() snapshot.Object { return new(api.Deployment) }},
	{api.ConfigMaps, func() snapshot.Object { return new(api.ConfigMap) }},
	{api.BootstrapConfigs, func() snapshot.Object {
		config := new(api.BootstrapConfig)
		config.Spec.CPUArchitecture = "x86_64"
		return config
	}},
}

type identity struct {
	kind string
	key  served.Key
}

// files are the objects that were read. Of two with one name the later wins, as with kubectl apply.
type files struct {
	objects map[identity]snapshot.Object
	// order has each identity once, as it first appeared.
	order []identity
	// controlPlaneOf holds each Cluster's spec.controlPlaneRef, if it is an assisted one.
	controlPlaneOf map[served.Key]string
}

func readFiles(stdin io.Reader, namespace string, paths []string) (*files, error) {
	f := &files{objects: map[identity]snapshot.Object{}, controlPlaneOf: map[served.Key]string{}}
	for document, err := range manifest.Read(stdin, paths...) {
		if err != nil {
			return nil, err
		}
		if err := f.add(document, namespace); err != nil {
			return nil, document.Errorf("%s: %w", document.Kind, err)
		}
	}
	return f, nil
}

func (f *files) add(document manifest.Document, namespace string) error {
	kind := schema.FromAPIVersionAndKind(document.APIVersion, document.Kind)
	known := slices.IndexFunc(sources, func(s source) bool { return s.Group == kind.Group && s.Kind.Kind == kind.Kind })
	if known < 0 {
		return nil
	}
	if versions := sources[known].Versions; !slices.Contains(versions, kind.Version) {
		return fmt.Errorf("version %s is not supported: use %s", kind.Version, strings.Join(versions, " or "))
	}
	object := sources[known].blank()
	if err := kjson.Unmarshal(document.JSON, object); err != nil {
		return err
	}
	if object.GetName() == "" {
		return errors.New("metadata.name is not set")
	}
	object.SetNamespace(cmp.Or(object.GetNamespace(), namespace))

	switch object := object.(type) {
	case *api.ConfigMap:
		if annotation.ManagedBy.Get(object) == api.Operator {
			return nil
		}
	case *api.ControlPlane:
		if encryption := object.Spec.Config.DiskEncryption; encryption != nil {
			encryption.EnableOn = cmp.Or(encryption.EnableOn, "none")
		}
	case *api.Cluster:
		name, err := assistedControlPlane(document)
		if err != nil {
			return err
		}
		f.controlPlaneOf[served.KeyOf(object)] = name
	}
	id := identity{kind.Kind, served.KeyOf(object)}
	if _, seen := f.objects[id]; !seen {
		f.order = append(f.order, id)
	}
	f.objects[id] = object
	return nil
}

func assistedControlPlane(cluster manifest.Document) (name string, err error) {
	var fields struct {
		Spec struct {
			ControlPlaneRef struct {
				Kind string `json:"kind"`
				Name string `json:"name"`
			} `json:"controlPlaneRef"`
		} `json:"spec"`
	}
	if err := kjson.Unmarshal(cluster.JSON, &fields); err != nil || fields.Spec.ControlPlaneRef.Kind != api.ControlPlanes.Kind {
		return "", err
	}
	return fields.Spec.ControlPlaneRef.Name, nil
}

// link does what Cluster API and the provider would: it makes each Cluster the
// owner of its control plane, and returns the control planes' ClusterDeployments.
func (f *files) link() (deployments []*api.Deployment) {
	declared := map[served.Key][]*api.Deployment{}
	for _, id := range f.order {
		if deployment, is := f.objects[id].(*api.Deployment); is {
			controlPlane := api.Beside(deployment, cmp.Or(deployment.ControlPlaneName(), deployment.Name))
			declared[controlPlane] = append(declared[controlPlane], deployment)
		}
	}
	for _, id := range f.order {
		name := f.controlPlaneOf[id.key]
		if id.kind != api.Clusters.Kind || name == "" {
			continue
		}
		key := served.Key{Namespace: id.key.Namespace, Name: name}
		if controlPlane := f.objects[identity{api.ControlPlanes.Kind, key}]; controlPlane != nil {
			setOwner(controlPlane, api.Clusters, id.key.Name)
		}
		if len(declared[key]) == 0 {
			declared[key] = []*api.Deployment{{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}}}
		}
		for _, deployment := range declared[key] {
			setOwner(deployment, api.ControlPlanes, name)
			deployments = append(deployments, deployment)
		}
	}
	return deployments
}

func setOwner(object metav1.Object, kind served.Kind, name string) {
	object.SetOwnerReferences([]metav1.OwnerReference{{APIVersion: api.TypeOf(kind).APIVersion, Kind: kind.Kind, Name: name}})
}
