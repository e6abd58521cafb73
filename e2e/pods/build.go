package pods

import (
	"path/filepath"
	"strings"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
)

// Build is a set of packaged charts whose images the cluster's nodes already hold.
type Build struct {
	// target is the make target that writes it.
	target string
	// pattern returns the glob of an operator's chart.
	pattern func(t cluster.T, operator string) string
}

var (
	// Current is built from the checkout.
	Current = Build{"images", func(t cluster.T, operator string) string {
		// dist/ keeps the charts of earlier versions.
		version := strings.TrimSpace(cluster.ReadFile(t, cluster.Path("operators", operator, "VERSION")))
		return cluster.Path("dist", operator+"-"+version+".tgz")
	}}
	// Released is built from the released commit.
	Released = Build{"images-released", func(_ cluster.T, operator string) string {
		return cluster.Path("dist", "released", operator+"-*.tgz")
	}}
)

// Chart returns the path of an operator's packaged chart.
func (b Build) Chart(t cluster.T, operator string) string {
	t.Helper()
	charts, err := filepath.Glob(b.pattern(t, operator))
	require.NoError(t, err)
	require.Len(t, charts, 1, "charts of %s: run `make %s`, and load the images into the cluster", operator, b.target)
	return charts[0]
}

// Image returns the image that the operator's chart names.
func (b Build) Image(t cluster.T, operator string) string {
	t.Helper()
	version := strings.TrimSuffix(strings.TrimPrefix(filepath.Base(b.Chart(t, operator)), operator+"-"), ".tgz")
	return "localhost/fleetops/" + operator + ":" + version
}
