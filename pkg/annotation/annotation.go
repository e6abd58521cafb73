// Package annotation names every annotation and label key that an operator
// reads or writes, so that the whole stored vocabulary is in one place.
package annotation

// Annotated is an object with annotations.
type Annotated interface{ GetAnnotations() map[string]string }

// Labelled is an object with labels.
type Labelled interface{ GetLabels() map[string]string }

// Key is an annotation key.
type Key string

// Get returns the value, or "" if the key is absent.
func (k Key) Get(object Annotated) string { return object.GetAnnotations()[string(k)] }

// Has reports whether the key is present, even with an empty value.
func (k Key) Has(object Annotated) bool {
	_, present := object.GetAnnotations()[string(k)]
	return present
}

// Label is a label key.
type Label string

// Get returns the value, or "" if the label is absent.
func (l Label) Get(object Labelled) string { return object.GetLabels()[string(l)] }

// Has reports whether the label is present, even with an empty value.
func (l Label) Has(object Labelled) bool {
	_, present := object.GetLabels()[string(l)]
	return present
}

// Keys that more than one operator uses. The rest are in one file per operator.
const (
	// ManagedBy holds the name of the operator that made the object.
	ManagedBy Label = "app.kubernetes.io/managed-by"
	// ClusterName ties an object to its Cluster API Cluster.
	ClusterName Label = "cluster.x-k8s.io/cluster-name"
	// Owner names the object that this one was made for, where an owner reference cannot.
	Owner Key = "fleetops.dev/owner"
)

// Only returns the entries of values under keys, or nil if there are none.
// Caches use it to drop what they never read.
func Only[K ~string](values map[string]string, keys ...K) map[string]string {
	var kept map[string]string
	for _, key := range keys {
		if value, present := values[string(key)]; present {
			if kept == nil {
				kept = make(map[string]string, len(keys))
			}
			kept[string(key)] = value
		}
	}
	return kept
}
