package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"fleetops.dev/operators/mhc-webhook/internal/rules"
)

var formats = map[string]func(io.Writer, []Finding){"text": printText, "json": printJSON, "github": printGitHub}

func printText(w io.Writer, findings []Finding) {
	for _, f := range findings {
		fmt.Fprintf(w, "%s:%d: %s: %s: %s: %s [%s]\n", oneLine(f.File), f.Line, f.Level, oneLine(f.object()), oneLine(f.Field), oneLine(f.Message), f.Rule)
	}
}

// oneLine keeps a manifest's text from forging lines or driving the terminal.
func oneLine(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return strconv.Quote(text)
	}
	return text
}

func printJSON(w io.Writer, findings []Finding) {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(append([]Finding{}, findings...)) // The caller's Flush reports a failed write.
}

var (
	escapeMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// printGitHub writes workflow commands, which GitHub shows on the lines of a pull request.
func printGitHub(w io.Writer, findings []Finding) {
	for _, f := range findings {
		command := "warning"
		if f.Level == rules.Deny {
			command = "error"
		}
		message := fmt.Sprintf("%s: %s: %s [%s]", f.object(), f.Field, f.Message, f.Rule)
		fmt.Fprintf(w, "::%s file=%s,line=%d,title=%s::%s\n", command, escapeProperty.Replace(f.File), f.Line, f.Rule, escapeMessage.Replace(message))
	}
}
