package rollout

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/sandbox"
)

const (
	templateHint = "a rollout's template sees .Target, by its JSON keys, and .Revision"
	// maxReplaced keeps the record small.
	maxReplaced = 8
)

// Replaced is a field that a patch has changed. It holds the old value and not the new one, which defaults and webhooks may rewrite.
type Replaced struct {
	Path []string `json:"path"`
	Hash string   `json:"hash"`
}

func templateData(target *unstructured.Unstructured, revision string) sandbox.Fields {
	return sandbox.Fields{"Target": target.Object, "Revision": revision}
}

func (p *Plan) renderPatch(target *unstructured.Unstructured) (map[string]any, error) {
	text, err := sandbox.Render(p.spec.Patch, templateData(target, p.spec.Revision), templateHint)
	if err != nil {
		return nil, err
	}
	patch := Decode(text).Object
	for _, field := range []string{"apiVersion", "kind"} {
		if value, isText := patch[field].(string); isText && value == target.Object[field] {
			delete(patch, field)
		}
	}
	for _, field := range []string{"apiVersion", "kind", "status"} {
		if _, present := patch[field]; present {
			return nil, fmt.Errorf("a patch cannot change %s", field)
		}
	}
	if metadata, present := patch["metadata"]; present {
		return patch, checkMetadata(metadata)
	}
	if len(patch) == 0 {
		return nil, errors.New("the patch is empty")
	}
	return patch, nil
}

func checkMetadata(metadata any) error {
	fields, isMapping := metadata.(map[string]any)
	if !isMapping {
		return errors.New("metadata in the output must be a mapping")
	}
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		entries, isMapping := fields[field].(map[string]any)
		if field != "labels" && field != "annotations" {
			return fmt.Errorf("a patch cannot change metadata.%s, only labels and annotations", field)
		} else if !isMapping {
			return fmt.Errorf("metadata.%s in the output must be a mapping", field)
		}
		for key := range entries {
			if _, isRecord := ParseRecordKey(key); isRecord {
				return errors.New("a patch cannot change a rollout's record")
			}
		}
	}
	return nil
}

// replacedBy returns the first fields that the patch changes.
func replacedBy(patch, object map[string]any, parent []string) (replaced []Replaced) {
	for _, key := range slices.Sorted(maps.Keys(patch)) {
		path := append(slices.Clone(parent), key)
		if nested, isMapping := patch[key].(map[string]any); isMapping {
			inner, _ := object[key].(map[string]any)
			replaced = append(replaced, replacedBy(nested, inner, path)...)
		} else if !isPartOf(patch[key], object[key]) {
			replaced = append(replaced, Replaced{path, hashOf(object[key])})
		}
	}
	return replaced[:min(len(replaced), maxReplaced)]
}

// isPartOf reports whether a stored value is what the API server could have made of wanted,
// by adding defaults, dropping empty values and respelling quantities.
func isPartOf(wanted, stored any) bool {
	switch wanted := wanted.(type) {
	case map[string]any:
		fields, _ := stored.(map[string]any)
		for key, value := range wanted {
			if !isPartOf(value, fields[key]) {
				return false
			}
		}
		return true
	case []any:
		items, _ := stored.([]any)
		return slices.EqualFunc(wanted, items, isPartOf)
	}
	if stored == nil {
		return wanted == nil || wanted == "" || wanted == false || wanted == int64(0)
	}
	return wanted == stored || isSameQuantity(fmt.Sprint(wanted), fmt.Sprint(stored))
}

// plainQuantity leaves out exponents, which can make a comparison take minutes.
var plainQuantity = regexp.MustCompile(`^[0-9.]{1,20}[a-zA-Z]{0,2}$`)

func isSameQuantity(a, b string) bool {
	if !plainQuantity.MatchString(a) || !plainQuantity.MatchString(b) {
		return false
	}
	first, firstErr := resource.ParseQuantity(a)
	second, secondErr := resource.ParseQuantity(b)
	return firstErr == nil && secondErr == nil && first.Equal(second)
}

func hashOf(value any) string {
	text, _ := json.Marshal(value) // It came from JSON.
	return engine.Hash(string(text))
}

// undone names a field that has its old value again, if there is one.
func undone(replaced []Replaced, object map[string]any) string {
	for _, field := range replaced {
		if value, _, _ := unstructured.NestedFieldNoCopy(object, field.Path...); hashOf(value) == field.Hash {
			return strings.Join(field.Path, ".")
		}
	}
	return ""
}

func (p *Plan) observePatch(t *Target, object *unstructured.Unstructured, revision string) {
	record := cmp.Or(t.Record, &Record{})
	done, whyNotDone := p.doneWhen.holds(object.Object, revision)
	failed, whyNotFailed := p.failedWhen.holds(object.Object, revision)
	// After a failed run the status may still show an older revision, while the spec does not.
	t.Done = done && record.Phase != api.Failed
	t.Note = cmp.Or(whyNotDone, whyNotFailed)

	observed, reportsGeneration, _ := unstructured.NestedInt64(object.Object, "status", "observedGeneration")
	field := undone(record.Replaced, object.Object)
	switch {
	case record.Phase != api.Running && record.Phase != api.Succeeded:
	case field != "":
		t.Verdict = Verdict{api.Failed, fmt.Sprintf("the patch was undone: %s has its old value again", field)}
	case record.Phase == api.Succeeded || reportsGeneration && observed < object.GetGeneration():
	case failed:
		t.Verdict = Verdict{api.Failed, "failedWhen holds"}
	case done:
		t.Verdict = Verdict{Phase: api.Succeeded}
	}
}
