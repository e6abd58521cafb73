package cli

import (
	"bufio"
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/version"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/operators/vmc-status/internal/rules"
	"fleetops.dev/pkg/report"
)

//go:embed report.html
var reportTemplate string

type page struct {
	Made time.Time
	Rows []row
	// Versions has a bar for each minor version of the control planes, the newest first.
	Versions                               []bar
	Healthy, Unhealthy, Unknown, Upgrading int
}

type bar struct {
	Version string
	Count   int
	// Percent is the bar's length, of the longest.
	Percent int
}

// noMinor stands for a version that is not known.
const noMinor = -1

func writeHTML(out io.Writer, rows []row) error {
	html, err := template.New("report").Funcs(template.FuncMap{"text": report.Printable}).Parse(reportTemplate)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(out)
	if err := html.Execute(buffered, newPage(rows)); err != nil {
		return err
	}
	return buffered.Flush()
}

func newPage(rows []row) page {
	p := page{Made: time.Now().UTC(), Rows: rows}
	byHealth, byMinor, most := map[rules.Health]int{}, map[int]int{}, 0
	for _, r := range rows {
		byHealth[r.Health]++
		byMinor[r.minor()]++
		most = max(most, byMinor[r.minor()])
		if r.IsUpgrading() {
			p.Upgrading++
		}
	}
	p.Healthy, p.Unhealthy, p.Unknown = byHealth[rules.Healthy], byHealth[rules.Unhealthy], byHealth[rules.UnknownHealth]
	for _, minor := range slices.SortedFunc(maps.Keys(byMinor), func(a, b int) int { return cmp.Compare(b, a) }) {
		label := fmt.Sprint("1.", minor)
		if minor == noMinor {
			label = "Unknown"
		}
		p.Versions = append(p.Versions, bar{label, byMinor[minor], max(1, 100*byMinor[minor]/most)})
	}
	return p
}

func (r row) minor() int {
	parsed, err := version.ParseGeneric(api.FirstKubernetesVersion(r.Version))
	if err != nil {
		return noMinor
	}
	return int(parsed.Minor())
}
