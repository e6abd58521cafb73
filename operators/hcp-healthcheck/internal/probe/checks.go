package probe

import (
	"bufio"
	"io"
	"regexp"
	"slices"
	"strings"
)

const maxChecksBytes = 120

// A failing kube-apiserver lists its checks, as in "[-]etcd failed: reason withheld". Only a plain name is taken.
var failedCheck = regexp.MustCompile(`^\[-\]([A-Za-z0-9][\w./-]{0,99}) failed`)

// failedChecks returns the sorted names in a /livez answer, as many as fit into a message.
func failedChecks(body io.Reader) string {
	var names []string
	for lines := bufio.NewScanner(body); lines.Scan(); {
		if match := failedCheck.FindSubmatch(lines.Bytes()); match != nil {
			names = append(names, string(match[1]))
		}
	}
	slices.Sort(names)
	text := strings.Join(slices.Compact(names), ", ")
	if len(text) > maxChecksBytes {
		text = text[:strings.LastIndex(text[:maxChecksBytes], ",")] + " and more"
	}
	return text
}
