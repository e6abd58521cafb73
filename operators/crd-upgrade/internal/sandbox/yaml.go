package sandbox

import (
	"errors"
	"fmt"
	"io"
	"strings"

	yamlnode "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"
)

const (
	// maxItems bounds the parser's memory, which is a hundred times the size of a dense list.
	maxItems = 20_000
	maxDepth = 100
)

// toJSON reads a template's output as kubectl would, once its shape and size are known to be safe.
func toJSON(out output) ([]byte, error) {
	if countItems(out.text) > maxItems {
		return nil, errTooManyItems
	}
	documents, err := parseDocuments(out.text)
	if changed := out.checkValues(documents, err); changed != nil {
		return nil, changed
	}
	if err != nil {
		return nil, notYAML(err)
	}
	if len(documents) != 1 || documents[0].Kind != yamlnode.MappingNode {
		return nil, errors.New("the output must be exactly one YAML mapping")
	}
	if err := (&budget{bytes: MaxSize, nodes: 3 * maxItems}).spend(documents[0], 0); err != nil {
		return nil, err
	}
	asJSON, err := yaml.YAMLToJSON([]byte(out.text))
	if err != nil {
		return nil, notYAML(err)
	}
	return asJSON, nil
}

// parseDocuments leaves out empty documents after the first.
func parseDocuments(text string) (documents []*yamlnode.Node, err error) {
	for decoder := yamlnode.NewDecoder(strings.NewReader(text)); ; {
		var document yamlnode.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		if root := document.Content[0]; root.ShortTag() != "!!null" || len(documents) == 0 {
			documents = append(documents, root)
		}
	}
}

type budget struct{ bytes, nodes int }

// spend counts each node as often as aliases repeat it.
func (b *budget) spend(node *yamlnode.Node, depth int) error {
	b.bytes -= len(node.Value)
	b.nodes--
	switch {
	case b.bytes < 0 || b.nodes < 0:
		return errors.New("the output is larger than 256 KiB or 60,000 values once its YAML aliases are expanded")
	case depth > maxDepth:
		return errors.New("the output is nested more than 100 deep, directly or through an alias")
	case node.Alias != nil:
		return b.spend(node.Alias, depth)
	}
	for _, child := range node.Content {
		if err := b.spend(child, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func notYAML(err error) error {
	return fmt.Errorf("the output is not YAML: %s", strings.TrimPrefix(err.Error(), "yaml: "))
}

var errTooManyItems = errors.New("the output has more than 20,000 lines, commas and opening brackets")

// countItems counts what can begin an entry of a list or mapping, without parsing.
func countItems(text string) (items int) {
	for _, start := range []string{"\n", "\r", "\u0085", "\u2028", "\u2029", ",", "[", "{", "- -", "? "} {
		items += strings.Count(text, start)
	}
	return items
}
