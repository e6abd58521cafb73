package manifest

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"iter"
)

const (
	// MaxDocumentSize is the API server's limit on a request body.
	MaxDocumentSize = 3 << 20
	// maxListSize is room for what kubectl prints of ten thousand large objects.
	maxListSize = 256 << 20
)

var (
	errTooLarge     = errors.New("larger than 3 MiB, the API server's limit")
	errListTooLarge = errors.New("larger than 256 MiB, the limit for a List")
	newline         = []byte("\n")
)

// split cuts a stream into its documents that are not empty. An error ends it, and comes with the text so far.
// apimachinery's decoder would not tell where a document lies.
func split(input io.Reader) iter.Seq2[*text, error] {
	return func(yield func(*text, error) bool) {
		lines := bufio.NewReader(input)
		for line, more := 1, true; more; {
			source, err := readDocument(lines)
			more = err == nil
			whole := &text{source: source, firstLine: line}
			if !more && !errors.Is(err, io.EOF) {
				yield(whole, err)
				return
			}
			line += bytes.Count(source, newline) + 1
			for _, part := range whole.jsonValues() {
				if part.content() != nil && !yield(part, nil) {
					return
				}
			}
		}
	}
}

// readDocument reads up to the next separator, and drops that line.
func readDocument(lines *bufio.Reader) ([]byte, error) {
	var source bytes.Buffer
	for start := 0; source.Len() <= maxListSize; {
		piece, err := lines.ReadSlice('\n')
		source.Write(piece)
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if isSeparator(source.Bytes()[start:]) {
			return source.Bytes()[:start], err
		}
		if err != nil {
			return source.Bytes(), err
		}
		start = source.Len()
	}
	return nil, errListTooLarge
}

func isSeparator(line []byte) bool {
	// Files that were joined with cat may each begin with a byte order mark.
	line = bytes.TrimPrefix(line, []byte("\ufeff"))
	if !bytes.HasPrefix(line, []byte("---")) && !bytes.HasPrefix(line, []byte("...")) {
		return false
	}
	return isBlank(line[3:]) && !bytes.Contains(bytes.TrimSpace(line), []byte("\r"))
}

func isBlank(line []byte) bool {
	line = bytes.TrimSpace(line)
	return len(line) == 0 || line[0] == '#'
}

// jsonValues cuts JSON objects that follow each other apart. What is left is taken for YAML.
func (t *text) jsonValues() (parts []*text) {
	for rest := t; ; {
		var value json.RawMessage
		decoder := json.NewDecoder(bytes.NewReader(rest.source))
		if !bytes.HasPrefix(bytes.TrimSpace(rest.source), []byte("{")) || decoder.Decode(&value) != nil {
			return append(parts, rest)
		}
		source := rest.source[:decoder.InputOffset()]
		parts = append(parts, &text{source: source, firstLine: rest.firstLine, isJSON: true})
		rest = &text{source: rest.source[len(source):], firstLine: rest.firstLine + bytes.Count(source, newline)}
	}
}

// cutItems takes the items out of a List as kubectl prints it, so that each can be
// parsed alone: parsing takes some thirty times a document's size in memory.
func (t *text) cutItems() (rest *text, items []*text) {
	if t.isJSON {
		return t.cutJSONItems()
	}
	rest = &text{firstLine: t.firstLine}
	var dash []byte // With its indentation.
	number, inItems := t.firstLine, false
	for line := range bytes.Lines(t.source) {
		if inItems && dash == nil && !isBlank(line) {
			dash = append(bytes.Clone(line[:len(line)-len(bytes.TrimLeft(line, " "))]), "- "...)
		}
		switch {
		case inItems && dash != nil && bytes.HasPrefix(line, dash):
			item := &text{source: bytes.Clone(line), firstLine: number}
			item.source[len(dash)-2] = ' '
			items = append(items, item)
		case inItems && items != nil && (line[0] == ' ' || isBlank(line)):
			last := items[len(items)-1]
			last.source = append(last.source, line...)
		default:
			inItems = string(bytes.TrimRight(line, " \r\n")) == "items:" || inItems && isBlank(line)
			rest.source = append(rest.source, line...)
		}
		number++
	}
	return rest, items
}

func (t *text) cutJSONItems() (rest *text, items []*text) {
	var list struct {
		APIVersion string            `json:"apiVersion"`
		Kind       string            `json:"kind"`
		Items      []json.RawMessage `json:"items"`
	}
	if json.Unmarshal(t.source, &list) != nil || len(list.Items) == 0 {
		return t, nil
	}
	remaining, line := t.source, t.firstLine
	for _, item := range list.Items {
		before, after, _ := bytes.Cut(remaining, item)
		line += bytes.Count(before, newline)
		items = append(items, &text{source: item, firstLine: line, isJSON: true})
		remaining, line = after, line+bytes.Count(item, newline)
	}
	list.Items = nil
	source, _ := json.Marshal(list) // Strings always encode.
	return &text{source: source, firstLine: t.firstLine, isJSON: true}, items
}
