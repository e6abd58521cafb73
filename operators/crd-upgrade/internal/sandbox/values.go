package sandbox

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	yamlnode "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"
)

// output is what a template has printed.
type output struct {
	text string
	// values are what actions printed without quote, in order.
	values []printedValue
}

type printedValue struct {
	action, text string
	offset       int
}

// A placeholder is plain text to YAML wherever it stands. Its letters are from a private use area.
const placeholderFormat = "\uf8f0%d\uf8f1"

var placeholder = regexp.MustCompile(`\x{f8f0}\d+\x{f8f1}`)

// checkValues takes the parsed output, and compares it with one that has a placeholder
// for each value. Even a value of safe characters can be YAML: "image:", "-" or "1.30".
func (o output) checkValues(documents []*yamlnode.Node, parseErr error) error {
	if len(o.values) == 0 {
		return nil
	}
	intended, err := parseDocuments(o.withPlaceholders(len(o.values)))
	if err != nil && parseErr != nil {
		return nil // The template's own text is at fault.
	}
	if err == nil && parseErr == nil && slices.EqualFunc(intended, documents, o.sameStructure) {
		return o.checkSpelling(intended, documents)
	}
	// The culprit is the last value that spoils an output in which those before it are placeholders.
	low, high := 0, len(o.values)-1
	for err == nil && low < high {
		middle := (low + high + 1) / 2
		partly, partlyErr := parseDocuments(o.withPlaceholders(middle))
		if partlyErr == nil && slices.EqualFunc(intended, partly, o.sameStructure) {
			high = middle - 1
		} else {
			low = middle
		}
	}
	value := o.values[low]
	return fmt.Errorf("%s prints %.80q, which changes the structure of the YAML; end the action with | quote", value.action, value.text)
}

// withPlaceholders replaces that many values, from the first.
func (o output) withPlaceholders(count int) string {
	var text strings.Builder
	end := 0
	for i, value := range o.values[:count] {
		text.WriteString(o.text[end:value.offset])
		fmt.Fprintf(&text, placeholderFormat, i)
		end = value.offset + len(value.text)
	}
	return text.String() + o.text[end:]
}

// valueOf returns false for a placeholder that was in the template's own text, and stands for no value.
func (o output) valueOf(token string) (printedValue, bool) {
	i, err := strconv.Atoi(strings.Trim(token, "\uf8f0\uf8f1"))
	if err != nil || i >= len(o.values) {
		return printedValue{}, false
	}
	return o.values[i], true
}

// filled puts the values back. It drops white space, which YAML trims and folds around an empty value.
func (o output) filled(text string) string {
	text = placeholder.ReplaceAllStringFunc(text, func(token string) string {
		value, _ := o.valueOf(token)
		return value.text
	})
	return strings.Join(strings.Fields(text), "")
}

func (o output) sameStructure(intended, got *yamlnode.Node) bool {
	return intended.Kind == got.Kind && (intended.Value == got.Value || o.filled(intended.Value) == o.filled(got.Value)) &&
		slices.EqualFunc(intended.Content, got.Content, o.sameStructure)
}

// checkSpelling finds a value that YAML reads as another, in trees of the same structure.
func (o output) checkSpelling(intended, got []*yamlnode.Node) error {
	for i, parent := range got {
		var keys map[string]int
		if parent.Kind == yamlnode.MappingNode {
			keys = map[string]int{}
			for k := 0; k < len(parent.Content); k += 2 {
				keys[parent.Content[k].Value]++
			}
		}
		for k, node := range parent.Content {
			value, found := o.valueOf(placeholder.FindString(intended[i].Content[k].Value))
			isKey := keys != nil && k%2 == 0
			switch {
			case !found:
			case isKey && keys[node.Value] > 1:
				return fmt.Errorf("%s repeats the key %.80q, which changes the structure of the YAML", value.action, node.Value)
			case node.Style != 0, node.Value == "" && keys != nil && !isKey:
				// Quotes, blocks and tags fix the type. An empty value leaves its field unset.
			case readAs(node.Value) != "":
				return fmt.Errorf("%s gives %.80q, which YAML reads as %s; end the action with | quote", value.action, node.Value, readAs(node.Value))
			}
		}
		if err := o.checkSpelling(intended[i].Content, parent.Content); err != nil {
			return err
		}
	}
	return nil
}

// mayNotBeText matches all that YAML 1.1 could take for a number, a boolean or null.
var mayNotBeText = regexp.MustCompile(`^(?:[-+.0-9][-+.\w]*|[a-zA-Z~]{0,5})$`)

// readAs returns the JSON of a plain scalar if that is spelt otherwise or is null, and else "".
func readAs(plain string) string {
	if !mayNotBeText.MatchString(plain) {
		return ""
	}
	list, err := yaml.YAMLToJSON([]byte("- " + plain))
	if err != nil {
		return "something that JSON cannot hold"
	}
	read := string(list[1 : len(list)-1])
	if read != "null" && (read == plain || strings.HasPrefix(read, `"`)) {
		return ""
	}
	return read
}
