package manifest

import (
	"bytes"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
)

// text is a document as it was written.
type text struct {
	source    []byte
	firstLine int

	mu   sync.Mutex
	root *yaml.Node
	keys map[*yaml.Node]map[string]int // for each mapping visited, its keys' positions
}

// contentLine returns the first line that is no comment, separator or blank.
func (t *text) contentLine() int {
	number := t.firstLine
	for line := range bytes.Lines(t.source) {
		if line = bytes.TrimSpace(line); len(line) > 0 && line[0] != '#' && !bytes.HasPrefix(line, []byte("---")) {
			return number
		}
		number++
	}
	return t.firstLine
}

// lineOf follows a field path as far as it exists. Most documents are never
// asked, so the tree with positions is built on first use.
func (t *text) lineOf(path string) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.keys == nil {
		t.keys = map[*yaml.Node]map[string]int{}
		var document yaml.Node
		if yaml.Unmarshal(t.source, &document) == nil && len(document.Content) == 1 {
			t.root = document.Content[0]
		}
	}
	line := 1
	for node := t.root; node != nil && path != ""; {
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
