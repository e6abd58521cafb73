package rules

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/operators/oacp-deployment/internal/api"
)

// Verb is what a Write does.
type Verb string

// The verbs.
const (
	Create Verb = "create"
	Patch  Verb = "patch"
	Delete Verb = "delete"
)

// Write is one request.
type Write struct {
	Verb Verb
	Kind api.Kind
	// Object is the body to create, or the object as it was read.
	Object metav1.Object
	// Patch is a JSON merge patch.
	Patch json.RawMessage
}

// Field is one value that a patch sets or removes.
type Field struct {
	Path  []string
	Value json.RawMessage
}

func (f Field) String() string { return strings.Join(f.Path, ".") }

// Fields returns what the write's patch changes, in name order.
func (w Write) Fields() []Field {
	if w.Patch == nil {
		return nil
	}
	return leaves(Field{Value: w.Patch})
}

func leaves(field Field) (found []Field) {
	var members map[string]json.RawMessage
	if json.Unmarshal(field.Value, &members) != nil || len(members) == 0 {
		return []Field{field}
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		found = append(found, leaves(Field{Path: append(slices.Clip(field.Path), name), Value: members[name]})...)
	}
	return found
}

// String says what the write did, for an Event. It names fields but no values, which may hold a proxy's password.
func (w Write) String() string {
	object := w.Kind.Kind + " " + w.Object.GetName()
	switch w.Verb {
	case Create:
		return "created " + object
	case Delete:
		return "deleted " + object
	}
	var names []string
	for _, field := range w.Fields() {
		names = append(names, field.String())
	}
	return "changed " + strings.Join(names, ", ") + " of " + object
}
