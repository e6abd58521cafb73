// Package fieldpath finds values in an object, by keys joined with dots or by kubectl's JSONPath.
package fieldpath

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/client-go/util/jsonpath"
)

// Each ".." and each union multiplies the matches, so a path may have one of each.
const (
	maxLength       = 512
	maxUnionMembers = 16
)

// Path is a checked path.
type Path struct {
	keys     []string
	jsonPath *jsonpath.ListNode
}

// Parse reads text as JSONPath if it holds "[" or "\", and else as keys joined by dots.
func Parse(text string) (Path, error) {
	text = strings.TrimSpace(text)
	switch {
	case len(text) > maxLength:
		return Path{}, fmt.Errorf("a path may have at most %d bytes", maxLength)
	case strings.HasPrefix(text, "{"):
		return Path{}, errors.New("write the path without braces")
	case !strings.ContainsAny(text, `[\`):
		keys := strings.FieldsFunc(text, func(r rune) bool { return r == '.' })
		if len(keys) == 0 {
			return Path{}, errors.New("the path names no key")
		}
		return Path{keys: keys}, nil
	}
	if !strings.ContainsAny(text[:1], ".$[") {
		text = "." + text
	}
	parsed, err := jsonpath.Parse("path", "{"+text+"}")
	if err != nil {
		return Path{}, fmt.Errorf("not JSONPath: %w", err)
	}
	if len(parsed.Root.Nodes) != 1 {
		return Path{}, errors.New("write one path, without braces")
	}
	return Path{jsonPath: parsed.Root}, new(multipliers).check(parsed.Root)
}

// Find returns the values at the path, without nulls. A path that does not fit the object, or visits too much of it, finds none.
func (p Path) Find(object map[string]any) []any {
	if p.jsonPath == nil {
		var value any = object
		for _, key := range p.keys {
			parent, _ := value.(map[string]any)
			if value = parent[key]; value == nil {
				return nil
			}
		}
		return []any{value}
	}
	values, _ := new(search).list(p.jsonPath, object)
	return slices.DeleteFunc(values, func(value any) bool { return value == nil })
}

// Text is a string as it is, a number without an exponent, and anything else as JSON.
func Text(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	default:
		text, _ := json.Marshal(value) // What came from JSON encodes.
		return string(text)
	}
}

type multipliers struct{ recursive, union bool }

func (m *multipliers) check(lists ...*jsonpath.ListNode) error {
	for _, list := range lists {
		for _, node := range list.Nodes {
			var err error
			switch node := node.(type) {
			case *jsonpath.ListNode:
				err = m.check(node)
			case *jsonpath.FilterNode:
				err = m.check(node.Left, node.Right)
			case *jsonpath.IdentifierNode:
				err = fmt.Errorf("%q is not part of a path; put a dot before a key, and quotes around text", node.Name)
			case *jsonpath.RecursiveNode:
				if m.recursive {
					return errors.New(`a path may have only one ".."`)
				}
				m.recursive = true
			case *jsonpath.UnionNode:
				if m.union || len(node.Nodes) > maxUnionMembers {
					return fmt.Errorf("a path may have only one union, of at most %d members", maxUnionMembers)
				}
				m.union = true
				err = m.check(node.Nodes...)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}
