package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	yamlv3 "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"
)

// maxAliasGrowth keeps the time for a file in proportion to its size.
const maxAliasGrowth = 100

var (
	errBareCR   = errors.New("its lines end in CR alone, which hides every document after the first; save it with LF or CRLF")
	errAliases  = errors.New("its aliases make it over 100 times as large, or larger than 3 MiB")
	errTrailing = errors.New("it goes on after its first value; check the indentation of its first line, or add a ---")

	variable    = regexp.MustCompile(`\$\{(\w+)[^}\n]*\}`)
	noBreakTypo = regexp.MustCompile(`^\x{a0}|\x{a0}$|[:-]\x{a0}`)

	// causes are what a paste leaves behind, and the parser's message does not name.
	causes = []struct {
		pattern *regexp.Regexp
		name    string
	}{
		{regexp.MustCompile("(?m)^ ?```"), "a Markdown code fence; remove it"},
		{regexp.MustCompile(`(?m)^[ -]*\x{a0}|:\x{a0}`), noBreakSpace},
		{regexp.MustCompile(`(?m)^ *\t`), "a tab; indent with spaces"},
	}
)

const noBreakSpace = "a no-break space (U+00A0); replace it with a space"

// toJSON converts as kubectl does, and also returns the paths of repeated keys.
func (t *text) toJSON(lenient bool) (json []byte, repeated []string, err error) {
	switch {
	case len(t.source) > MaxDocumentSize:
		return nil, nil, errTooLarge
	case t.isJSON && jsontext.Value(t.source).IsValid():
		return bytes.TrimSpace(t.source), nil, nil
	case t.isJSON:
		return bytes.TrimSpace(t.source), repeatedKeys(t.tree(), ""), nil
	case bytes.Contains(t.source, []byte("\r---")):
		return nil, nil, errBareCR
	}
	json, repeated, err = t.convertYAML()
	if err != nil && lenient && variable.Match(t.source) {
		t.source = variable.ReplaceAll(t.source, []byte("$$($1)"))
		json, repeated, err = t.convertYAML()
	}
	if err != nil {
		return nil, nil, t.explain(err)
	}
	return json, repeated, t.checkMisreading()
}

func (t *text) convertYAML() (json []byte, repeated []string, err error) {
	if err := checkAliases(t.source); err != nil {
		return nil, nil, err
	}
	if json, err = yaml.YAMLToJSONStrict(t.source); err == nil {
		return json, nil, nil
	}
	if json, err = yaml.YAMLToJSON(t.source); err != nil {
		return nil, nil, err
	}
	return json, repeatedKeys(t.tree(), ""), nil
}

func (t *text) explain(err error) error {
	// The parser counts lines from the document's first.
	var line int
	if _, scanErr := fmt.Sscanf(err.Error(), "yaml: line %d:", &line); scanErr == nil {
		err = fmt.Errorf("yaml: line %d:%s", t.firstLine+line-1, strings.SplitN(err.Error(), ":", 3)[2])
	}
	if bytes.HasPrefix(t.content(), []byte("{")) && !bytes.ContainsAny(t.source, "`\u00a0") {
		return err // JSON may be indented with tabs.
	}
	for _, cause := range causes {
		if at := cause.pattern.FindIndex(t.source); at != nil {
			return fmt.Errorf("line %d has %s (%w)", t.firstLine+bytes.Count(t.source[:at[0]], newline), cause.name, err)
		}
	}
	return err
}

// checkMisreading finds mistakes that leave valid YAML with another meaning.
func (t *text) checkMisreading() error {
	if bytes.ContainsRune(t.source, '\u00a0') {
		if line := findNoBreakTypo(t.tree()); line > 0 {
			return fmt.Errorf("line %d has %s", t.firstLine+line-1, noBreakSpace)
		}
	}
	// The converter stops after one value. Only a mapping in the first column is sure to reach the end.
	if first := t.content(); bytes.ContainsAny(first[:1], " {[") || bytes.Contains(t.source, []byte("\n---")) {
		decoder := yamlv3.NewDecoder(bytes.NewReader(t.source))
		if decoder.Decode(new(yamlv3.Node)) == nil && !errors.Is(decoder.Decode(new(yamlv3.Node)), io.EOF) {
			return errTrailing
		}
	}
	return nil
}

func findNoBreakTypo(node *yamlv3.Node) (line int) {
	if node.Style == 0 && noBreakTypo.MatchString(node.Value) {
		return node.Line
	}
	for i := 0; i < len(node.Content) && line == 0; i++ {
		line = findNoBreakTypo(node.Content[i])
	}
	return line
}

// repeatedKeys returns the first few, which is enough to fail a document.
func repeatedKeys(node *yamlv3.Node, path string) (paths []string) {
	const enough, longestPath = 20, 1000
	seen := map[string]int{}
	for i := 0; i < len(node.Content) && len(paths) < enough && len(path) < longestPath; i++ {
		if node.Kind != yamlv3.MappingNode {
			paths = append(paths, repeatedKeys(node.Content[i], fmt.Sprintf("%s[%d]", path, i))...)
			continue
		}
		key := node.Content[i].Value
		child := strings.TrimPrefix(path+"."+key, ".")
		if seen[key]++; seen[key] == 2 && key != "<<" {
			paths = append(paths, child)
		}
		i++
		paths = append(paths, repeatedKeys(node.Content[i], child)...)
	}
	return paths
}

// checkAliases measures what aliases expand to, without expanding them.
func checkAliases(source []byte) error {
	if !bytes.ContainsRune(source, '&') || !bytes.ContainsRune(source, '*') {
		return nil
	}
	var root yamlv3.Node
	if err := yamlv3.Unmarshal(source, &root); err != nil {
		return err
	}
	limit := min(MaxDocumentSize, maxAliasGrowth*len(source))
	anchored := map[*yamlv3.Node]int{}
	var sizeOf func(*yamlv3.Node) int
	sizeOf = func(node *yamlv3.Node) int {
		size := 1 + len(node.Value) + anchored[node.Alias]
		for _, child := range node.Content {
			size = min(size+sizeOf(child), limit+1)
		}
		if node.Anchor != "" {
			anchored[node] = size
		}
		return size
	}
	if sizeOf(&root) > limit {
		return errAliases
	}
	return nil
}
