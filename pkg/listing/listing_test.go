package listing

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/pkg/operator"
)

type note struct {
	Identity
	Text string `json:"text"`
}

var notes = List[note]{Noun: "notes", Columns: []Column[note]{{"TEXT", func(n note) string { return n.Text }}}}

func TestPrint(t *testing.T) {
	two := []note{{Identity{"b", "first"}, ""}, {Identity{"a", "second"}, "hello"}}
	for name, test := range map[string]struct {
		rows        []note
		chosen      options
		out, stderr string
	}{
		"all namespaces, sorted": {rows: two, chosen: options{all: true},
			out: "NAMESPACE   NAME     TEXT\na           second   hello\nb           first    -\n"},
		"control characters": {rows: []note{{Identity{"a", "x"}, "1\t2\n\x1b[2J\u009b\u202e\xffé"}},
			out: "NAME   TEXT\nx      1 2 \ufffd[2J\ufffd\ufffd\ufffdé\n"},
		"json": {rows: []note{{Identity{"a", "x"}, "<b>"}}, chosen: options{output: "json"},
			out: "[\n  {\n    \"namespace\": \"a\",\n    \"name\": \"x\",\n    \"text\": \"<b>\"\n  }\n]\n"},
		"no rows as json":        {chosen: options{output: "json"}, out: "[]\n"},
		"no rows anywhere":       {chosen: options{all: true}, stderr: "No notes found.\n"},
		"no rows in a namespace": {chosen: options{namespace: "a"}, stderr: "No notes found in namespace a. Use -A for all namespaces.\n"},
	} {
		t.Run(name, func(t *testing.T) {
			var out, stderr strings.Builder
			require.NoError(t, notes.print(&out, &stderr, test.rows, test.chosen))
			assert.Equal(t, test.out, out.String())
			assert.Equal(t, test.stderr, stderr.String())
		})
	}
}

func TestBadFlagsFailBeforeConnecting(t *testing.T) {
	for flag, want := range map[string]string{"-oyaml": `table or json, not "yaml"`, "a/b": "a namespace is given with -n", "-na/b": `"a/b" is not a namespace name`} {
		command := notes.Command()
		command.SilenceErrors, command.SilenceUsage = true, true
		command.SetArgs([]string{flag})
		assert.ErrorContains(t, command.Execute(), want)
	}
}

func TestFurtherFormats(t *testing.T) {
	more := notes
	more.Wide = []Column[note]{{"LOUD", func(n note) string { return strings.ToUpper(n.Text) }}}
	more.Formats = map[string]Format[note]{"csv": CSV(notes.Columns)}
	require.Equal(t, "table, wide, json or csv", more.describeOutputs())
	for _, test := range []struct{ output, text, want string }{
		{"wide", "hi", "NAME   LOUD\nx      HI\n"},
		{"csv", "", "NAMESPACE,NAME,TEXT\na,x,\n"},
		{"csv", "a,\"b\"\nc", "NAMESPACE,NAME,TEXT\na,x,\"a,\"\"b\"\" c\"\n"},
		{"csv", "=1+1", "NAMESPACE,NAME,TEXT\na,x,'=1+1\n"},
		{"csv", "\t@SUM(1)", "NAMESPACE,NAME,TEXT\na,x,' @SUM(1)\n"},
	} {
		var out strings.Builder
		require.NoError(t, more.print(&out, nil, []note{{Identity{"a", "x"}, test.text}}, options{output: test.output}))
		assert.Equal(t, test.want, out.String())
	}
}

func TestABadSelectorFailsBeforeConnecting(t *testing.T) {
	command := notes.Command()
	command.SilenceErrors, command.SilenceUsage = true, true
	command.SetArgs([]string{"-l", "env in"})
	assert.ErrorContains(t, command.Execute(), `invalid argument "env in" for "-l, --selector"`)
}

func TestNamesChooseRowsAndAMissingOneIsAFinding(t *testing.T) {
	rows := func() []note { return []note{{Identity{"a", "x"}, "1"}, {Identity{"a", "y"}, "2"}} }
	var out, stderr strings.Builder
	require.NoError(t, notes.printNamed(&out, &stderr, rows(), options{namespace: "a", names: []string{"y", "y"}}))
	assert.Equal(t, "NAME   TEXT\ny      2\n", out.String())
	assert.Empty(t, stderr.String())

	out.Reset()
	require.ErrorIs(t, notes.printNamed(&out, &stderr, rows(), options{all: true, output: "json", names: []string{"z", "x", "w"}}), operator.ErrFinding)
	assert.JSONEq(t, `[{"namespace": "a", "name": "x", "text": "1"}]`, out.String())
	assert.Equal(t, "No notes named w or z found.\n", stderr.String())
}

func TestAge(t *testing.T) {
	assert.Empty(t, Age(time.Time{}))
	assert.Equal(t, "10d", Age(time.Now().Add(-241*time.Hour)))
}
