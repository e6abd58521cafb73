package cli

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	hivev1 "github.com/openshift/hive/apis/hive/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/manifest"
)

// sources are the kinds that files may hold. The operator's outputs are not among
// them, so that the result is always what it would write on an empty hub.
var sources = []api.Kind{api.Clusters, api.MachineDeployments, api.ControlPlanes, api.ClusterDeployments, api.ConfigMaps, api.ConfigTemplates}

type identity struct {
	kind string
	key  types.NamespacedName
}

// files are the objects that were read. Of two with one name the later wins, as with kubectl apply.
type files struct {
	objects map[identity]metav1.Object
	// order has each identity once, as it first appeared.
	order []identity
	// controlPlaneOf holds each Cluster's spec.controlPlaneRef, if it is an assisted one.
	controlPlaneOf map[types.NamespacedName]string
	// unknownFields has an error for each field that its kind does not have.
	unknownFields []error
}

// concernsRender matches the provider's objects, those that refer to one, and mirror settings.
var concernsRender = regexp.MustCompile(`(?i)\bkind\W+(OpenshiftAssisted|ClusterDeployment)|` + regexp.QuoteMeta(api.RegistriesKey)).Match

func readFiles(reader *manifest.Reader, namespace string, paths []string) (*files, error) {
	f := &files{objects: map[identity]metav1.Object{}, controlPlaneOf: map[types.NamespacedName]string{}}
	for document, err := range reader.Read(paths...) {
		if err != nil {
			return nil, err
		}
		if err := f.add(document, namespace); err != nil {
			err = document.Errorf("%s: %w", document.Kind, err)
			if !reader.Skips(document, err) {
				return nil, err
			}
		}
	}
	return f, nil
}

func (f *files) add(document manifest.Document, namespace string) error {
	kind := schema.FromAPIVersionAndKind(document.APIVersion, document.Kind)
	known := slices.IndexFunc(sources, func(source api.Kind) bool { return source.GroupKind == kind.GroupKind() })
	if known < 0 {
		return nil
	}
	if versions := sources[known].Versions; !slices.Contains(versions, kind.Version) {
		return fmt.Errorf("version %s is not supported: use %s", kind.Version, strings.Join(versions, " or "))
	}
	object, err := decode(kind, document.JSON)
	if err != nil {
		return err
	}
	if object.GetName() == "" {
		return errors.New("metadata.name is not set")
	}
	object.SetNamespace(cmp.Or(object.GetNamespace(), namespace))
	if find := unknownFieldFinders[kind]; find != nil && concernsRender(document.JSON) {
		for _, unknown := range find(document.JSON) {
			f.unknownFields = append(f.unknownFields, document.Errorf("%s %q: %w", kind.Kind, object.GetName(), unknown))
		}
	}

	// No API server has applied the CRDs' defaults.
	switch object := object.(type) {
	case *corev1.ConfigMap:
		if annotation.ManagedBy.Get(object) == api.Operator {
			return nil
		}
	case *api.OpenshiftAssistedControlPlane:
		if encryption := object.Spec.Config.DiskEncryption; encryption != nil {
			encryption.EnableOn = cmp.Or(encryption.EnableOn, "none")
		}
	case *api.Cluster:
		delete(f.controlPlaneOf, api.KeyOf(object))
		if ref := object.Spec.ControlPlaneRef; ref.Kind == api.ControlPlanes.Kind {
			if len(validation.IsDNS1123Label(object.Namespace)) > 0 {
				return fmt.Errorf("%q is not a namespace name", object.Namespace)
			}
			f.controlPlaneOf[api.KeyOf(object)] = ref.Name
		}
	}
	id := identity{kind.Kind, api.KeyOf(object)}
	if _, seen := f.objects[id]; !seen {
		f.order = append(f.order, id)
	}
	f.objects[id] = object
	return nil
}

func decode(kind schema.GroupVersionKind, data []byte) (metav1.Object, error) {
	object, err := api.Scheme.New(kind)
	if err != nil {
		return nil, err
	}
	if err := kjson.Unmarshal(data, object); err != nil {
		return nil, err
	}
	if custom, is := object.(api.Object); is && custom.GetDecodeError() != nil {
		return nil, custom.GetDecodeError()
	}
	return object.(metav1.Object), nil
}

// link does what Cluster API and the provider would: it makes each Cluster the
// owner of its control plane, and returns the control planes' ClusterDeployments.
func (f *files) link() (deployments []*api.ClusterDeployment) {
	declared := map[types.NamespacedName][]*api.ClusterDeployment{}
	for _, id := range f.order {
		if deployment, is := f.objects[id].(*api.ClusterDeployment); is {
			controlPlane := api.Beside(deployment, cmp.Or(deployment.ControlPlaneName(), deployment.Name))
			declared[controlPlane] = append(declared[controlPlane], deployment)
		}
	}
	for _, id := range f.order {
		name := f.controlPlaneOf[id.key]
		if id.kind != api.Clusters.Kind || name == "" {
			continue
		}
		key := types.NamespacedName{Namespace: id.key.Namespace, Name: name}
		if controlPlane := f.objects[identity{api.ControlPlanes.Kind, key}]; controlPlane != nil {
			setOwner(controlPlane, api.Clusters, id.key.Name)
		}
		if len(declared[key]) == 0 {
			assumed := new(api.ClusterDeployment)
			assumed.Namespace, assumed.Name = key.Namespace, key.Name
			installs := api.AgentClusterInstalls.Newest()
			assumed.Spec.ClusterInstallRef = &hivev1.ClusterInstallLocalReference{Group: installs.Group, Version: installs.Version, Kind: installs.Kind, Name: name}
			declared[key] = append(declared[key], assumed)
		}
		for _, deployment := range declared[key] {
			setOwner(deployment, api.ControlPlanes, name)
			deployments = append(deployments, deployment)
		}
	}
	return deployments
}

func setOwner(object metav1.Object, kind api.Kind, name string) {
	object.SetOwnerReferences([]metav1.OwnerReference{{APIVersion: kind.TypeMeta().APIVersion, Kind: kind.Kind, Name: name}})
}
