// Package sandbox runs a user's Go template with limits on time, on size and on what it may print.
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
	"time"
)

const (
	// MaxSize bounds the template, its output and each value in between.
	MaxSize = 256 << 10
	// maxBuilt bounds the sum of all strings that functions return, since variables can keep them all.
	maxBuilt = 64 * MaxSize
	maxTime  = time.Second

	rootName = "template"
)

var (
	errTooLarge = errors.New("a value or the output is larger than 256 KiB")
	errTooSlow  = errors.New("rendering takes longer than 1 second")

	// How text/template begins its errors. The node that it quotes is the rewritten one.
	errorPrefix = regexp.MustCompile(`(?s)^template: ` + rootName + `:(\d+)(?::\d+)?: (?:executing ".*?" at <.*?>: )?(?:error calling _\w+: )?`)
)

// Fields is a closed set of names, like a struct. A map[string]string gives ""
// for a missing key, and in a map[string]any a missing key is an error.
type Fields map[string]any

// Render runs text on data. hint follows the error for a name that Fields do not have.
func Render(text string, data Fields, hint string) (string, error) {
	return render(text, data, hint, time.Now)
}

func render(text string, data Fields, hint string, now func() time.Time) (string, error) {
	if len(text) > MaxSize {
		return "", errors.New("the template is larger than 256 KiB")
	}
	run := &run{now: now, deadline: now().Add(maxTime), hint: hint}
	parsed, err := template.New(rootName).Funcs(run.functions()).Parse(text)
	if err == nil {
		err = rewrite(parsed)
	}
	if err == nil {
		// Added after parsing, so that a template cannot call them itself.
		err = parsed.Funcs(run.guards()).Execute(run, data)
	}
	if err != nil {
		return "", errors.New(errorPrefix.ReplaceAllString(err.Error(), "template line $1: "))
	}
	return run.output.String(), nil
}

// run is one execution.
type run struct {
	now      func() time.Time
	deadline time.Time
	hint     string
	built    int
	output   strings.Builder
}

// Write takes the template's own text, and what guards have let through.
func (r *run) Write(text []byte) (int, error) {
	if r.output.Len()+len(text) > MaxSize {
		return 0, errTooLarge
	}
	return r.output.Write(text)
}

func (r *run) guards() template.FuncMap {
	return template.FuncMap{guardValue: r.value, guardPrint: r.print, guardField: r.field}
}

// value sees the result of every pipeline, and runs once in every turn of a loop.
func (r *run) value(value any) (any, error) {
	if text, isText := value.(string); isText && len(text) > MaxSize {
		return nil, errTooLarge
	}
	if r.now().After(r.deadline) {
		return nil, errTooSlow
	}
	return value, nil
}

var unsafeToPrint = regexp.MustCompile(`[^A-Za-z0-9._/:@+=-]`)

// print lets through only what cannot add to the structure of the YAML around it.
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
