package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// value is one key of a chart's values: either a group of values, or a leaf with a default.
type value struct {
	name     string
	comment  []string
	keywords schema
	fallback *yaml.Node
	group    []value
}

// readValues joins the sources. A key that a later one has too only sets that one's default.
func readValues(operator string, sources []string) ([]value, error) {
	joined := &yaml.Node{Kind: yaml.MappingNode}
	for _, source := range sources {
		text, err := os.ReadFile(source)
		if err != nil {
			return nil, err
		}
		if source != sources[0] {
			text = []byte(strings.ReplaceAll(string(text), "/OPERATOR\n", "/"+operator+"\n"))
		}
		var document yaml.Node
		if err := yaml.Unmarshal(text, &document); err != nil {
			return nil, fmt.Errorf("%s: %w", source, err)
		}
		if len(document.Content) == 0 {
			continue
		}
		if document.Content[0].Kind != yaml.MappingNode {
			return nil, fmt.Errorf("%s is not a mapping", source)
		}
		for pair := range slices.Chunk(document.Content[0].Content, 2) {
			if i := indexOf(joined, pair[0].Value); i >= 0 {
				override(pair[1], joined.Content[i+1])
				joined.Content = slices.Delete(joined.Content, i, i+2)
			}
			joined.Content = append(joined.Content, pair...)
		}
	}
	return parseGroup("", joined)
}

func indexOf(mapping *yaml.Node, key string) int {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}

// override merges as Helm does: mappings by key, and anything else whole.
func override(base, with *yaml.Node) {
	if base.Kind != yaml.MappingNode || with.Kind != yaml.MappingNode {
		*base = *with
		return
	}
	for pair := range slices.Chunk(with.Content, 2) {
		if i := indexOf(base, pair[0].Value); i >= 0 {
			override(base.Content[i+1], pair[1])
		} else {
			base.Content = append(base.Content, pair...)
		}
	}
}

func parseGroup(prefix string, mapping *yaml.Node) (values []value, err error) {
	for pair := range slices.Chunk(mapping.Content, 2) {
		v, node := value{name: pair[0].Value}, pair[1]
		var keywords []string
		for line := range strings.Lines(pair[0].HeadComment) {
			line = strings.TrimSpace(strings.TrimPrefix(line, "#"))
			if rest, found := strings.CutPrefix(line, "@schema "); found {
				keywords = append(keywords, rest)
			} else if line != "" {
				v.comment = append(v.comment, line)
			}
		}
		if err := yaml.Unmarshal([]byte(strings.Join(keywords, " ")), &v.keywords); err != nil {
			return nil, fmt.Errorf("@schema of %s%s: %w", prefix, v.name, err)
		}
		switch {
		case node.Kind == yaml.MappingNode && slices.ContainsFunc(node.Content, func(n *yaml.Node) bool { return n.HeadComment != "" }):
			if v.group, err = parseGroup(prefix+v.name+".", node); err != nil {
				return nil, err
			}
		case len(v.comment) == 0:
			return nil, fmt.Errorf("%s%s has no comment above it", prefix, v.name)
		default:
			v.fallback = node
		}
		values = append(values, v)
	}
	return values, nil
}
