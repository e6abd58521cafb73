package main

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// notLocal, in the paragraph before a block, tells the reader and the test that the block is not run.
const notLocal = "cannot run on the local cluster"

// step is a script in a guide, with what the guide says comes of it.
type step struct {
	line   int
	script string
	shown  []string
	status int
}

// fencedBlock captures a block's language and its lines.
var fencedBlock = regexp.MustCompile("(?ms)^ *```(.*?)\n(.*?)^ *```$")

// parseGuide makes one step of each sh block, and one of each command in a console block.
func parseGuide(markdown string) ([]step, error) {
	var steps []step
	for _, at := range fencedBlock.FindAllStringSubmatchIndex(markdown, -1) {
		language, body := markdown[at[2]:at[3]], markdown[at[4]:at[5]]
		line := strings.Count(markdown[:at[4]], "\n") + 1
		paragraphs := strings.Split(strings.TrimSpace(markdown[:at[0]]), "\n\n")
		switch {
		case language == "yaml", strings.Contains(paragraphs[len(paragraphs)-1], notLocal):
		case language == "sh":
			steps = append(steps, step{line: line, script: body})
		case language == "console":
			commands, err := parseConsole(body, line)
			if err != nil {
				return nil, err
			}
			steps = append(steps, commands...)
		default:
			return nil, fmt.Errorf("line %d: a block must be sh, console or yaml, not %q", line-1, language)
		}
	}
	return steps, nil
}

// parseConsole reads commands after "$ ", each followed by its output, and perhaps by "$ echo $?" and its exit status.
func parseConsole(body string, firstLine int) ([]step, error) {
	var steps []step
	previous := ""
	for i, text := range strings.Split(strings.TrimSuffix(body, "\n"), "\n") {
		last := len(steps) - 1
		switch {
		case strings.HasPrefix(text, "$ ") && text != "$ echo $?":
			steps = append(steps, step{line: firstLine + i, script: text[2:]})
		case last < 0:
			return nil, fmt.Errorf("line %d: a console block must begin with a command", firstLine)
		case text == "$ echo $?":
		case previous == "$ echo $?":
			status, err := strconv.Atoi(text)
			if err != nil {
				return nil, fmt.Errorf("line %d: %w", firstLine+i, err)
			}
			steps[last].status = status
		case strings.HasSuffix(previous, `\`):
			steps[last].script += "\n" + text
		default:
			steps[last].shown = append(steps[last].shown, text)
		}
		previous = text
	}
	return steps, nil
}

// shows reports whether output is what the guide shows, whatever its spacing. Three dots
// stand for any text within a line or, on a line of their own, for any number of lines.
func (s step) shows(output string) bool {
	squeeze := func(line string) string { return strings.Join(strings.Fields(line), " ") + "\n" }
	var pattern, squeezed strings.Builder
	for _, line := range s.shown {
		if line == "..." {
			pattern.WriteString(`(.*\n)*`)
			continue
		}
		pattern.WriteString(strings.ReplaceAll(regexp.QuoteMeta(squeeze(line)), `\.\.\.`, ".*"))
	}
	for line := range strings.Lines(output) {
		squeezed.WriteString(squeeze(line))
	}
	return regexp.MustCompile("^" + pattern.String() + "$").MatchString(squeezed.String())
}

func TestAGuideIsReadAsSteps(t *testing.T) {
	for name, test := range map[string]struct {
		markdown string
		steps    []step
		err      string
	}{
		"a script": {markdown: "Run:\n\n```sh\na\nb\n```\n", steps: []step{{line: 4, script: "a\nb\n"}}},
		"commands with output and status": {
			markdown: "```console\n$ a \\\n  b\n$ c\nno\n$ echo $?\n2\n```\n",
			steps:    []step{{line: 2, script: "a \\\n  b"}, {line: 4, script: "c", shown: []string{"no"}, status: 2}},
		},
		"a mark covers one block": {markdown: "This " + notLocal + ".\n\n```sh\na\n```\n\n```sh\nb\n```\n", steps: []step{{line: 8, script: "b\n"}}},
		"a manifest":              {markdown: "```yaml\na: b\n```\n"},
		"another language":        {markdown: "```bash\na\n```\n", err: `line 1: a block must be sh, console or yaml, not "bash"`},
		"output with no command":  {markdown: "```console\na\n```\n", err: "line 2: a console block must begin with a command"},
	} {
		t.Run(name, func(t *testing.T) {
			steps, err := parseGuide(test.markdown)
			if test.err != "" {
				require.EqualError(t, err, test.err)
				return
			}
			require.NoError(t, err)
			require.Equal(t, test.steps, steps)
		})
	}
}

func TestOutputMustBeWhatAGuideShows(t *testing.T) {
	const output = "NAME   STATE\na      [up]\nb      down\n"
	for shown, want := range map[string]bool{
		"NAME STATE\na [up]\nb down": true,
		"...\nb ...":                 true,
		"...\nNAME...\n...":          true,
		"NAME STATE\na [up]":         false,
		"a [up]\nb down":             false,
		"NAME...down":                false,
		"...\nb down\n...\na [up]":   false,
	} {
		require.Equal(t, want, step{shown: strings.Split(shown, "\n")}.shows(output), shown)
	}
}
