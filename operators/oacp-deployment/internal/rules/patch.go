package rules

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	jsonpatch "github.com/evanphx/json-patch/v5"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/operators/oacp-deployment/internal/api"
)

func (p *planner) create(kind api.Kind, body metav1.Object) {
	p.Writes = append(p.Writes, Write{Verb: Create, Kind: kind, Object: body})
}

// editable is the part of an object that a patch may touch.
type editable[Spec any] struct {
	Metadata editableMeta      `json:"metadata"`
	Spec     Spec              `json:"spec"`
	Data     map[string]string `json:"data"`
}

type editableMeta struct {
	Labels      entries `json:"labels"`
	Annotations entries `json:"annotations"`
	// Owners are replaced as a whole, so they must be all of the object's.
	Owners []metav1.OwnerReference `json:"ownerReferences,omitempty"`
}

// entries are never null in JSON: a patch to null would remove everybody's keys.
type entries map[string]string

func (e entries) MarshalJSON() ([]byte, error) {
	if e == nil {
		return []byte("{}"), nil
	}
	return json.Marshal(map[string]string(e))
}

func cloneEntries(original map[string]string) entries {
	cloned := entries{}
	maps.Copy(cloned, original)
	return cloned
}

// patch plans the difference between before and after, if there is one.
func patch[Spec any](p *planner, kind api.Kind, read metav1.Object, before, after editable[Spec]) {
	difference, err := mergePatch(before, after)
	if err != nil {
		p.report(InvalidSpec, "%s %q cannot be patched: %v", kind.Kind, read.GetName(), err)
	} else if string(difference) != "{}" {
		p.Writes = append(p.Writes, Write{Verb: Patch, Kind: kind, Object: read, Patch: difference})
	}
}

func mergePatch[Spec any](before, after editable[Spec]) ([]byte, error) {
	original, err := json.Marshal(before)
	if err != nil {
		return nil, err
	}
	modified, err := json.Marshal(after)
	if err != nil || string(original) == string(modified) {
		return []byte("{}"), err
	}
	return jsonpatch.CreateMergePatch(original, modified)
}

// withOwner adds an owner, or corrects the UID that it had before a restore.
// The reference neither controls nor blocks deletion, so it takes no right on the owner.
func withOwner(owners []metav1.OwnerReference, kind api.Kind, apiVersion string, owner metav1.Object) []metav1.OwnerReference {
	owners = slices.Clone(owners)
	if i := slices.IndexFunc(owners, func(ref metav1.OwnerReference) bool { return kind.Matches(ref) && ref.Name == owner.GetName() }); i >= 0 {
		if owners[i].UID != owner.GetUID() {
			owners[i].UID, owners[i].BlockOwnerDeletion = owner.GetUID(), nil
		}
		return owners
	}
	return append(owners, metav1.OwnerReference{
		APIVersion: cmp.Or(apiVersion, kind.TypeMeta().APIVersion), Kind: kind.Kind, Name: owner.GetName(), UID: owner.GetUID(),
	})
}
