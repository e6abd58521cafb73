// Package report holds what rules need in order to say what is wrong. It has no client.
package report

import (
	"strings"
	"unicode"
)

// Problem is something that stays wrong with an object until somebody fixes it.
type Problem struct{ Reason, Message string }

// Truncate returns at most maxBytes of text, and never part of a character.
func Truncate(text string, maxBytes int) string {
	return strings.ToValidUTF8(text[:min(len(text), maxBytes)], "")
}

// Printable makes text from a cluster or a file safe for one line of a terminal or an Event.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case !unicode.IsPrint(r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
