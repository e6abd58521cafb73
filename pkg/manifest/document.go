package manifest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	kjson "k8s.io/apimachinery/pkg/util/json"
)

// Document is one object of a manifest.
type Document struct {
	File string
	// Number counts the file's documents that are not empty, from 1. The items
	// of a List share their List's.
	Number int
	// Line is the line of the file on which the object starts, from 1.
	Line             int
	APIVersion, Kind string
	JSON             []byte

	text *text
	// item is the path from the document to an item of a List, like "items[2].".
	item string
}

// Errorf returns an error that begins with the document's place.
func (d Document) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: document %d: %w", d.File, d.Line, d.Number, fmt.Errorf(format, args...))
}

// LineOf returns the line of the file that holds a field such as
// "spec.items[1].name", or that of its nearest parent if it is absent.
func (d Document) LineOf(field string) int {
	return max(d.Line, d.text.lineOf(d.item+field))
}

// expand yields the object, or each item if it is a List.
func (d Document) expand(skipOthers bool, yield func(Document) bool) error {
	if !bytes.HasPrefix(d.JSON, []byte("{")) {
		if skipOthers {
			return nil
		}
		return d.Errorf("not a Kubernetes object: expected a mapping with apiVersion and kind")
	}
	header := struct {
		APIVersion string          `json:"apiVersion"`
		Kind       string          `json:"kind"`
		Items      json.RawMessage `json:"items"`
	}{APIVersion: d.APIVersion, Kind: d.Kind}
	if err := kjson.Unmarshal(d.JSON, &header); err != nil {
		return d.Errorf("apiVersion and kind must be strings: %w", err)
	}
	d.APIVersion, d.Kind = header.APIVersion, header.Kind
	switch {
	case d.APIVersion == "" && d.Kind == "" && skipOthers:
		return nil
	case d.Kind == "":
		return d.Errorf("kind is not set")
	case d.APIVersion == "":
		return d.Errorf("apiVersion is not set")
	case strings.HasSuffix(d.Kind, "List") && header.Items != nil && d.item == "":
		return d.expandItems(header.Items, yield)
	case d.Kind == "List" && header.Items != nil:
		return d.Errorf("a List inside a List is not supported; move its items up")
	case !yield(d):
		return errStopped
	}
	return nil
}

func (d Document) expandItems(list []byte, yield func(Document) bool) error {
	var items []json.RawMessage
	if err := json.Unmarshal(list, &items); err != nil {
		return d.Errorf("items must be a list")
	}
	for i, raw := range items {
		item := d
		item.JSON, item.item = raw, fmt.Sprintf("items[%d].", i)
		item.Line = item.LineOf("")
		// The items of a typed list may leave their type out.
		if item.Kind = strings.TrimSuffix(d.Kind, "List"); item.Kind == "" {
			item.APIVersion = ""
		}
		if err := item.expand(false, yield); err != nil {
			return err
		}
	}
	return nil
}
