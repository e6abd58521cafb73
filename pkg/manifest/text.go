package manifest

import (
	"bytes"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// text is a document as it was written.
type text struct {
	source    []byte
	firstLine int
	isJSON    bool

	root *yaml.Node
	keys map[*yaml.Node]map[string]int // for each mapping visited, its keys' positions
}

// content returns the text from its first line that is no comment, directive or blank, or nil.
func (t *text) content() []byte {
	offset := 0
	for line := range bytes.Lines(t.source) {
		// A line that ends in CR alone may have others behind it.
		if line[0] != '%' && !isBlank(line) || bytes.ContainsRune(bytes.TrimSpace(line), '\r') {
			return t.source[offset:]
		}
		offset += len(line)
	}
	return nil
}

func (t *text) contentLine() int {
	return t.firstLine + bytes.Count(t.source[:len(t.source)-len(t.content())], newline)
}

// tree has the position of each value. Most documents never need it, so it is built on first use.
func (t *text) tree() *yaml.Node {
	if t.root == nil {
		t.root, t.keys = new(yaml.Node), map[*yaml.Node]map[string]int{}
		if yaml.Unmarshal(t.source, t.root) == nil && len(t.root.Content) == 1 {
			t.root = t.root.Content[0]
		}
	}
	return t.root
}

// lineOf follows a field path as far as it exists.
func (t *text) lineOf(path string) int {
	line := 1
	for node := t.tree(); node != nil && path != ""; {
		var label *yaml.Node
		if label, node, path = t.step(node, strings.TrimPrefix(path, ".")); label != nil {
			line = label.Line
		}
	}
	return t.firstLine + line - 1
}

// step returns the child that path begins with, the node that marks its place,
// and the rest of the path.
func (t *text) step(node *yaml.Node, path string) (label, child *yaml.Node, rest string) {
	switch node.Kind {
	case yaml.SequenceNode:
		number, rest, _ := strings.Cut(strings.TrimPrefix(path, "["), "]")
		if i, err := strconv.Atoi(number); err == nil && i >= 0 && i < len(node.Content) {
			return node.Content[i], node.Content[i], rest
		}
	case yaml.MappingNode:
		keys := t.keysOf(node)
		// Keys may hold dots themselves, so the longest that exists is meant.
		for end := len(path); end > 0; end = strings.LastIndexAny(path[:end], ".[") {
			if i, found := keys[path[:end]]; found {
				return node.Content[i], node.Content[i+1], path[end:]
			}
		}
	}
	return nil, nil, ""
}

func (t *text) keysOf(mapping *yaml.Node) map[string]int {
	keys, known := t.keys[mapping]
	if !known {
		keys = map[string]int{}
		for i := 0; i+1 < len(mapping.Content); i += 2 {
			keys[mapping.Content[i].Value] = i
		}
		t.keys[mapping] = keys
	}
	return keys
}
