package manifest_test

import (
	"encoding/json"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"fleetops.dev/pkg/manifest"
)

const (
	a     = "apiVersion: v1\nkind: A\n"
	b     = "apiVersion: v1\nkind: B\n"
	aJSON = `{"apiVersion": "v1", "kind": "A"}`
	bJSON = "{\n\t\"apiVersion\": \"v1\",\n\t\"kind\": \"B\"\n}"
)

// summary returns each object as kind#document@line, and each error.
func summary(stdin io.Reader, args ...string) string {
	text, _ := read(&manifest.Reader{Concerns: manifest.Mentions("A", "B")}, stdin, args...)
	return text
}

func bind(reader *manifest.Reader, stdin io.Reader, args ...string) (paths []string, notes *strings.Builder) {
	command, notes := new(cobra.Command), new(strings.Builder)
	command.SetIn(stdin)
	command.SetErr(notes)
	reader.Bind(command)
	if err := command.ParseFlags(args); err != nil {
		panic(err)
	}
	return command.Flags().Args(), notes
}

func read(reader *manifest.Reader, stdin io.Reader, args ...string) (objects, notes string) {
	paths, log := bind(reader, stdin, args...)
	var parts []string
	for d, err := range reader.Read(paths...) {
		if err != nil {
			parts = append(parts, err.Error())
		} else {
			parts = append(parts, fmt.Sprintf("%s#%d@%d", d.Kind, d.Number, d.Line))
		}
	}
	return strings.Join(parts, " "), log.String()
}

func TestForms(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(a + "---\n" + b)
	require.NoError(t, err)
	for name, row := range map[string]struct{ input, want string }{
		"nothing":                {"# only a comment\n---\n", "the input holds no Kubernetes object"},
		"documents":              {a + "---\n" + b, "A#1@1 B#2@4"},
		"comments and gaps":      {"---\n# x\n" + a + "---\n---\n# y\n--- # z\n\n" + b + "---", "A#1@3 B#2@10"},
		"CRLF":                   {strings.ReplaceAll(a+"---\n"+b, "\n", "\r\n"), "A#1@1 B#2@4"},
		"UTF-8 BOM":              {"\ufeff" + aJSON, "A#1@1"},
		"UTF-16":                 {utf16, "A#1@1 B#2@4"},
		"JSON stream":            {aJSON + "\n\n" + bJSON + aJSON + "\n", "A#1@1 B#2@3 A#3@6"},
		"JSON with dashes":       {aJSON + "\n---\n" + bJSON, "A#1@1 B#2@3"},
		"flow YAML":              {"{apiVersion: v1, kind: A}\n---\n" + b, "A#1@1 B#2@3"},
		"List":                   {"apiVersion: v1\nitems:\n- apiVersion: v1\n  kind: A\n- " + aJSON + "\nkind: List\n", "A#1@3 A#1@5"},
		"typed list":             {"apiVersion: v1\nkind: AList\nitems:\n- {}\n", "A#1@4"},
		"empty List":             {"apiVersion: v1\nkind: List\nitems:\n", ""},
		"no kind":                {a + "---\napiVersion: v1\nKind: B\n", "A#1@1 <stdin>:4: document 2: kind is not set"},
		"item without type":      {"apiVersion: v1\nkind: List\nitems:\n- kind: A\n", "<stdin>:4: document 1: apiVersion is not set"},
		"prose":                  {"hello", "<stdin>:1: document 1: not a Kubernetes object: expected a mapping with apiVersion and kind"},
		"truncated JSON":         {aJSON + "\n" + bJSON[:9], "A#1@1 <stdin>:2: document 2: yaml: line 3: found unexpected end of stream"},
		"CR alone":               {strings.ReplaceAll(a+"---\n"+b, "\n", "\r"), "<stdin>:1: document 1: its lines end in CR alone, which hides every document after the first; save it with LF or CRLF"},
		"YAML error in file":     {a + "---\n" + b + "\tx: 1\n", "A#1@1 <stdin>:4: document 2: line 6 has a tab; indent with spaces (yaml: line 6: found a tab character that violates indentation)"},
		"end marker":             {"%YAML 1.1\n---\n" + a + "...\n" + b, "A#1@3 B#2@6"},
		"joined with marks":      {"\ufeff" + a + "\ufeff---\n" + b, "A#1@1 B#2@4"},
		"after an error":         {"hello\n---\n" + b, "<stdin>:1: document 1: not a Kubernetes object: expected a mapping with apiVersion and kind B#2@3"},
		"anchors":                {a + "x: &x {p: 1}\nz: {<<: *x, p: 2}\n", "A#1@1"},
		"no-break space in text": {a + "note: 10\u00a0GB\nscript: |\n  \u00a0x\n", "A#1@1"},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, row.want, summary(strings.NewReader(row.input), "-")) })
	}
}

