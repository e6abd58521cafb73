// Package manifest reads Kubernetes manifests for the commands that work
// without a cluster. It takes what kubectl takes, and remembers where each
// object came from.
package manifest

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"regexp"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"fleetops.dev/pkg/report"
)

// Stdin is the File of documents read from the path "-".
const Stdin = "<stdin>"

var errNoDocument = errors.New("the input holds no Kubernetes object")

// Reader reads the manifests of one command.
type Reader struct {
	// Concerns says whether a document, as it is written, may matter to the
	// command. In a folder, one that does not is never an error. Nil means that all do.
	Concerns func(source []byte) bool
	// Lenient is for a command that lints. It gets documents with repeated keys, and
	// those that are YAML only once each clusterctl ${VARIABLE} is spelled $(VARIABLE).
	Lenient bool

	command *cobra.Command
	exclude []string
}

// Mentions returns a Reader.Concerns that looks for a key "kind" with one of these values.
func Mentions(kinds ...string) func([]byte) bool {
	return regexp.MustCompile(`(?i)\bkind\W+(` + strings.Join(kinds, "|") + `)(List)?\b`).Match
}

// Bind adds --exclude to the command, and takes standard input and the place for notes from it.
func (r *Reader) Bind(command *cobra.Command) {
	r.command = command
	command.Flags().StringArrayVar(&r.exclude, "exclude", nil, "in folders, skip what has this name or path; may hold * and ?; repeatable")
}

// Notef tells the user of something that was passed over.
func (r *Reader) Notef(format string, args ...any) {
	r.command.PrintErrln("note:", report.Printable(fmt.Sprintf(format, args...)))
}

// Read yields the objects in paths, in order. A path is a file, "-" for stdin,
// or a folder, whose YAML and JSON files are read recursively in name order.
// Lists are replaced by their items. The caller may go on after an error.
func (r *Reader) Read(paths ...string) iter.Seq2[Document, error] {
	return func(yield func(Document, error) bool) {
		files, err := r.find(paths)
		if err != nil {
			yield(Document{}, err)
			return
		}
		empty := true
		for _, f := range files {
			for d, err := range r.readFile(f) {
				empty = false
				if d.isEmptyList {
					continue
				}
				if !yield(d, err) {
					return
				}
			}
		}
		if empty {
			yield(Document{}, errNoDocument)
		}
	}
}

func (r *Reader) readFile(f file) iter.Seq2[Document, error] {
	return func(yield func(Document, error) bool) {
		input := r.command.InOrStdin()
		if f.path == "-" {
			f.path, f.group = Stdin, Stdin
		} else {
			opened, err := os.Open(f.path)
			if err != nil {
				yield(Document{}, printable(err))
				return
			}
			defer opened.Close()
			input = opened
		}
		number := 0
		for text, err := range split(transform.NewReader(input, unicode.BOMOverride(unicode.UTF8.NewDecoder()))) {
			number++
			d := Document{File: f.path, Group: f.group, Number: number, Line: text.contentLine(), text: text}
			if err != nil {
				yield(Document{}, d.Errorf("%w", err))
				return
			}
			d.unrelated = sync.OnceValue(func() bool { return f.inFolder && !r.concerns(text) })
			for d, err := range r.objects(d) {
				if d.Kind != "" && d.APIVersion == "" && r.Concerns != nil {
					// Configuration files look like this, and may name any kind further down.
					d.unrelated = func() bool { return f.inFolder && !r.Concerns([]byte("kind: "+d.Kind)) }
				}
				switch {
				case f.inFolder && errors.Is(err, errNoObject):
					if r.Concerns != nil && !d.unrelated() {
						r.Notef("skipped: %v", err)
					}
				case err != nil && r.Skips(d, err):
				case !yield(d, err):
					return
				}
			}
		}
	}
}

// Skips reports whether an error in a document is only worth a note, which it then prints.
func (r *Reader) Skips(d Document, err error) bool {
	if d.unrelated() {
		r.Notef("skipped, as it holds nothing for this command: %v", err)
	}
	return d.unrelated()
}

func (r *Reader) concerns(t *text) bool { return r.Concerns == nil || r.Concerns(t.source) }

// printableError keeps a file's name or text from forging lines or driving the terminal.
type printableError struct{ error }

func printable(err error) error { return printableError{err} }

func (e printableError) Error() string { return report.Printable(e.error.Error()) }
func (e printableError) Unwrap() error { return e.error }
