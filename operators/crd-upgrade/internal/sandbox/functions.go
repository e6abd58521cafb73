package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"text/template"

	"fleetops.dev/operators/crd-upgrade/internal/fieldpath"
)

const quoteName = "quote"

// functions adds quote, and replaces the built-ins that make strings with ones that have limits.
func (r *run) functions() template.FuncMap {
	return template.FuncMap{
		quoteName:  r.quote,
		"index":    r.index,
		"printf":   r.printf,
		"print":    r.limited(fmt.Sprint),
		"println":  r.limited(fmt.Sprintln),
		"html":     r.limited(template.HTMLEscaper),
		"js":       r.limited(template.JSEscaper),
		"urlquery": r.limited(template.URLQueryEscaper),
	}
}

func (r *run) limited(build func(...any) string) func(...any) (string, error) {
	return func(args ...any) (string, error) {
		if _, _, err := r.measure(args); err != nil {
			return "", err
		}
		return r.account(build(args...))
	}
}

func (r *run) account(text string) (string, error) {
	if r.built += len(text); r.built > maxBuilt {
		return "", errors.New("the template builds more than 16 MiB of strings")
	}
	_, err := r.value(text)
	return text, err
}

// measure returns the printed size of the largest argument, and a bound on the
// number of pieces in one, each of which printf would pad.
func (r *run) measure(args []any) (largest, pieces int, err error) {
	total := 0
	for _, arg := range args {
		size := len(fmt.Sprint(arg))
		if total += size; total > MaxSize {
			return 0, 0, errTooLarge
		}
		largest = max(largest, size)
		r.steps += size / bytesPerStep
		switch arg.(type) {
		case Fields, map[string]any, map[string]string, []any:
			pieces = max(pieces, size)
			r.steps += size / 8
		}
	}
	return largest, max(pieces, 2), nil // A complex number is two.
}

var (
	verbPattern  = regexp.MustCompile(`%(?:\[[^\]]*\]|[^a-zA-Z%])*.?`)
	widthPattern = regexp.MustCompile(`\d+|\*`)
)

// printf bounds its result first: widths and argument indexes let a short format ask for gigabytes.
func (r *run) printf(format string, args ...any) (string, error) {
	largest, pieces, err := r.measure(args)
	if err != nil {
		return "", err
	}
	r.steps += len(format) / 4
	var star float64
	for _, arg := range args {
		if number, err := strconv.ParseFloat(fmt.Sprint(arg), 64); err == nil {
			if _, isText := arg.(string); !isText {
				star = max(star, number, -number)
			}
		}
	}
	var bound float64
	for _, verb := range verbPattern.FindAllString(format, -1) {
		bound += float64(largest)
		for _, width := range widthPattern.FindAllString(verb, -1) {
			padding := star
			if width != "*" {
				padding, _ = strconv.ParseFloat(width, 64) // Too many digits give +Inf.
			}
			bound += padding * float64(pieces)
		}
	}
	if bound > 8*MaxSize {
		return "", errTooLarge
	}
	return r.account(fmt.Sprintf(format, args...))
}

// JSON lets these stand in a string, but YAML refuses them or reads them as a line break.
var rawOnlyInJSON = regexp.MustCompile(`[\x{7f}-\x{9f}\x{feff}\x{fffe}\x{ffff}]`)

func (r *run) quote(value any) (string, error) {
	if value == nil {
		return "", errors.New("there is no value")
	}
	if err := requireKnown(value); err != nil {
		return "", err
	}
	text := fieldpath.Text(value)
	if len(text) > MaxSize {
		return "", errTooLarge
	}
	quoted, err := json.Marshal(text)
	if err != nil {
		return "", err
	}
	return r.account(rawOnlyInJSON.ReplaceAllStringFunc(string(quoted), func(raw string) string {
		return fmt.Sprintf(`\u%04x`, []rune(raw)[0])
	}))
}

func requireKnown(value any) error {
	switch value := value.(type) {
	case Unknown:
		return errors.New(string(value))
	case Fields:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			if err := requireKnown(value[name]); err != nil {
				return err
			}
		}
	}
	return nil
}

// index treats a missing key as a field access does. The built-in would give nil for it.
func (r *run) index(value any, keys ...any) (_ any, err error) {
	for _, key := range keys {
		switch key := key.(type) {
		case string:
			value, err = r.field(value, key)
		case int:
			value, err = element(value, int64(key))
		case int64:
			value, err = element(value, key)
		default:
			err = errors.New("a key must be a string or a whole number")
		}
		if err != nil {
			return nil, err
		}
	}
	return value, nil
}

func element(value any, i int64) (any, error) {
	switch value := value.(type) {
	case []any:
		if 0 <= i && i < int64(len(value)) {
			return value[i], nil
		}
	case string:
		if 0 <= i && i < int64(len(value)) {
			return value[i], nil
		}
	}
	return nil, fmt.Errorf("there is no element %d", i)
}
