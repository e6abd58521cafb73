package sandbox

import (
	"errors"
	"text/template"
)

// Check finds the faults of a template that show without running it.
func Check(text string) error {
	parsed, err := template.New(rootName).Funcs(new(run).functions()).Parse(text)
	if err == nil {
		err = rewrite(parsed)
	}
	if err != nil {
		return errors.New(errorPrefix.ReplaceAllString(err.Error(), "template line $1: "))
	}
	return nil
}