func TestAnErrorNamesItsCause(t *testing.T) {
	for _, row := range []struct{ input, want string }{
		{"```yaml\n" + a + "```\n", "line 1 has a Markdown code fence"},
		{a + "spec:\n\u00a0\u00a0x: 1\n", "line 4 has a no-break space"},
		{"apiVersion: v1\nkind:\u00a0A\nx: 1\n", "line 2 has a no-break space"},
		{"apiVersion: v1\nkind: A\u00a0\n", "line 2 has a no-break space"},
		{a + "spec:\n  x: 1\n  x: 2\n", "line 5 repeats the key spec.x"},
		{a + "apiVersion: v1\nkind: Other\n", "line 3 repeats the key apiVersion"},
		{`{"apiVersion": "v1", "kind": "A", "x": [{"y": 1, "y": 2}]}`, "repeats the key x[0].y"},
		{" apiVersion: v1\n kind: Other\n" + b, "it goes on after its first value"},
		{a + "--- " + aJSON, "it goes on after its first value"},
		{a + `x: !!int "x\n::notice::forged\e"`, "x ::notice::forged\ufffd"},
	} {
		assert.Contains(t, summary(strings.NewReader(row.input), "-"), row.want)
	}
}

func TestAliasesAreRefusedBeforeTheyAreExpanded(t *testing.T) {
	input := a + "x: &x " + strings.Repeat("x", 100_000) + "\nz: [" + strings.Repeat("*x,", 3000) + "]\n"
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	assert.Contains(t, summary(strings.NewReader(input), "-"), "its aliases make it")
	runtime.ReadMemStats(&after)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(32<<20))
}

func TestAListMayBeLargerThanAnObject(t *testing.T) {
	data := strings.Repeat("x", 1<<20)
	item := "- apiVersion: v1\n  data: " + data + "\n\n  kind: A\n  list:\n  - x\n"
	assert.Equal(t, "A#1@3 A#1@9 A#1@15 A#1@21 B#2@29",
		summary(strings.NewReader("apiVersion: v1\nitems:\n"+strings.Repeat(item, 4)+"kind: List\n---\n"+b), "-"))
	assert.Contains(t, summary(strings.NewReader(a+"items:\n"+strings.Repeat(item, 4)), "-"), "larger than 3 MiB")

	items := slices.Repeat([]map[string]string{{"data": data}}, 4)
	list, err := json.MarshalIndent(map[string]any{"apiVersion": "v1", "kind": "AList", "items": items}, "", "  ")
	require.NoError(t, err)
	assert.Equal(t, "A#1@4 A#1@7 A#1@10 A#1@13", summary(strings.NewReader(string(list)), "-"))
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, strings.Repeat("x", len(p))), nil }

func TestTheSizeLimitIsPerDocument(t *testing.T) {
	assert.Contains(t, summary(endless{}, "-"), "document 1: larger than 256 MiB")
	for _, format := range []string{a + "data: %s", `{"data": "%s"}`} {
		assert.Contains(t, summary(strings.NewReader(fmt.Sprintf(format, strings.Repeat("x", 3<<20))), "-"), "document 1: larger than 3 MiB")
	}
	large := `{"apiVersion": "v1", "kind": "A", "data": "` + strings.Repeat("x", 2<<20) + "\"}\n"
	assert.Equal(t, "A#1@1 A#2@2", summary(strings.NewReader(large+large), "-"))
	assert.Equal(t, "A#1@2 A#2@4", summary(strings.NewReader("---\n"+large+"---\n"+large), "-"))
}

func TestLineOf(t *testing.T) {
	const input = a + `---
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: B
  spec:
    labels:
      example.com/a: b
    list:
    - x: 1
    - x: 2
      z: 3
`
	var last manifest.Document
	var reader manifest.Reader
	bind(&reader, strings.NewReader(input))
	for d, err := range reader.Read("-") {
		require.NoError(t, err)
		last = d
	}
	for field, line := range map[string]int{
		"": 7, "status": 7, "spec": 9, "spec.absent.x": 9, "spec.labels.example.com/a": 11,
		"spec.list[1]": 14, "spec.list[1].z": 15, "spec.list[7].x": 12,
	} {
		assert.Equal(t, line, last.LineOf(field), field)
	}
}
