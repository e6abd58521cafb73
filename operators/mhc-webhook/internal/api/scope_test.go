package api_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/operators/mhc-webhook/internal/api"
)

func TestSelectorsAreEqualByMeaning(t *testing.T) {
	identity := func(text string) string {
		selector, err := metav1.ParseToLabelSelector(text)
		require.NoError(t, err)
		scope, err := api.ScopeOf(selector, "c")
		require.NoError(t, err)
		return scope.Identity
	}
	for _, row := range []struct {
		first, second string
		equal         bool
	}{
		{"a=1,b=2", "b in (2),a=1", true},
		{"a in (1,2)", "a in (2,1),cluster.x-k8s.io/cluster-name=c", true},
		{"a", "a,a,cluster.x-k8s.io/cluster-name", true},
		{"a", "a,!cluster.x-k8s.io/cluster-name", false},
		{"a", "a=", false},
		{"a", "!a", false},
		{"a in (1)", "a notin (1)", false},
		{"a=1", "a=1,b=2", false},
	} {
		assert.Equal(t, row.equal, identity(row.first) == identity(row.second), "%+v", row)
	}
}

func TestACachedCheckThatCannotBeDecodedSelectsNothing(t *testing.T) {
	var check api.MachineHealthCheck
	require.NoError(t, check.UnmarshalJSON([]byte(`{"spec": {"selector": {"matchLabels": 1}}, "metadata": {"name": "bad"}}`)))
	assert.Equal(t, "bad", check.Name)
	assert.Nil(t, check.Scope)
}
