package cluster

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/yaml"
)

type resource struct {
	address               schema.GroupVersionResource
	namespaced, hasStatus bool
}

// Namespace creates a namespace that nothing has used. No name is a prefix of another.
func (c *Cluster) Namespace(t T) string {
	t.Helper()
	name := fmt.Sprintf("ns-%05d", c.namespaces.Add(1))
	c.EnsureNamespace(t, name)
	return name
}

// EnsureNamespace creates the namespace unless it exists.
func (c *Cluster) EnsureNamespace(t T, name string) {
	t.Helper()
	_, err := c.Clientset.CoreV1().Namespaces().Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}, metav1.CreateOptions{})
	if !apierrors.IsAlreadyExists(err) {
		require.NoError(t, err)
	}
}

// Client is the dynamic client of one kind, for requests that may fail.
func (c *Cluster) Client(t T, kind Kind, namespace string) dynamic.ResourceInterface {
	t.Helper()
	resource := c.resource(t, kind)
	if !resource.namespaced {
		namespace = ""
	}
	return c.Dynamic.Resource(resource.address).Namespace(namespace)
}

// Create creates the objects in manifests, as CreateObject does.
func (c *Cluster) Create(t T, manifests string) []Object {
	t.Helper()
	objects := Parse(t, manifests)
	for i, object := range objects {
		objects[i] = c.CreateObject(t, object)
	}
	return objects
}

// CreateObject creates the object and, if needed, its namespace. A status is
// then written through the subresource, as the object's controller would.
func (c *Cluster) CreateObject(t T, object Object) Object {
	t.Helper()
	ref := object.Ref()
	client := c.Client(t, ref.Of, ref.Namespace)
	created, err := client.Create(t.Context(), object.Unstructured, metav1.CreateOptions{})
	if apierrors.IsNotFound(err) && ref.Namespace != "" {
		c.EnsureNamespace(t, ref.Namespace)
		created, err = client.Create(t.Context(), object.Unstructured, metav1.CreateOptions{})
	}
	if apierrors.IsAlreadyExists(err) && ref.Of.Kind == "Namespace" {
		return c.Get(t, ref)
	}
	require.NoError(t, err, "creating %s", ref)
	if status, has := object.Object["status"]; has && c.resource(t, ref.Of).hasStatus {
		patch, err := json.Marshal(status)
		require.NoError(t, err)
		return c.PatchStatus(t, Object{created}.Ref(), `{"status":`+string(patch)+`}`)
	}
	return Object{created}
}

// Get returns the object, and fails if there is none.
func (c *Cluster) Get(t T, ref Ref) Object {
	t.Helper()
	object, err := c.Client(t, ref.Of, ref.Namespace).Get(t.Context(), ref.Name, metav1.GetOptions{})
	require.NoError(t, err)
	return Object{object}
}

// Exists reports whether the object exists.
func (c *Cluster) Exists(t T, ref Ref) bool {
	t.Helper()
	_, err := c.Client(t, ref.Of, ref.Namespace).Get(t.Context(), ref.Name, metav1.GetOptions{})
	if !apierrors.IsNotFound(err) {
		require.NoError(t, err)
	}
	return err == nil
}

// List returns the objects of a kind in namespace, or in all for "", that match every label selector.
func (c *Cluster) List(t T, kind Kind, namespace string, selectors ...string) []Object {
	t.Helper()
	list, err := c.Client(t, kind, namespace).List(t.Context(), metav1.ListOptions{LabelSelector: strings.Join(selectors, ",")})
	require.NoError(t, err)
	objects := make([]Object, len(list.Items))
	for i := range list.Items {
		objects[i] = Object{&list.Items[i]}
	}
	return objects
}

// Patch sends a merge patch, written as YAML or JSON.
func (c *Cluster) Patch(t T, ref Ref, patch string) Object {
	t.Helper()
	return c.patch(t, ref, patch)
}

// PatchStatus is Patch through the status subresource, if the kind has one.
func (c *Cluster) PatchStatus(t T, ref Ref, patch string) Object {
	t.Helper()
	if !c.resource(t, ref.Of).hasStatus {
		return c.patch(t, ref, patch)
	}
	return c.patch(t, ref, patch, "status")
}

// Delete asks for the object's deletion. Finalizers may keep it.
func (c *Cluster) Delete(t T, ref Ref) {
	t.Helper()
	options := metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)}
	require.NoError(t, c.Client(t, ref.Of, ref.Namespace).Delete(t.Context(), ref.Name, options))
}

// Await waits until the object's Field at path is want, and returns the object.
func (c *Cluster) Await(t T, ref Ref, path, want string) (object Object) {
	t.Helper()
	Eventually(t, func(t T) {
		object = c.Get(t, ref)
		require.Equal(t, want, object.Field(path), "%s of %s", path, ref)
	})
	return object
}

// Events returns the Events about an object, oldest first. With reasons, only those.
func (c *Cluster) Events(t T, ref Ref, reasons ...string) []eventsv1.Event {
	t.Helper()
	list, err := c.Clientset.EventsV1().Events(ref.Namespace).List(t.Context(), metav1.ListOptions{
		FieldSelector: fmt.Sprintf("regarding.kind=%s,regarding.name=%s", ref.Of.Kind, ref.Name),
	})
	require.NoError(t, err)
	slices.SortFunc(list.Items, func(a, b eventsv1.Event) int { return a.EventTime.Compare(b.EventTime.Time) })
	return slices.DeleteFunc(list.Items, func(event eventsv1.Event) bool { return len(reasons) > 0 && !slices.Contains(reasons, event.Reason) })
}

// AwaitEvent waits for an Event with that reason about the object, and returns the newest.
func (c *Cluster) AwaitEvent(t T, ref Ref, reason string) eventsv1.Event {
	t.Helper()
	var events []eventsv1.Event
	Eventually(t, func(t T) {
		events = c.Events(t, ref, reason)
		require.NotEmpty(t, events, "no Event %s about %s", reason, ref)
	})
	return events[len(events)-1]
}

func (c *Cluster) patch(t T, ref Ref, patch string, subresource ...string) Object {
	t.Helper()
	body, err := yaml.YAMLToJSON([]byte(patch))
	require.NoError(t, err, patch)
	var patched *unstructured.Unstructured
	patched, err = c.Client(t, ref.Of, ref.Namespace).Patch(t.Context(), ref.Name, types.MergePatchType, body, metav1.PatchOptions{}, subresource...)
	require.NoError(t, err, "patching %s", ref)
	return Object{patched}
}

func (c *Cluster) resource(t T, kind Kind) resource {
	t.Helper()
	if known, ok := c.resources.Load(kind); ok {
		return known.(resource)
	}
	var found resource
	// Discovery lags behind a new CRD.
	Eventually(t, func(t T) {
		list, err := c.Clientset.Discovery().ServerResourcesForGroupVersion(kind.APIVersion)
		require.NoError(t, err, "%v is not served", kind)
		i := slices.IndexFunc(list.APIResources, func(r metav1.APIResource) bool { return r.Kind == kind.Kind && !strings.Contains(r.Name, "/") })
		require.GreaterOrEqual(t, i, 0, "%v is not served", kind)
		plural := list.APIResources[i].Name
		found = resource{
			address:    schema.FromAPIVersionAndKind(kind.APIVersion, kind.Kind).GroupVersion().WithResource(plural),
			namespaced: list.APIResources[i].Namespaced,
			hasStatus:  slices.ContainsFunc(list.APIResources, func(r metav1.APIResource) bool { return r.Name == plural+"/status" }),
		}
	})
	c.resources.Store(kind, found)
	return found
}
