package cli

import (
	"fmt"
	"hash/crc32"
	"maps"
	"regexp"
	"slices"
	"strings"

	"fleetops.dev/operators/mhc-webhook/internal/api"
	"fleetops.dev/operators/mhc-webhook/internal/rules"
)

// shape is what the CRD allows at one place. Values are as apimachinery decodes JSON.
type shape struct {
	// One of these four says what the value is. With none, it may be anything.
	fields  map[string]shape
	entries *shape // of a map with keys of the user's choice
	items   *shape
	scalar  func(value any) (fault string)

	required bool
	// nonEmpty and maxItems bound an object or a list.
	nonEmpty bool
	maxItems int
	// standIn gives a value that holds a variable a valid one in its place, so that the rest of its selector is still judged.
	standIn bool
}

func object(fields map[string]shape) shape { return shape{fields: fields} }
func mapOf(entry shape) shape              { return shape{entries: &entry} }
func listOf(item shape) shape              { return shape{items: &item} }
func required(s shape) shape               { s.required = true; return s }
func withStandIn(s shape) shape            { s.standIn = true; return s }
func nonEmpty(s shape) shape               { s.nonEmpty = true; return s }

// inspection collects what the API server would refuse before any webhook judged it.
type inspection struct {
	version  *api.Version
	findings []rules.Finding
	// unreadable are the paths whose values the rules do not get.
	unreadable []string
	// variables are the paths whose values are not known yet.
	variables []string
}

// variable matches those of clusterctl, also as the manifest reader may respell them, and those of kustomize.
var variable = regexp.MustCompile(`\$[{(]\w`)

func (n *inspection) report(rule *rules.Rule, path, detail string) {
	n.findings = append(n.findings, rules.Finding{Rule: rule, Field: path, Detail: detail})
	if rule == rules.FieldInvalid {
		n.unreadable = append(n.unreadable, path)
	}
}

// inspect returns value with nil in place of each part that the rules could not read.
func (n *inspection) inspect(path string, value any, s shape) any {
	if text, _ := value.(string); variable.MatchString(text) && !strings.HasPrefix(path, "metadata.") {
		n.variables = append(n.variables, path)
		if s.standIn {
			return fmt.Sprintf("variable-%x", crc32.ChecksumIEEE([]byte(text)))
		}
		n.unreadable = append(n.unreadable, path)
		return nil
	}
	var fault string
	switch {
	case s.scalar != nil:
		fault = s.scalar(value)
	case s.items != nil:
		if items, isList := value.([]any); isList {
			n.list(path, items, s)
		} else {
			fault = "must be a list, not " + describe(value)
		}
	case s.fields != nil || s.entries != nil:
		if fields, isObject := value.(map[string]any); isObject {
			n.object(path, fields, s)
		} else {
			fault = "must be a mapping, not " + describe(value)
		}
	}
	if fault != "" {
		n.report(rules.FieldInvalid, path, fault)
		return nil
	}
	return value
}

func (n *inspection) list(path string, items []any, s shape) {
	if s.nonEmpty && len(items) == 0 {
		n.report(rules.FieldInvalid, path, "must have an entry, or be left out")
	}
	if s.maxItems > 0 && len(items) > s.maxItems {
		n.report(rules.FieldInvalid, path, fmt.Sprintf("must have at most %d entries", s.maxItems))
	}
	for i, item := range items {
		items[i] = n.inspect(fmt.Sprintf("%s[%d]", path, i), item, *s.items)
	}
}

func (n *inspection) object(path string, fields map[string]any, s shape) {
	// The API server drops nulls. So do we at the end, for what could not be read.
	dropNulls := func() { maps.DeleteFunc(fields, func(_ string, value any) bool { return value == nil }) }
	dropNulls()
	defer dropNulls()
	child := func(name string) string { return strings.TrimPrefix(path+"."+name, ".") }
	if s.nonEmpty && len(fields) == 0 {
		n.report(rules.FieldInvalid, path, "must have a field, or be left out")
	}
	for _, name := range slices.Sorted(maps.Keys(s.fields)) {
		if s.fields[name].required && fields[name] == nil {
			n.report(rules.FieldInvalid, child(name), "is required")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if variable.MatchString(name) {
			n.variables, n.unreadable = append(n.variables, child(name)), append(n.unreadable, child(name))
			delete(fields, name)
		} else if s.entries != nil {
			fields[name] = n.inspect(child(name), fields[name], *s.entries)
		} else if field, known := s.fields[name]; known {
			fields[name] = n.inspect(child(name), fields[name], field)
		} else {
			n.report(rules.FieldUnknown, child(name), "is not a field here; "+n.hint(name, s))
			delete(fields, name)
		}
	}
}

func (n *inspection) hint(name string, parent shape) string {
	if hint, has := hints(n.version)[name]; has {
		return hint
	}
	known := slices.Sorted(maps.Keys(parent.fields))
	if i := slices.IndexFunc(known, func(field string) bool { return strings.EqualFold(field, name) }); i >= 0 {
		return "write " + known[i]
	}
	return "there are " + strings.Join(known, ", ")
}

func describe(value any) string {
	switch value := value.(type) {
	case string:
		return fmt.Sprintf("the string %.40q", value)
	case bool:
		return "a boolean"
	case []any:
		return "a list"
	case map[string]any:
		return "a mapping"
	case nil:
		return "empty"
	default:
		return fmt.Sprintf("the number %v", value)
	}
}
