package api

import (
	"encoding/json"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"fleetops.dev/pkg/annotation"
)

// Names reads an annotation that holds a JSON array. A damaged one has no names, so that nothing is removed because of it.
func Names(object annotation.Annotated, key annotation.Key) (names []string) {
	if json.Unmarshal([]byte(key.Get(object)), &names) != nil {
		return nil
	}
	return names
}

// SetNames stores names as a JSON array, or removes the key if there are none.
func SetNames(annotations map[string]string, key annotation.Key, names []string) {
	if len(names) == 0 {
		delete(annotations, string(key))
		return
	}
	encoded, _ := json.Marshal(names) // Strings always encode.
	annotations[string(key)] = string(encoded)
}

// Owner returns the ClusterDeployment that the ClusterImageSet is marked with.
func (s *ClusterImageSet) Owner() (owner types.NamespacedName, valid bool) {
	owner.Namespace, owner.Name, _ = strings.Cut(annotation.Owner.Get(s), "/")
	return owner, len(validation.IsDNS1123Label(owner.Namespace)) == 0 && len(validation.IsDNS1123Subdomain(owner.Name)) == 0
}
