package main

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestFindsEverySelector(t *testing.T) {
	const query = `sum(rate(a_total{job="x",code=~"5.."}[5m])) / on () b unless absent(c)`
	selectors, err := selectorsOf([]string{query})
	require.NoError(t, err)
	require.Equal(t, []selector{
		{query, "a_total", map[string]string{"job": `job="x"`, "code": `code=~"5.."`}},
		{query, "b", map[string]string{}},
		{query, "c", map[string]string{}},
	}, selectors)
}

func TestRefusesWhatPrometheusWould(t *testing.T) {
	for _, query := range []string{`rate(a)`, `sum(a`, `nosuch(a)`, `a{b=~"("}`} {
		_, err := selectorsOf([]string{"up", query})
		require.ErrorContains(t, err, query)
	}
}
