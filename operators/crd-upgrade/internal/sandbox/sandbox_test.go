package sandbox

import (
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var data = Fields{
	"Name":   "web",
	"Labels": map[string]string{"team": "a\nb: c", "zone": "eu"},
	"Unset":  map[string]string(nil),
	"Object": map[string]any{"size": int64(3), "ratio": 0.5, "null": nil, "list": []any{"x", "y"}, "map": map[string]any{"a.b": true}},
	"Secret": Fields{"Image": Unknown("only they know")},
	"Big":    strings.Repeat("x", MaxSize/2),
	"Huge":   strings.Repeat("x", MaxSize+1),
}

var accepted = map[string]string{
	`{{ .Name }}-{{ $.Labels.zone }}-{{ (.Object).size }}`:                                     "web-eu-3",
	`[{{ .Labels.missing }}{{ .Unset.x }}{{ index .Labels "no" }}]`:                            "[]",
	`{{ index .Object "map" "a.b" }} {{ index .Object.list 1 }}`:                               "true y",
	`{{ if and (eq .Object.size 3) (gt .Object.ratio 0.1) }}yes{{ else }}no{{ end }}`:          "yes",
	`{{ if or .Name .Nope }}short{{ end }}`:                                                    "short",
	`{{ range $i, $v := .Object.list }}{{ $i }}={{ $v }},{{ end }}`:                            "0=x,1=y,",
	`{{ range 5 }}{{ if eq . 2 }}{{ break }}{{ end }}{{ . }}{{ end }}`:                         "01",
	`{{ with .Object.null }}set{{ else with .Labels }}{{ .zone }}{{ end }}`:                    "eu",
	`{{ $n := "" }}{{ $n = printf "%s-%03d" .Name 7 }}{{ $n }}`:                                "web-007",
	`{{ printf "%0*d" 4 1 }}{{ len .Object.list }}{{ slice .Name 1 }}{{ urlquery "a b" }}`:     "00012eba+b",
	`{{ define "x" }}{{ .zone }}{{ end }}{{ template "x" .Labels }}{{ template "x" .Labels }}`: "eueu",
	"{{ `{{workflow.name}}` }} {{ \"a: b\" }}":                                                 "{{workflow.name}} a: b",
	`{{ .Labels.team | quote }} {{ quote .Object.size }} {{ (quote .Object.list) }}`:           `"a\nb: c" "3" "[\"x\",\"y\"]"`,
	`{{ print "Az09._/:@+=-" }}`:                                                               "Az09._/:@+=-",
}

func TestTemplatesAreGoTemplates(t *testing.T) {
	for text, want := range accepted {
		got, err := execute(text, data, "")
		require.NoError(t, err, text)
		assert.Equal(t, want, got.text, text)
	}
}

var refused = map[string]struct{ text, want string }{
	"unknown field":        {"\n\n{{ .Nope }}", "template line 3: there is no field Nope; HINT"},
	"missing key":          {"{{ if .Object.nope }}{{ end }}", `template line 1: there is no key "nope"`},
	"missing key by index": {`{{ index .Object "nope" | quote }}`, `there is no key "nope"`},
	"field of a string":    {"{{ .Name.Length }}", "not a mapping; HINT"},
	"null":                 {"{{ .Object.null }}", "{{ .Object.null }} has no value"},
	"syntax":               {"\n{{ if }}", "template line 2: missing value for if"},
	"built-in's error":     {"\n{{ lt .Name 1 }}", "template line 2: error calling lt"},
	"guards are private":   {"{{ _value 1 }}", `function "_value" not defined`},

	"YAML in a label":       {"{{ .Labels.team }}", `{{ .Labels.team }} would print "\n"`},
	"through a variable":    {"{{ $x := quote .Name }}{{ $x }}", "would print"},
	"quote is not last":     {`{{ .Name | quote | printf "%s" }}`, "would print"},
	"inside a definition":   {`{{ define "x" }}{{ . }}{{ end }}{{ template "x" .Labels.team }}`, "would print"},
	"in an else":            {`{{ range .Unset }}{{ else }}{{ .Labels.team }}{{ end }}`, "would print"},
	"a collection":          {"{{ .Object.list }}", "would print"},
	"large output":          {"{{ .Big }}{{ .Big }}x", "larger than 256 KiB"},
	"large plain output":    {"{{ range 1000000 }}xxxx{{ end }}", "larger than 256 KiB"},
	"large template":        {strings.Repeat(" ", MaxSize+1), "template is larger"},
	"large data":            {"{{ len .Huge }}", "larger than 256 KiB"},
	"doubling":              {`{{ $s := "x" }}{{ range 64 }}{{ $s = print $s $s }}{{ end }}`, "larger than 256 KiB"},
	"doubling by escapes":   {`{{ $s := "\\" }}{{ range 64 }}{{ $s = js $s }}{{ end }}`, "larger than 256 KiB"},
	"doubling by quotes":    {`{{ $s := "" }}{{ range 64 }}{{ $s = quote $s }}{{ end }}`, "larger than 256 KiB"},
	"wide printf":           {`{{ $s := printf "` + strings.Repeat("%999999[1]d", 5000) + `" 1 }}`, "larger than 256 KiB"},
	"printf with a star":    {`{{ $s := printf "` + strings.Repeat("%[1]*[1]d", 5000) + `" 999999 }}`, "larger than 256 KiB"},
	"printf that repeats":   {`{{ $s := printf "` + strings.Repeat("%[1]s", 5000) + `" .Big }}`, "larger than 256 KiB"},
	"many large variables":  {strings.Repeat("{{ $s := print .Big }}", 500), "more than"},
	"many variables":        {strings.Repeat("{{ $s := 1 }}", 1001), "more than 1000 variables"},
	"unknown":               {"{{ if .Secret.Image }}{{ end }}", "only they know"},
	"unknown within":        {"{{ quote .Secret }}", "only they know"},
	"many arguments":        {"{{ eq 1" + strings.Repeat(" 2", 300) + " }}", "more than 256 arguments"},
	"recursion":             {`{{ define "a" }}{{ template "b" }}{{ end }}{{ define "b" }}{{ template "a" }}{{ end }}{{ template "a" }}`, "calls itself"},
	"recursion of the root": {`{{ template "template" }}`, "calls itself"},
}

func TestRefusals(t *testing.T) {
	for name, test := range refused {
		t.Run(name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := execute(test.text, data, "HINT")
			runtime.ReadMemStats(&after)
			require.ErrorContains(t, err, test.want)
			assert.NotContains(t, err.Error(), "_field")
			assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(256<<20))
		})
	}
}

