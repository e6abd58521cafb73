package capabilities_test

import (
	"slices"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"fleetops.dev/pkg/capabilities"
)

func parse(t require.TestingT, text string) capabilities.Overrides {
	overrides, err := capabilities.ParseOverrides(text)
	require.NoError(t, err)
	return overrides
}

func TestOnlyAnObjectIsAccepted(t *testing.T) {
	for _, text := range []string{"null", "[]", "7", `"fips"`, "fips: true", `{"fips":true`, `{} {}`, `{"a":1,"a":2}`, " "} {
		_, err := capabilities.ParseOverrides(text)
		require.ErrorContains(t, err, "object", "%q", text)
	}
	require.Empty(t, parse(t, ""))
	require.Equal(t, `{"fips":true}`, parse(t, " {\r\n \"fips\": true }\n").String())
}

func TestWholeKeysAreReplacedAndNumbersKeepTheirDigits(t *testing.T) {
	current := parse(t, `{"networking":{"a":1},"stale":1,"theirs":9007199254740993}`)
	merged := current.Merge([]string{"stale"}, parse(t, `{"networking":{"b":2}}`))
	require.Equal(t, `{"networking":{"b":2},"theirs":9007199254740993}`, merged.String()) //nolint:testifylint // JSONEq would round the number.
}

func TestJSONIsComparedByValue(t *testing.T) {
	require.True(t, parse(t, `{"a":{"x":1.0,"y":"\u003c"},"b":[1]}`).Equal(parse(t, `{ "b":[ 1 ], "a":{"y":"<","x":1} }`)))
	require.False(t, parse(t, `{"a":[1,2]}`).Equal(parse(t, `{"a":[2,1]}`)))
	require.False(t, parse(t, `{"a":9007199254740993}`).Equal(parse(t, `{"a":9007199254740992}`)))
	require.False(t, parse(t, `{"a":null}`).Equal(parse(t, `{}`)))
}

func TestMergeIsIdempotentAndKeepsOtherPeoplesKeys(t *testing.T) {
	keys := rapid.SampledFrom([]string{"fips", "capabilities", "networking", "a,b", `"`, ""})
	values := rapid.SampledFrom([]jsontext.Value{[]byte(`null`), []byte(`true`), []byte(`{"x":[1]}`), []byte(`"é"`), []byte(`18446744073709551617`)})
	objects := rapid.MapOf(keys, values)
	rapid.Check(t, func(t *rapid.T) {
		current, ours := capabilities.Overrides(objects.Draw(t, "current")), capabilities.Overrides(objects.Draw(t, "ours"))
		earlier, untouched := rapid.SliceOf(keys).Draw(t, "earlier"), current.String()

		merged := parse(t, current.Merge(earlier, ours).String())
		for _, key := range slices.Concat(current.Keys(), ours.Keys(), merged.Keys()) {
			want, isOurs := ours[key]
			if !isOurs && !slices.Contains(earlier, key) {
				want = current[key]
			}
			require.Equal(t, want, merged[key], key)
		}
		require.True(t, merged.Merge(ours.Keys(), ours).Equal(merged))
		require.Equal(t, untouched, current.String())
	})
}
