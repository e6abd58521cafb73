// Package sandbox runs a user's Go template with limits on work, on size and on what it may print.
//
// text/template cannot be interrupted, so the parsed tree is rewritten to pass
// every value through a guard. Execution stays on the caller's goroutine, and
// nothing is left running when it fails.
package sandbox

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"text/template"
)

const (
	// MaxSize bounds the template, its output and each value in between.
	MaxSize = 256 << 10
	// maxBuilt bounds the sum of all strings that functions return, since variables can keep them all.
	maxBuilt = 64 * MaxSize
	// maxSteps is counted, not timed, so that a busy node refuses nothing more than an idle one.
	maxSteps = 200_000
	// bytesPerStep is about as much text as is copied or compared in the time of one call.
	bytesPerStep = 256

	rootName = "template"
)

var (
	errTooLarge = errors.New("a value or the output is larger than 256 KiB")
	errTooMuch  = errors.New("rendering takes more than 200,000 steps")

	// How text/template begins its errors. The node that it quotes is the rewritten one.
	errorPrefix = regexp.MustCompile(`(?s)^template: ` + rootName + `:(\d+)(?::\d+)?: (?:executing ".*?" at <.*?>: )?(?:error calling _\w+: )?`)
)

// Fields is a closed set of names, like a struct. A map[string]string gives ""
// for a missing key, and in a map[string]any a missing key is an error.
type Fields map[string]any

// Unknown is a value that a template must not use. Its text says why.
type Unknown string

// renderSlots keeps the memory of many workers to that of two. A render never waits for anything else.
var renderSlots = make(chan struct{}, 2)

// Render runs text on data, and returns the output, which must be one YAML mapping, as JSON.
// No value can change its structure. hint follows the error for a name that Fields do not have.
func Render(text string, data Fields, hint string) (string, error) {
	renderSlots <- struct{}{}
	defer func() { <-renderSlots }()
	printed, err := execute(text, data, hint)
	if err != nil {
		return "", err
	}
	asJSON, err := toJSON(printed)
	return string(asJSON), err
}

// Check finds the faults of a template that show without running it.
func Check(text string) error {
	_, err := new(run).parse(text)
	return err
}

func execute(text string, data Fields, hint string) (output, error) {
	run := &run{hint: hint}
	parsed, err := run.parse(text)
	if err != nil {
		return output{}, err
	}
	// Added after parsing, so that a template cannot call them itself.
	if err := parsed.Funcs(run.guards()).Execute(run, data); err != nil {
		return output{}, withLine(err)
	}
	return output{run.output.String(), run.values}, nil
}

func (r *run) parse(text string) (*template.Template, error) {
	if len(text) > MaxSize {
		return nil, errors.New("the template is larger than 256 KiB")
	}
	parsed, err := template.New(rootName).Funcs(r.functions()).Parse(text)
	if err == nil {
		err = rewrite(parsed)
	}
	if err != nil {
		return nil, withLine(err)
	}
	return parsed, nil
}

func withLine(err error) error {
	return errors.New(errorPrefix.ReplaceAllString(err.Error(), "template line $1: "))
}

// run is one execution.
type run struct {
	steps  int
	hint   string
	items  int
	built  int
	output strings.Builder
	values []printedValue
}

// Write takes the template's own text, and what guards have let through.
func (r *run) Write(text []byte) (int, error) {
	if r.output.Len()+len(text) > MaxSize {
		return 0, errTooLarge
	}
	// parseMapping counts again, across writes. This only spares a long loop the rest of its turns.
	r.items += countItems(string(text))
	if r.items > maxItems {
		return 0, errTooManyItems
	}
	return r.output.Write(text)
}

func (r *run) guards() template.FuncMap {
	return template.FuncMap{guardValue: r.pipeline, guardPrint: r.print, guardField: r.field}
}

// pipeline sees the result of every pipeline, and runs once in every turn of a loop.
func (r *run) pipeline(operands int, value any) (any, error) {
	r.steps += operands
	return r.value(value)
}

func (r *run) value(value any) (any, error) {
	r.steps++
	switch value := value.(type) {
	case Unknown:
		return nil, errors.New(string(value))
	case string:
		if len(value) > MaxSize {
			return nil, errTooLarge
		}
		r.steps += len(value) / bytesPerStep
	case map[string]any:
		r.steps += len(value) / 4 // A range sorts the keys first.
	case map[string]string:
		r.steps += len(value) / 4
	}
	if r.steps > maxSteps {
		return nil, errTooMuch
	}
	return value, nil
}

var unsafeToPrint = regexp.MustCompile(`[^A-Za-z0-9._/:@+=-]`)

// print lets through only harmless characters, and notes where they go, for checkValues.
func (r *run) print(action string, value any) (string, error) {
	if value == nil {
		return "", fmt.Errorf("%s has no value", action)
	}
	text := fmt.Sprint(value)
	if r.output.Len()+len(text) > MaxSize {
		return "", errTooLarge
	}
	if unsafe := unsafeToPrint.FindString(text); unsafe != "" {
		return "", fmt.Errorf("%s would print %q, and only letters, digits and ._/:@+=- are safe in YAML; end the action with | quote", action, unsafe)
	}
	r.values = append(r.values, printedValue{action: action, text: text, offset: r.output.Len()})
	return text, nil
}

func (r *run) field(value any, names ...string) (any, error) {
	for _, name := range names {
		var found bool
		switch parent := value.(type) {
		case Fields:
			if value, found = parent[name]; !found {
				return nil, fmt.Errorf("there is no field %s; %s", name, r.hint)
			}
		case map[string]any:
			if value, found = parent[name]; !found {
				return nil, fmt.Errorf("there is no key %q", name)
			}
		case map[string]string:
			value = parent[name]
		default:
			return nil, fmt.Errorf("cannot look for %q in a value that is not a mapping; %s", name, r.hint)
		}
	}
	return r.value(value)
}
