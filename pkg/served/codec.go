package served

import (
	stdjson "encoding/json"
	"errors"
	"fmt"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The API server sends no duplicate names, and looking for them is slow.
var trustedJSON = jsontext.AllowDuplicateNames(true)

// DecodeError says that one object does not fit the struct it is read into.
// It comes with the object, holding every field that did fit.
type DecodeError struct {
	Key   Key
	Cause error
}

func (e *DecodeError) Error() string { return fmt.Sprintf("reading %s: %v", e.Key, e.Cause) }
func (e *DecodeError) Unwrap() error { return e.Cause }

// Misfits are the DecodeErrors of a list.
type Misfits []error

func (m Misfits) Error() string   { return errors.Join(m...).Error() }
func (m Misfits) Unwrap() []error { return m }

// Of returns one object's, or nil.
func (m Misfits) Of(key Key) *DecodeError {
	for _, err := range m {
		if misfit, is := errors.AsType[*DecodeError](err); is && misfit.Key == key {
			return misfit
		}
	}
	return nil
}

// decode reads a JSON object. The result is never nil.
func decode[T metav1.Object](raw []byte) (T, error) {
	var object T
	if json.Unmarshal(raw, &object, trustedJSON) == nil {
		return object, nil
	}
	var partial T
	_ = json.Unmarshal([]byte("{}"), &partial)
	err := json.Unmarshal(raw, &partial, trustedJSON, jsonv1.ReportErrorsWithLegacySemantics(true))
	if identity := new(Meta); json.Unmarshal(raw, identity, trustedJSON) == nil {
		// A type with its own UnmarshalJSON stops at the first fault.
		partial.SetNamespace(identity.Namespace)
		partial.SetName(identity.Name)
		partial.SetUID(identity.UID)
		partial.SetResourceVersion(identity.ResourceVersion)
	}
	return partial, &DecodeError{Key: KeyOf(partial), Cause: err}
}

// MergePatch returns the JSON merge patch that turns before into after, or nil
// if they are equal by value. Fields that neither names are left alone by it.
func MergePatch[T any](before, after T) (stdjson.RawMessage, error) {
	from, err := stdjson.Marshal(before)
	if err != nil {
		return nil, err
	}
	to, err := stdjson.Marshal(after)
	if err != nil || string(from) == string(to) {
		return nil, err
	}
	patch, err := jsonpatch.CreateMergePatch(from, to)
	if err != nil || string(patch) == "{}" {
		return nil, err
	}
	return patch, nil
}

// lockedPatch encodes patch so that it applies only to that resourceVersion.
func lockedPatch(patch any, resourceVersion string) ([]byte, error) {
	raw, err := stdjson.Marshal(patch)
	if err != nil {
		return nil, err
	}
	var locked struct {
		Metadata struct {
			ResourceVersion string         `json:"resourceVersion"`
			Rest            jsontext.Value `json:",embed"`
		} `json:"metadata"`
		Rest jsontext.Value `json:",embed"`
	}
	if err := json.Unmarshal(raw, &locked, trustedJSON); err != nil {
		return nil, err
	}
	locked.Metadata.ResourceVersion = resourceVersion
	return json.Marshal(&locked, trustedJSON)
}
