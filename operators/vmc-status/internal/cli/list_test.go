package cli

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/operators/vmc-status/internal/rules"
)

func TestOlderThanComparesVersionsAndLooksAtWorkers(t *testing.T) {
	for _, test := range []struct {
		controlPlane, workers, limit string
		want                         bool
	}{
		{"v1.9.11", "", "1.32", true},
		{"v1.31.4+k3s1", "", "v1.32", true},
		{"v1.32.0", "", "1.32", false},
		{"1.32.0-gke.100", "", "1.32.0", false},
		{"v1.32.3", "", "1.32.10", true},
		{"v1.100.0", "", "1.32", false},
		{"v1.33.0", "v1.31.9", "1.32", true},
		{"", "", "1.32", false},
		{"0.9 of something", "", "1.32", false},
	} {
		var f filter
		require.NoError(t, f.setOlderThan(test.limit))
		assert.Equal(t, test.want, f.admits(&row{Version: test.controlPlane, OldestWorkerVersion: test.workers}), test)
	}
	for _, limit := range []string{"", "32", "4.17", "latest", "1.32x"} {
		assert.ErrorContains(t, new(filter).setOlderThan(limit), "not a Kubernetes version")
	}
}

func TestTheReportCountsAndKeepsTextAsText(t *testing.T) {
	const markup = `"><img src=x></script>`
	rows := []row{
		{Health: rules.Unhealthy, Version: "v1.9.1", Cause: markup, Provider: markup, State: markup, Labels: map[string]string{"a": markup}},
		{Health: rules.Healthy, Version: "v1.33.1", Upgrading: "True", DesiredVersion: markup},
		{Health: rules.Healthy, Version: "1.33.5-gke.1"},
		{Health: rules.UnknownHealth, Version: markup},
	}
	p := newPage(rows)
	require.Equal(t, []int{2, 1, 1, 1}, []int{p.Healthy, p.Unhealthy, p.Unknown, p.Upgrading})
	require.Equal(t, []bar{{"1.33", 2, 100}, {"1.9", 1, 50}, {"Unknown", 1, 50}}, p.Versions)

	var html strings.Builder
	require.NoError(t, writeHTML(&html, rows))
	require.NotContains(t, html.String(), "<img")
	require.Equal(t, 1, strings.Count(html.String(), "</script>"))
	require.NotRegexp(t, `https?:|href=|url\(|ZgotmplZ`, html.String())
	require.NoError(t, writeHTML(&html, nil))
}
