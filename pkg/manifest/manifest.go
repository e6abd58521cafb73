// Package manifest reads Kubernetes manifests for the commands that work
// without a cluster. It takes what kubectl takes, and remembers where each
// object came from.
package manifest

import (
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Stdin is the File of documents read from the path "-".
const Stdin = "<stdin>"

var extensions = []string{".yaml", ".yml", ".json"}

// Read yields the objects in paths, in order. A path is a file, "-" for stdin,
// or a folder, whose YAML and JSON files are read recursively in name order.
// Lists are replaced by their items.
//
// Folders hold more than manifests, so there it passes over hidden folders and
// documents with neither apiVersion nor kind, such as Helm values.
//
// An error ends its file. The caller may go on to the next.
func Read(stdin io.Reader, paths ...string) iter.Seq2[Document, error] {
	return func(yield func(Document, error) bool) {
		for _, path := range paths {
			for f, err := range files(path) {
				if err == nil {
					err = f.read(stdin, func(d Document) bool { return yield(d, nil) })
				}
				if errors.Is(err, errStopped) || err != nil && !yield(Document{}, err) {
					return
				}
			}
		}
	}
}

var errStopped = errors.New("the caller has read enough")

type file struct {
	path     string
	inFolder bool
}

func files(root string) iter.Seq2[file, error] {
	return func(yield func(file, error) bool) {
		if info, err := os.Stat(root); root == "-" || err != nil || !info.IsDir() {
			yield(file{path: root}, nil)
			return
		}
		// The trailing separator makes WalkDir enter a root that is a link.
		start := root + string(filepath.Separator)
		_ = filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				if path != start && strings.HasPrefix(entry.Name(), ".") {
					return fs.SkipDir
				}
				return nil
			}
			wanted := slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
			if (wanted || err != nil) && !yield(file{path: path, inFolder: true}, err) {
				return fs.SkipAll
			}
			return nil
		})
	}
}

func (f file) read(stdin io.Reader, yield func(Document) bool) error {
	name, input := Stdin, stdin
	if f.path != "-" {
		opened, err := os.Open(f.path)
		if err != nil {
			return err
		}
		defer opened.Close()
		name, input = f.path, opened
	}
	stream := newSplitter(transform.NewReader(input, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	for number := 1; ; number++ {
		text, json, err := stream.next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		d := Document{File: name, Number: number, Line: text.contentLine(), JSON: json, text: text}
		if err != nil {
			return d.Errorf("%w", err)
		}
		if err := d.expand(f.inFolder, yield); err != nil {
			return err
		}
	}
}
