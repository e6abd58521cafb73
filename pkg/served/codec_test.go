package served

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestLockedPatchKeepsEverythingElse(t *testing.T) {
	for patch, want := range map[string]string{
		`{}`: `{"metadata":{"resourceVersion":"7"}}`,
		`{"metadata":{"resourceVersion":"1","labels":{"a":null}},"spec":{"n":9007199254740993},"status":null}`: `{"metadata":{"resourceVersion":"7","labels":{"a":null}},"spec":{"n":9007199254740993},"status":null}`,
	} {
		locked, err := lockedPatch(json.RawMessage(patch), "7")
		require.NoError(t, err)
		require.Equal(t, want, string(locked))
	}
}

func TestMergePatchIsNilWithoutAChange(t *testing.T) {
	patch, err := MergePatch(json.RawMessage(`{"a":1,"b":[2]}`), json.RawMessage(`{"b":[2],"a":1}`))
	require.NoError(t, err)
	require.Nil(t, patch)

	patch, err = MergePatch(json.RawMessage(`{"a":1,"b":[2]}`), json.RawMessage(`{"b":[3]}`))
	require.NoError(t, err)
	require.JSONEq(t, `{"a":null,"b":[3]}`, string(patch))
}
