package sandbox

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAValueChangesNeitherTheStructureNorItsSpelling(t *testing.T) {
	const item = "name: {{ .Name }}\nargs:\n- {{ .V }}\nlast: {{ .Name }}"
	for _, test := range []struct{ template, value, want string }{
		{item, "image:", `{{ .V }} prints "image:", which changes the structure of the YAML; end the action with | quote`},
		{item, "-", `{{ .V }} prints "-", which changes the structure`},
		{item, "@x", `{{ .V }} prints "@x", which changes the structure`},
		{item, "1.30", `{{ .V }} gives "1.30", which YAML reads as 1.3; end the action with | quote`},
		{item, "012345", "reads as 5349"},
		{item, "no", "reads as false"},
		{item, "null", "reads as null"},
		{item, "", "reads as null"},
		{item, ".inf", "quote"},
		{"a: 1.{{ .V }}", "30", "reads as 1.3"},
		{"a: [b, {{ .V }}]", "", "changes the structure"},
		{"a: 1\n{{ .V }}: 2", "a", `repeats the key "a"`},
		{"{{ .V }}: 2", "0x10", "reads as 16"},
	} {
		_, err := Render(test.template, Fields{"Name": "web", "V": test.value}, "")
		assert.ErrorContains(t, err, test.want, test.value)
	}
	for _, test := range []struct{ template, value, want string }{
		{"a: {{ .V }}", "3", `{"a":3}`},
		{"a: {{ .V }}", "true", `{"a":true}`},
		{"a: {{ .V }}", "", `{"a":null}`},
		{"a: {{ .V }}", "2026-03-01", `{"a":"2026-03-01"}`},
		{"a: v{{ .V }} # {{ .V }}", "1.30", `{"a":"v1.30"}`},
		{`a: "{{ .V }}"`, "012345", `{"a":"012345"}`},
		{"a: |\n  run {{ .V }}\n", "image:", `{"a":"run image:\n"}`},
		{"a: [{{ .V | quote }}]", "-", `{"a":["-"]}`},
	} {
		mapping, err := Render(test.template, Fields{"V": test.value}, "")
		require.NoError(t, err, test.template)
		assert.JSONEq(t, test.want, mapping)
	}
}

func TestAnyValueThatIsAcceptedComesOutAsItWentIn(t *testing.T) {
	const alphabet = "019aexnoy._/:@+=-"
	random, accepted := rand.New(rand.NewPCG(1, 2)), 0
	for range 1000 {
		value := make([]byte, 1+random.IntN(4))
		for i := range value {
			value[i] = alphabet[random.IntN(len(alphabet))]
		}
		mapping, err := Render("a:\n- {{ .V }}\nb: [{{ .V }}]", Fields{"V": string(value)}, "")
		if err == nil {
			accepted++
			require.Equal(t, fmt.Sprintf("{a:[%s],b:[%[1]s]}", value), strings.ReplaceAll(mapping, `"`, ""))
		}
	}
	assert.Greater(t, accepted, 500)
}

func TestDenseOrDeepOutputIsRefusedCheaply(t *testing.T) {
	for text, want := range map[string]string{
		"a: [" + strings.Repeat("1,", 125_000) + "]":                           "more than 20,000",
		"a:\n" + strings.Repeat(strings.Repeat("- ", 90)+"1\n", 1400):          "more than 20,000",
		"a: " + strings.Repeat("{a: ", 9900) + "1" + strings.Repeat("}", 9900): "more than 100 deep",
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Render(text, nil, "")
		runtime.ReadMemStats(&after)
		require.ErrorContains(t, err, want)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(32<<20))
	}
}
