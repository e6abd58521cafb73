package manifest

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"k8s.io/apimachinery/pkg/util/yaml"
)

// MaxDocumentSize is the API server's limit on a request body.
const MaxDocumentSize = 3 << 20

// readAhead bounds what a decoder holds beyond its current document.
const readAhead = 4096

var (
	errTooLarge = errors.New("larger than 3 MiB, the API server's limit; if it is a List, write its items as separate documents")
	errBareCR   = errors.New("its lines end in CR alone, which hides every document after the first; save it with LF or CRLF")
	newline     = []byte("\n")
)

// splitter cuts a stream into documents the way apimachinery's
// YAMLOrJSONDecoder does, which does not tell where a document lies.
type splitter struct {
	input   io.Reader
	pending []byte // read by a decoder, and not yet part of a document
	line    int    // of pending's first byte

	json *json.Decoder
	yaml *yaml.YAMLReader
}

func newSplitter(input io.Reader) *splitter {
	stream := bufio.NewReaderSize(input, readAhead)
	s := &splitter{input: stream, line: 1}
	if start, _ := stream.Peek(readAhead); yaml.IsJSONBuffer(start) {
		s.json = json.NewDecoder(s)
	} else {
		s.readAsYAML()
	}
	return s
}

func (s *splitter) readAsYAML() {
	s.input = io.MultiReader(bytes.NewReader(s.pending), s.input)
	s.pending, s.json = nil, nil
	s.yaml = yaml.NewYAMLReader(bufio.NewReaderSize(s, readAhead))
}

// Read feeds the decoders, and stops them early in an oversized document.
func (s *splitter) Read(p []byte) (int, error) {
	if len(s.pending) > MaxDocumentSize+readAhead {
		return 0, errTooLarge
	}
	n, err := s.input.Read(p[:min(len(p), readAhead)])
	s.pending = append(s.pending, p[:n]...)
	return n, err
}

func (s *splitter) drop(size int) {
	s.line += bytes.Count(s.pending[:size], newline)
	s.pending = s.pending[size:]
}

func (s *splitter) dropLines(count int) {
	for range count {
		_, s.pending, _ = bytes.Cut(s.pending, newline)
	}
	s.line += count
}

// next returns the next document that is not empty, as written and as JSON.
// The text is set also beside an error.
func (s *splitter) next() (*text, []byte, error) {
	if s.json == nil {
		return s.nextYAML()
	}
	start := s.json.InputOffset()
	var raw json.RawMessage
	err := s.json.Decode(&raw)
	t := &text{source: s.pending, firstLine: s.line}
	if _, malformed := errors.AsType[*json.SyntaxError](err); malformed {
		// YAML may begin with a brace too, and JSON documents may be parted by "---".
		if rest := bytes.TrimSpace(s.pending); start == 0 || !yaml.IsJSONBuffer(rest) {
			s.readAsYAML()
			return s.nextYAML()
		}
	}
	if err == nil && len(raw) > MaxDocumentSize {
		err = errTooLarge
	}
	if err != nil {
		return t, nil, err
	}
	size := int(s.json.InputOffset() - start)
	t.source = s.pending[:size]
	s.drop(size)
	return t, raw, nil
}

func (s *splitter) nextYAML() (*text, []byte, error) {
	for {
		source, err := s.yaml.Read()
		t := &text{source: source, firstLine: s.line}
		if err == nil && len(source) > MaxDocumentSize {
			err = errTooLarge
		}
		if bytes.Contains(source, []byte("\r---")) {
			err = errBareCR
		}
		if err != nil {
			return t, nil, err
		}
		s.dropLines(bytes.Count(source, newline) + 1) // with the separator that ended it
		var raw json.RawMessage
		if err := yaml.Unmarshal(source, &raw); err != nil {
			// Parse again in place, so that the parser counts the file's lines.
			return t, nil, yaml.Unmarshal(append(bytes.Repeat(newline, t.firstLine-1), source...), &raw)
		}
		if len(raw) > 0 && string(raw) != "null" {
			return t, raw, nil
		}
	}
}
