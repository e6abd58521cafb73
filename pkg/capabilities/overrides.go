package capabilities

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Key is where an install-config has its capabilities.
const Key = "capabilities"

// Overrides are top-level keys of an install-config, each with its whole value.
type Overrides map[string]jsontext.Value

// ParseOverrides reads a JSON object. Empty text has no keys.
func ParseOverrides(text string) (Overrides, error) {
	if text == "" {
		return nil, nil
	}
	var value jsontext.Value
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		return nil, fmt.Errorf("not a JSON object: %w", syntaxCause(err))
	}
	if value.Kind() != '{' {
		return nil, errors.New("JSON, but not an object")
	}
	var overrides Overrides
	return overrides, json.Unmarshal(value, &overrides)
}

// With returns a copy that has spec as its capabilities. A nil spec changes nothing.
func (o Overrides) With(spec *Spec) Overrides {
	if spec == nil {
		return o
	}
	encoded, _ := json.Marshal(spec, jsontext.AllowInvalidUTF8(true)) // Strings always encode.
	return o.Merge(nil, Overrides{Key: encoded})
}

// AdditionalCapabilities returns those that are enabled beyond the baseline, or none if they cannot be read.
func (o Overrides) AdditionalCapabilities() []string {
	var spec struct {
		Additional []string `json:"additionalEnabledCapabilities"`
	}
	if json.Unmarshal(o[Key], &spec) != nil {
		return nil
	}
	return spec.Additional
}

// Merge returns a copy without the keys that the caller wrote earlier, and with ours on top.
func (o Overrides) Merge(earlier []string, ours Overrides) Overrides {
	merged := make(Overrides, len(o)+len(ours))
	maps.Copy(merged, o)
	for _, key := range earlier {
		delete(merged, key)
	}
	maps.Copy(merged, ours)
	return merged
}

// Keys returns the keys, sorted.
func (o Overrides) Keys() []string { return slices.Sorted(maps.Keys(o)) }

// Equal compares by value: spacing, escapes and the order of keys do not count.
func (o Overrides) Equal(other Overrides) bool {
	return maps.EqualFunc(o, other, func(a, b jsontext.Value) bool { return bytes.Equal(Canonical(a), Canonical(b)) })
}

// String is the JSON object, or "" if there are no keys.
func (o Overrides) String() string {
	if len(o) == 0 {
		return ""
	}
	encoded, _ := json.Marshal(o, json.Deterministic(true)) // Each value was parsed or encoded here.
	return string(encoded)
}

// Canonical returns the one spelling that all JSON texts of equal value share.
// Integers keep every digit. Text that is not JSON is returned as it is.
func Canonical(text []byte) []byte {
	value := jsontext.Value(text).Clone()
	if value.Canonicalize(jsontext.CanonicalizeRawInts(false)) != nil {
		return text
	}
	return value
}

// syntaxCause leaves out the library's own framing, whose wording varies between runs.
func syntaxCause(err error) error {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("%w at byte %d", syntax.Err, syntax.ByteOffset)
	}
	return err
}
