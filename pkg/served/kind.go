package served

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Kind names a kind by Kind or, if that is empty, by Plural.
type Kind struct {
	Group  string
	Kind   string
	Plural string
	// Versions are the ones the caller can read, best first. With none, the
	// server's preferred version is used.
	Versions []string
	// Choose, if set, takes the place of Versions. It picks one of the
	// resource's, and is asked again whenever the CRD changes.
	Choose func(Resource) string
}

func (k Kind) String() string {
	name := k.Kind
	if name == "" {
		name = k.Plural
	}
	return schema.GroupKind{Group: k.Group, Kind: name}.String()
}

// Resource is a kind as the cluster serves it now.
type Resource struct {
	Group      string
	Kind       string
	Plural     string
	Namespaced bool
	// Version is the one chosen for the Kind that was looked up.
	Version string
	// Versions are all that are served, the server's preferred one first.
	Versions []string
	// Labels are the CRD's. They are known only after FollowCRDs.
	Labels map[string]string
}

// APIVersion returns the value for an object's apiVersion.
func (r Resource) APIVersion() string {
	return schema.GroupVersion{Group: r.Group, Version: r.Version}.String()
}

// Reference points at object, for an Event.
func (r Resource) Reference(object metav1.Object) corev1.ObjectReference {
	return corev1.ObjectReference{
		APIVersion: r.APIVersion(),
		Kind:       r.Kind,
		Namespace:  object.GetNamespace(),
		Name:       object.GetName(),
		UID:        object.GetUID(),
	}
}

func (r Resource) String() string { return r.groupResource().String() }

func (r Resource) groupResource() schema.GroupResource {
	return schema.GroupResource{Group: r.Group, Resource: r.Plural}
}

func (r Resource) sameEndpoint(other Resource) bool {
	return r.Plural == other.Plural && r.Version == other.Version && r.Namespaced == other.Namespaced
}

// in picks the best of the wanted versions that is served.
func (r Resource) in(wanted []string) (Resource, bool) {
	if len(wanted) == 0 {
		wanted = r.Versions
	}
	for _, version := range wanted {
		if slices.Contains(r.Versions, version) {
			r.Version = version
			return r, true
		}
	}
	return Resource{}, false
}
