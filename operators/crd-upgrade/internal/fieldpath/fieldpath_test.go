package fieldpath

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/util/jsonpath"
)

var object = map[string]any{
	"data": map[string]any{"a.b": "dotted", "with space": "spaced", "none": nil},
	"status": map[string]any{
		"phase": "Done", "ok": true, "count": int64(9007199254740993), "ratio": 1e21,
		"conditions": []any{map[string]any{"type": "A", "status": "False"}, map[string]any{"type": "B", "status": "True"}, map[string]any{"type": "C"}},
		"mixed":      []any{nil, "x", []any{nil}},
	},
}

var found = map[string]string{
	".status.phase":       "Done",
	"status..phase.":      "Done",
	" .status.phase\n":    "Done",
	".status.ok":          "true",
	".status.count":       "9007199254740993",
	".status.ratio":       "1000000000000000000000",
	".data.with space":    "spaced",
	".data.none":          "",
	".status.nope.deeper": "",
	".status.phase.x":     "",

	`.data.a\.b`:                 "dotted",
	"status.conditions[0].type":  "A",
	".status.conditions[*].type": "A B C",
	".status.conditions[9].type": "",
	".status.phase[0]":           "",
	".status.mixed[0,1]":         "x",
	"..conditions[-1].type":      "C",

	`.status.conditions[?(@.status=="True")].type`: "B",
	`.status.conditions[?(@.type=='A')].status`:    "False",
}

func TestPaths(t *testing.T) {
	for text, want := range found {
		path, err := Parse(text)
		require.NoError(t, err, text)
		var got []string
		for _, value := range path.Find(object) {
			got = append(got, Text(value))
		}
		assert.Equal(t, want, strings.Join(got, " "), text)
	}
}

func TestPathsFindWhatKubectlFinds(t *testing.T) {
	for _, text := range []string{
		".status.conditions[1:].type", ".status.conditions[:-1].type", ".status.conditions[::2].type", ".status.conditions[-2:]['type','status']",
		".status.conditions[?(@.status)].type", `.status.conditions[?(@.type>"A")].type`, `.status.conditions[?(@.type!="A")].type`,
		".status.conditions[?(@.type==1)]", ".status.conditions[2:1]", ".status.conditions[0].*", "$..conditions[*].status", ".status[0]", ".status['ok','ratio']",
	} {
		path, err := Parse(text)
		require.NoError(t, err, text)
		kubectl := jsonpath.New("").AllowMissingKeys(true)
		require.NoError(t, kubectl.Parse("{"+text+"}"))
		var want []any
		if results, err := kubectl.FindResults(object); err == nil {
			for _, value := range results[0] {
				want = append(want, value.Interface())
			}
		}
		assert.ElementsMatch(t, want, path.Find(object), text)
	}
}

func TestAWildcardDoesNotWalkTheBytesOfAString(t *testing.T) {
	path, err := Parse(".data[" + strings.Repeat("'a',", 15) + "'a'].*")
	require.NoError(t, err)
	large := map[string]any{"data": map[string]any{"a": strings.Repeat("x", 500_000)}}
	assert.Less(t, testing.AllocsPerRun(1, func() { require.Empty(t, path.Find(large)) }), 1000.0)
}

func TestAPathThatVisitsTooMuchFindsNothing(t *testing.T) {
	path, err := Parse(".data[" + strings.Repeat("'a',", 15) + "'a'][*]")
	require.NoError(t, err)
	withList := func(length int) map[string]any {
		return map[string]any{"data": map[string]any{"a": slices.Repeat([]any{true}, length)}}
	}
	assert.Len(t, path.Find(withList(1000)), 16_000)
	assert.Empty(t, path.Find(withList(100_000)))
}

var unusable = map[string]string{
	"..":                     "names no key",
	"{.status.phase}":        "without braces",
	".a[0]}{.b":              "one path",
	".a[":                    "not JSONPath",
	".a[0] range":            "not part of a path",
	"..a..b[0]":              `only one ".."`,
	".a[0,0][0,0]":           "only one union",
	strings.Repeat("a", 513): "at most 512 bytes",
}

func TestUnusablePaths(t *testing.T) {
	for text, want := range unusable {
		_, err := Parse(text)
		assert.ErrorContains(t, err, want, text)
	}
}

func FuzzPath(f *testing.F) {
	for _, seeds := range []map[string]string{found, unusable} {
		for text := range seeds {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		if path, err := Parse(text); err == nil {
			values := path.Find(object)
			require.NotContains(t, values, nil)
			require.Less(t, len(values), 10_000)
		}
	})
}