func TestSilentWorkIsCountedAndEnds(t *testing.T) {
	var fanOut strings.Builder
	fanOut.WriteString(`{{ template "0" }}{{ define "60" }}{{ end }}`)
	for level := range 60 {
		fmt.Fprintf(&fanOut, `{{ define "%d" }}{{ template "%d" }}{{ template "%[2]d" }}{{ end }}`, level, level+1)
	}
	for _, text := range []string{
		"{{ range 1000000000000 }}{{ end }}", "{{ range 1000000000000 }}{{ continue }}{{ end }}", fanOut.String(), "{{ range 200001 }}{{ end }}",
		"{{ range 1000 }}{{ if eq $.Big $.Big }}{{ end }}{{ end }}", "{{ range 1000 }}{{ if eq 1" + strings.Repeat(" 2", 250) + " }}{{ end }}{{ end }}",
	} {
		_, err := execute(text, data, "")
		require.EqualError(t, err, "template line 1: rendering takes more than 200,000 steps")
	}
	_, err := execute("{{ range 199000 }}{{ end }}", data, "")
	require.NoError(t, err)
}

func FuzzTemplate(f *testing.F) {
	for text := range accepted {
		f.Add(text)
	}
	for _, test := range refused {
		f.Add(test.text[:min(len(test.text), 200)])
	}
	small := Fields{"Name": "web", "Labels": map[string]string{"team": "\x00"}, "Object": data["Object"]}
	f.Fuzz(func(t *testing.T, text string) {
		printed, err := execute(text, small, "")
		output := printed.text
		if err == nil {
			require.LessOrEqual(t, len(output), MaxSize)
			// The label can reach the output only escaped, so any NUL is the template's own.
			require.True(t, !strings.Contains(output, "\x00") || strings.ContainsAny(text, "\x00\\"), output)
		}
	})
}

func FuzzQuotedTextStaysText(f *testing.F) {
	for _, text := range []string{"a: b\n- c", `"\`, "\u0085--- x", "\u2028\u007f\ufeff\uffff", "😀 <&>", "null", ""} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text[:min(len(text), 1000)], "")
		output, err := Render("key: {{ .Text | quote }}", Fields{"Text": text}, "")
		require.NoError(t, err)
		var parsed map[string]any
		require.NoError(t, json.Unmarshal([]byte(output), &parsed))
		require.Equal(t, map[string]any{"key": text}, parsed)
	})
}
