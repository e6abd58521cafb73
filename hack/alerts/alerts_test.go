// Package alerts_test runs each chart's alerts through promtool test rules, with the cases in testdata/CHART.yaml.
package alerts_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

const repository = "../.."

// alertCase is one alert's entry in testdata. Each series is written without its job label,
// and has its values in promtool's notation, one for each minute.
type alertCase struct {
	// At is when both are judged.
	At            string
	Firing, Quiet map[string]string
}

// rule is an alert or a recording rule.
type rule struct {
	Alert, Record, Expr, For string            `yaml:",omitempty"`
	Labels, Annotations      map[string]string `yaml:",omitempty"`
}

type ruleFile struct {
	Groups []struct {
		Name  string
		Rules []rule
	}
}

// These are promtool's format.
type (
	testFile struct {
		RuleFiles []string `yaml:"rule_files"`
		Tests     []testGroup
	}
	testGroup struct {
		Name, Interval string
		Series         []series `yaml:"input_series"`
		Queries        []query  `yaml:"promql_expr_test"`
	}
	series struct{ Series, Values string }
	query  struct {
		Expr    string
		At      string   `yaml:"eval_time"`
		Samples []sample `yaml:"exp_samples"`
	}
	sample struct {
		Labels string
		Value  int
	}
)

func TestEachAlertFiresOnOneSeriesAndNotOnAnother(t *testing.T) {
	folders, err := os.ReadDir(filepath.Join(repository, "operators"))
	require.NoError(t, err)
	require.NotEmpty(t, folders)
	for _, folder := range folders {
		t.Run(folder.Name(), func(t *testing.T) {
			t.Parallel()
			rules, cases := rulesOf(t, folder.Name()), casesOf(t, folder.Name())
			unused := slices.Collect(maps.Keys(cases))
			maps.Copy(cases, casesOf(t, "common"))

			tests := testFile{RuleFiles: []string{"rules.yaml"}}
			for _, group := range rules.Groups {
				for _, alert := range group.Rules {
					if alert.Record != "" {
						continue
					}
					c := cases[alert.Alert]
					unused = slices.DeleteFunc(unused, func(name string) bool { return name == alert.Alert })
					if assert.True(t, len(c.Firing) > 0 && len(c.Quiet) > 0, "%s needs a firing and a quiet case in hack/alerts/testdata", alert.Alert) {
						tests.Tests = append(tests.Tests, c.tests(alert)...)
					}
				}
			}
			assert.Empty(t, unused, "cases for alerts that the chart does not have")

			dir := t.TempDir()
			writeYAML(t, filepath.Join(dir, "rules.yaml"), rules)
			writeYAML(t, filepath.Join(dir, "tests.yaml"), tests)
			output, err := exec.Command(tool("promtool"), "test", "rules", filepath.Join(dir, "tests.yaml")).CombinedOutput()
			require.NoError(t, err, "%s", output)
		})
	}
}

var labelInText = regexp.MustCompile(`\$labels\.(\w+)`)

func (c alertCase) tests(alert rule) []testGroup {
	job := alert.Labels["job"]
	count := fmt.Sprintf(`count(ALERTS{alertname=%q, alertstate="firing"})`, alert.Alert)
	firing := []query{{Expr: count, At: c.At, Samples: []sample{{"{}", 1}}}}
	// The text of an alert sees only the labels that its expression gives. vector(1) matches a result that lacks one.
	for _, label := range labelInText.FindAllStringSubmatch(alert.Annotations["summary"]+alert.Annotations["description"], -1) {
		firing = append(firing, query{Expr: fmt.Sprintf("(%s) and on (%s) vector(1)", alert.Expr, label[1]), At: c.At})
	}
	// Another release's trouble must not fire this release's alert.
	quiet := append(inJob(job, c.Quiet), inJob("another/release", c.Firing)...)
	return []testGroup{
		{Name: alert.Alert + " fires, with every label that its text uses", Interval: "1m", Series: inJob(job, c.Firing), Queries: firing},
		{Name: alert.Alert + " stays quiet", Interval: "1m", Series: quiet, Queries: []query{{Expr: count, At: c.At}}},
	}
}

func inJob(job string, valuesBySeries map[string]string) (all []series) {
	for written, values := range valuesBySeries {
		metric, labels, _ := strings.Cut(strings.TrimSuffix(written, "}"), "{")
		all = append(all, series{fmt.Sprintf("%s{job=%q,%s}", metric, job, labels), values})
	}
	return all
}

func rulesOf(t *testing.T, operator string) (rules ruleFile) {
	helm := exec.Command(tool("helm"), "template", filepath.Join(repository, "charts", operator), "--set", "prometheusRule.enabled=true")
	var stderr bytes.Buffer
	helm.Stderr = &stderr
	manifests, err := helm.Output()
	require.NoError(t, err, "%s", &stderr)
	for decoder := yaml.NewDecoder(bytes.NewReader(manifests)); ; {
		var object struct {
			Kind string
			Spec yaml.Node
		}
		err := decoder.Decode(&object)
		require.NotErrorIs(t, err, io.EOF, "the chart has no PrometheusRule")
		require.NoError(t, err)
		if object.Kind == "PrometheusRule" {
			require.NoError(t, object.Spec.Decode(&rules))
			return rules
		}
	}
}

func casesOf(t *testing.T, chart string) map[string]alertCase {
	cases := map[string]alertCase{}
	text, err := os.ReadFile(filepath.Join("testdata", chart+".yaml"))
	if !errors.Is(err, os.ErrNotExist) {
		require.NoError(t, errors.Join(err, yaml.Unmarshal(text, &cases)))
	}
	return cases
}

func writeYAML(t *testing.T, path string, content any) {
	text, err := yaml.Marshal(content)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, text, 0o644))
}

func tool(name string) string { return filepath.Join(repository, ".tools/bin", name) }
