package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	kjson "k8s.io/apimachinery/pkg/util/json"
)

// errNoObject is for what folders hold beside manifests, such as Helm values.
var errNoObject = errors.New("not a Kubernetes object: expected a mapping with apiVersion and kind")

// Document is one object of a manifest.
type Document struct {
	File string
	// Group is the same for documents that are probably applied together: those of
	// one file, of one kustomization's resources, or of a folder that has no kustomization.
	Group string
	// Number counts the file's documents that are not empty, from 1. The items
	// of a List share their List's.
	Number int
	// Line is the line of the file on which the object starts, from 1.
	Line             int
	APIVersion, Kind string
	JSON             []byte
	// Repeated are the paths of keys that occur twice. Only a Lenient reader yields such a document.
	Repeated []string

	// isEmptyList stands for input that is in order, and has no object for the caller.
	isEmptyList bool
	// unrelated is true for a document in a folder that does not concern the command.
	unrelated func() bool
	text      *text
	// item is the path from the document to an item of a List, like "items[2].".
	item string
}

// Errorf returns an error that begins with the document's place.
func (d Document) Errorf(format string, args ...any) error {
	return printable(fmt.Errorf("%s:%d: document %d: %w", d.File, d.Line, d.Number, fmt.Errorf(format, args...)))
}

// LineOf returns the line of the file that holds a field such as
// "spec.items[1].name", or that of its nearest parent if it is absent.
func (d Document) LineOf(field string) int {
	return max(d.Line, d.text.lineOf(d.item+field))
}

// objects yields the document's object, or each item if it is a List.
func (r *Reader) objects(d Document) iter.Seq2[Document, error] {
	return func(yield func(Document, error) bool) {
		items, isList, err := r.parse(&d)
		if err != nil || len(items) == 0 {
			d.isEmptyList = isList && err == nil
			yield(d, err)
			return
		}
		for i, item := range items {
			items[i] = Document{} // Frees its text once the caller is done with it.
			// The items of a typed list may leave their type out.
			if item.Kind = strings.TrimSuffix(d.Kind, "List"); item.Kind == "" {
				item.APIVersion = ""
			}
			err := r.parseItem(&item)
			if !yield(item, err) {
				return
			}
		}
	}
}

func (r *Reader) parse(d *Document) (items []Document, isList bool, err error) {
	var large []*text
	if len(d.text.source) > MaxDocumentSize {
		d.text, large = d.text.cutItems()
	}
	if err := r.convert(d); err != nil {
		return nil, false, err
	}
	list, err := d.readType()
	switch isList = list != nil && strings.HasSuffix(d.Kind, "List"); {
	case large != nil && !isList:
		return nil, false, d.Errorf("%w", errTooLarge)
	case err != nil || !isList:
		return nil, false, err
	}
	var small []json.RawMessage
	if json.Unmarshal(list, &small) != nil {
		return nil, false, d.Errorf("items must be a list")
	}
	for i, raw := range small {
		item := *d
		item.JSON, item.item, item.Repeated = raw, fmt.Sprintf("items[%d].", i), nil
		item.Line = item.LineOf("")
		for _, path := range d.Repeated {
			if field, inItem := strings.CutPrefix(path, item.item); inItem {
				item.Repeated = append(item.Repeated, field)
			}
		}
		items = append(items, item)
	}
	for _, part := range large {
		item := *d
		item.JSON, item.text, item.Line = nil, part, part.firstLine
		items = append(items, item)
	}
	if i := slices.IndexFunc(d.Repeated, func(path string) bool { return !strings.HasPrefix(path, "items[") }); i >= 0 {
		return nil, false, d.repeatError(d.Repeated[i])
	}
	return items, true, nil
}

func (r *Reader) parseItem(item *Document) error {
	if item.JSON == nil {
		if err := r.convert(item); err != nil {
			return err
		}
	}
	list, err := item.readType()
	if item.Kind == "List" && list != nil {
		return item.Errorf("a List inside a List is not supported; move its items up")
	}
	return err
}

func (r *Reader) convert(d *Document) (err error) {
	if d.JSON, d.Repeated, err = d.text.toJSON(r.Lenient); err != nil {
		return d.Errorf("%w", err)
	}
	if d.Repeated != nil && !r.concerns(d.text) {
		d.Repeated = nil
	}
	if d.Repeated != nil && !r.Lenient {
		return d.repeatError(d.Repeated[0])
	}
	return nil
}

func (d Document) repeatError(path string) error {
	return d.Errorf("line %d repeats the key %s; remove one, or add the --- that is missing", d.LineOf(path), path)
}

// readType sets APIVersion and Kind, and returns the field items if there is one.
func (d *Document) readType() (items json.RawMessage, err error) {
	if !bytes.HasPrefix(d.JSON, []byte("{")) {
		return nil, d.Errorf("%w", errNoObject)
	}
	header := struct {
		APIVersion string          `json:"apiVersion"`
		Kind       string          `json:"kind"`
		Items      json.RawMessage `json:"items"`
	}{APIVersion: d.APIVersion, Kind: d.Kind}
	if err := kjson.Unmarshal(d.JSON, &header); err != nil {
		return nil, d.Errorf("apiVersion and kind must be strings: %w", err)
	}
	d.APIVersion, d.Kind = header.APIVersion, header.Kind
	switch {
	case d.APIVersion == "" && d.Kind == "":
		return nil, d.Errorf("%w", errNoObject)
	case d.Kind == "":
		return nil, d.Errorf("kind is not set")
	case d.APIVersion == "":
		return nil, d.Errorf("apiVersion is not set")
	}
	return header.Items, nil
}
