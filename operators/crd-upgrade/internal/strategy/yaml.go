package strategy

import (
	"errors"
	"fmt"
	"io"
	"strings"

	yamlnode "go.yaml.in/yaml/v3"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"fleetops.dev/operators/crd-upgrade/internal/sandbox"
)

// parseMapping reads a template's output as kubectl would, once its shape and size are known to be safe.
func parseMapping(text string) (mapping map[string]any, err error) {
	var documents []*yamlnode.Node
	for decoder := yamlnode.NewDecoder(strings.NewReader(text)); ; {
		var document yamlnode.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, notYAML(err)
		}
		if root := document.Content[0]; root.ShortTag() != "!!null" || len(documents) == 0 {
			documents = append(documents, root)
		}
	}
	if len(documents) != 1 || documents[0].Kind != yamlnode.MappingNode {
		return nil, errors.New("the output must be exactly one YAML mapping")
	}
	if budget := sandbox.MaxSize; !fits(documents[0], &budget) {
		return nil, errors.New("the output is larger than 256 KiB once its YAML aliases are expanded")
	}
	asJSON, err := yaml.YAMLToJSON([]byte(text))
	if err == nil {
		err = utiljson.Unmarshal(asJSON, &mapping)
	}
	if err != nil {
		return nil, notYAML(err)
	}
	return mapping, nil
}

// fits spends budget on each node, as often as aliases repeat it.
func fits(node *yamlnode.Node, budget *int) bool {
	if *budget -= max(1, len(node.Value)); *budget < 0 {
		return false
	}
	if node.Alias != nil {
		return fits(node.Alias, budget)
	}
	for _, child := range node.Content {
		if !fits(child, budget) {
			return false
		}
	}
	return true
}

func notYAML(err error) error {
	return fmt.Errorf("the output is not YAML: %s", strings.TrimPrefix(err.Error(), "yaml: "))
}
