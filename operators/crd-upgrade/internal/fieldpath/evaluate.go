package fieldpath

import (
	"errors"
	"maps"
	"slices"

	"k8s.io/client-go/third_party/forked/golang/template"
	"k8s.io/client-go/util/jsonpath"
)

// maxVisits bounds the time and memory of one search.
const maxVisits = 500_000

var (
	errNoFit   = errors.New("the path does not fit the object")
	errTooMany = errors.New("the path visits too many values")
)

var comparisons = map[string]func(a, b any) (bool, error){
	"==": func(a, b any) (bool, error) { return template.Equal(a, b) }, "!=": template.NotEqual,
	"<": template.Less, "<=": template.LessEqual, ">": template.Greater, ">=": template.GreaterEqual,
}

// search evaluates what client-go has parsed. client-go's own evaluation has no
// limit, and takes a string for a list of its bytes.
type search struct{ visits int }

func (s *search) list(path *jsonpath.ListNode, values ...any) ([]any, error) {
	for _, node := range path.Nodes {
		var next []any
		for _, value := range values {
			found, err := s.step(node, value)
			if err != nil {
				return nil, err
			}
			s.visits += max(1, len(found))
			if s.visits > maxVisits {
				return nil, errTooMany
			}
			next = append(next, found...)
		}
		values = next
	}
	return values, nil
}

func (s *search) step(node jsonpath.Node, value any) (found []any, err error) {
	switch node := node.(type) {
	case *jsonpath.ListNode:
		return s.list(node, value)
	case *jsonpath.FieldNode:
		parent, _ := value.(map[string]any)
		if child, present := parent[node.Value]; present {
			found = []any{child}
		}
	case *jsonpath.WildcardNode:
		found = children(value)
	case *jsonpath.RecursiveNode:
		found = descend(nil, value)
	case *jsonpath.ArrayNode:
		return slice(node.Params, value)
	case *jsonpath.FilterNode:
		return s.filter(node, value)
	case *jsonpath.UnionNode:
		for _, member := range node.Nodes {
			more, err := s.list(member, value)
			if err != nil {
				return nil, err
			}
			found = append(found, more...)
		}
	case *jsonpath.TextNode:
		found = []any{node.Text}
	case *jsonpath.IntNode:
		found = []any{node.Value}
	case *jsonpath.FloatNode:
		found = []any{node.Value}
	case *jsonpath.BoolNode:
		found = []any{node.Value}
	}
	return found, nil
}

func children(value any) []any {
	if mapping, is := value.(map[string]any); is {
		return slices.Collect(maps.Values(mapping))
	}
	list, _ := value.([]any)
	return list
}

// descend adds the value and all below it, as far as they hold something.
func descend(found []any, value any) []any {
	below := children(value)
	if text, _ := value.(string); len(below) > 0 || text != "" {
		found = append(found, value)
	}
	for _, child := range below {
		found = descend(found, child)
	}
	return found
}

// slice takes an index, or START:END:STEP.
func slice(params [3]jsonpath.ParamsEntry, value any) (found []any, err error) {
	list, isList := value.([]any)
	if value == nil {
		return nil, nil
	}
	start, end, stride := params[0].Value, len(list), 1
	if start < 0 {
		start += len(list)
	}
	if params[1].Known {
		end = params[1].Value
	}
	if end < 0 || end == 0 && params[1].Derived {
		end += len(list)
	}
	if params[2].Known {
		stride = min(params[2].Value, len(list)+1)
	}
	if !isList || start != end && (start < 0 || start > end || end > len(list) || stride <= 0) {
		return nil, errNoFit
	}
	for i := start; i < end; i += stride {
		found = append(found, list[i])
	}
	return found, nil
}

func (s *search) filter(node *jsonpath.FilterNode, value any) (found []any, err error) {
	list, isList := value.([]any)
	if !isList {
		return nil, errNoFit
	}
	for _, element := range list {
		passes, err := s.passes(node, element)
		if err != nil {
			return nil, err
		}
		if passes {
			found = append(found, element)
		}
	}
	return found, nil
}

func (s *search) passes(filter *jsonpath.FilterNode, element any) (bool, error) {
	left, err := s.list(filter.Left, element)
	if filter.Operator == "exists" && !errors.Is(err, errTooMany) {
		return len(left) > 0, nil
	}
	if len(left) == 0 {
		return false, err
	}
	right, err := s.list(filter.Right, element)
	if len(right) == 0 {
		return false, err
	}
	compare := comparisons[filter.Operator]
	if compare == nil || len(left) > 1 || len(right) > 1 {
		return false, errNoFit
	}
	return compare(left[0], right[0])
}
