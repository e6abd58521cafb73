package manifest_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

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
func summary(stdin io.Reader, paths ...string) string {
	var parts []string
	for d, err := range manifest.Read(stdin, paths...) {
		if err != nil {
			parts = append(parts, err.Error())
		} else {
			parts = append(parts, fmt.Sprintf("%s#%d@%d", d.Kind, d.Number, d.Line))
		}
	}
	return strings.Join(parts, " ")
}

func TestForms(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(a + "---\n" + b)
	require.NoError(t, err)
	for name, row := range map[string]struct{ input, want string }{
		"nothing":            {"", ""},
		"documents":          {a + "---\n" + b, "A#1@1 B#2@4"},
		"comments and gaps":  {"---\n# x\n" + a + "---\n---\n# y\n--- # z\n\n" + b + "---", "A#1@3 B#2@10"},
		"CRLF":               {strings.ReplaceAll(a+"---\n"+b, "\n", "\r\n"), "A#1@1 B#2@4"},
		"UTF-8 BOM":          {"\ufeff" + aJSON, "A#1@1"},
		"UTF-16":             {utf16, "A#1@1 B#2@4"},
		"JSON stream":        {aJSON + "\n\n" + bJSON + aJSON + "\n", "A#1@1 B#2@3 A#3@6"},
		"JSON with dashes":   {aJSON + "\n---\n" + bJSON, "A#1@1 B#2@3"},
		"flow YAML":          {"{apiVersion: v1, kind: A}\n---\n" + b, "A#1@1 B#2@3"},
		"List":               {"apiVersion: v1\nitems:\n- apiVersion: v1\n  kind: A\n- " + aJSON + "\nkind: List\n", "A#1@3 A#1@5"},
		"typed list":         {"apiVersion: v1\nkind: AList\nitems:\n- {}\n", "A#1@4"},
		"empty List":         {"apiVersion: v1\nkind: List\nitems:\n", ""},
		"no kind":            {a + "---\napiVersion: v1\nKind: B\n", "A#1@1 <stdin>:4: document 2: kind is not set"},
		"item without type":  {"apiVersion: v1\nkind: List\nitems:\n- kind: A\n", "<stdin>:4: document 1: apiVersion is not set"},
		"prose":              {"hello", "<stdin>:1: document 1: not a Kubernetes object: expected a mapping with apiVersion and kind"},
		"truncated JSON":     {aJSON + "\n" + bJSON[:9], "A#1@1 <stdin>:2: document 2: unexpected EOF"},
		"CR alone":           {strings.ReplaceAll(a+"---\n"+b, "\n", "\r"), "<stdin>:1: document 1: its lines end in CR alone, which hides every document after the first; save it with LF or CRLF"},
		"YAML error in file": {a + "---\n" + b + "\tx: 1\n", "A#1@1 <stdin>:4: document 2: error converting YAML to JSON: yaml: line 6: found a tab character that violates indentation"},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, row.want, summary(strings.NewReader(row.input), "-")) })
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, strings.Repeat("x", len(p))), nil }

func TestTheSizeLimitIsPerDocument(t *testing.T) {
	for _, start := range []string{a + "data: ", `{"data": "`} {
		assert.Contains(t, summary(io.MultiReader(strings.NewReader(start), endless{}), "-"), "document 1: larger than 3 MiB")
	}
	large := `{"apiVersion": "v1", "kind": "A", "data": "` + strings.Repeat("x", 2<<20) + "\"}\n"
	assert.Equal(t, "A#1@1 A#2@2", summary(strings.NewReader(large+large), "-"))
	assert.Equal(t, "A#1@2 A#2@4", summary(strings.NewReader("---\n"+large+"---\n"+large), "-"))
}

func TestFolders(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"b.yml": b, "a/deep.json": aJSON, "notes.txt": "x", "values.yaml": "replicas: 2", ".git/x.yaml": a,
	} {
		path := filepath.Join(dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	}
	assert.Equal(t, "A#1@1 B#1@1", summary(nil, dir))
	assert.Contains(t, summary(nil, filepath.Join(dir, "values.yaml")), "values.yaml:1: document 1: kind is not set")
	assert.Regexp(t, "absent: no such file or directory A#1@1$", summary(nil, filepath.Join(dir, "absent"), filepath.Join(dir, "a")))
	for d := range manifest.Read(nil, dir, dir) {
		assert.Equal(t, filepath.Join(dir, "a", "deep.json"), d.File)
		break
	}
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
	for d, err := range manifest.Read(strings.NewReader(input), "-") {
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
