package ship_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"text/template/parse"

	"github.com/prometheus/common/model"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators"
)

func TestTheServiceMonitorsTokenScrapesAndNoOtherDoes(t *testing.T) {
	forEach(t, operators.All, func(t *testing.T, operator string) {
		monitor := installed(t, operator, serviceMonitors.Stored())
		endpoint := func(field string) string { return monitor.Field(".spec.endpoints[0]." + field) }
		require.Equal(t, "https", endpoint("scheme"))

		var selector map[string]string
		require.NoError(t, json.Unmarshal([]byte(monitor.Field(".spec.selector.matchLabels")), &selector))
		var terms []string
		for key, value := range selector {
			terms = append(terms, key+"="+value)
		}
		var service corev1.Service
		installed(t, operator, cluster.Services, terms...).Into(t, &service)
		pod := releases[operator].Deployment(t).Spec.Template
		require.Subset(t, pod.Labels, service.Spec.Selector)
		require.Equal(t, endpoint("port"), service.Spec.Ports[0].Name)
		require.Contains(t, pod.Spec.Containers[0].Ports, corev1.ContainerPort{Name: service.Spec.Ports[0].TargetPort.StrVal, ContainerPort: 8443, Protocol: "TCP"})
		require.Contains(t, pod.Spec.Containers[0].Args, "--metrics-bind-address=:8443")

		// No controller here fills in the Secret, so ask for a token of the account that it names.
		secret := local.Get(t, cluster.Secrets.Ref(home, endpoint("authorization.credentials.name")))
		require.Equal(t, string(corev1.SecretTypeServiceAccountToken), secret.Field(".type"))
		require.Equal(t, corev1.ServiceAccountTokenKey, endpoint("authorization.credentials.key"))
		scraper := local.Token(t, home, secret.GetAnnotations()[corev1.ServiceAccountNameKey])

		for token, want := range map[string]int{
			scraper:       http.StatusOK,
			"":            http.StatusUnauthorized,
			"not-a-token": http.StatusUnauthorized,
			local.Token(t, home, pod.Spec.ServiceAccountName): http.StatusForbidden,
		} {
			status, body := processes[operator].Scrape(t, token)
			require.Equal(t, want, status, body)
			require.Equal(t, want == http.StatusOK, strings.Contains(body, "go_goroutines"))
		}
	})
}

type alert struct {
	Alert, Expr, For    string
	Labels, Annotations map[string]string
}

func alertsOf(t *testing.T, operator string) (alerts []alert) {
	require.NoError(t, json.Unmarshal([]byte(installed(t, operator, prometheusRules.Stored()).Field(".spec.groups[0].rules")), &alerts))
	return alerts
}

type record struct{ Record, Expr string }

func recordsOf(t *testing.T, operator string) (records []record) {
	var groups []struct{ Rules []record }
	require.NoError(t, json.Unmarshal([]byte(installed(t, operator, prometheusRules.Stored()).Field(".spec.groups")), &groups))
	for _, group := range groups[1:] {
		records = append(records, group.Rules...)
	}
	return records
}

// panelQueries returns the dashboard's queries as Grafana would send them.
func panelQueries(t *testing.T, operator string) (queries []string) {
	var configMap corev1.ConfigMap
	installed(t, operator, cluster.ConfigMaps, "grafana_dashboard").Into(t, &configMap)
	var dashboard struct {
		Templating struct {
			List []struct{ Name, Query string }
		}
		Panels []struct{ Targets []struct{ Expr string } }
	}
	require.NoError(t, json.Unmarshal([]byte(slices.Collect(maps.Values(configMap.Data))[0]), &dashboard))
	variables := []string{"$__rate_interval", "2m"}
	for _, variable := range dashboard.Templating.List {
		variables = append(variables, "$"+variable.Name, variable.Query)
	}
	for _, panel := range dashboard.Panels {
		require.NotEmpty(t, panel.Targets)
		for _, target := range panel.Targets {
			queries = append(queries, strings.NewReplacer(variables...).Replace(target.Expr))
		}
	}
	return queries
}

// labelsBySeries returns the label names of each series name, with those that Prometheus adds.
func labelsBySeries(metrics cluster.Metrics) map[string][]string {
	ofTarget := []string{"job", "instance", "namespace", "pod"}
	series := map[string][]string{"up": ofTarget}
	for name, family := range metrics {
		labels := slices.Clone(ofTarget)
		for _, label := range family.Metric[0].Label {
			labels = append(labels, label.GetName())
		}
		if family.Metric[0].Histogram == nil {
			series[name] = labels
		} else {
			series[name+"_sum"], series[name+"_count"], series[name+"_bucket"] = labels, labels, append(labels, "le")
		}
	}
	return series
}

func TestEveryQueryParsesAndSelectsWhatTheOperatorExports(t *testing.T) {
	forEach(t, operators.All, func(t *testing.T, operator string) {
		queries := panelQueries(t, operator)
		for _, alert := range alertsOf(t, operator) {
			queries = append(queries, alert.Expr)
		}
		records := recordsOf(t, operator)
		for _, record := range records {
			queries = append(queries, record.Expr)
		}
		input, err := json.Marshal(queries)
		require.NoError(t, err)
		parser := exec.Command("go", "run", "./promql")
		parser.Dir, parser.Env, parser.Stdin = cluster.Path("hack"), append(os.Environ(), "GOWORK=off"), bytes.NewReader(input)
		var selectors []struct {
			Query, Metric string
			Matchers      map[string]string
		}
		require.NoError(t, json.Unmarshal([]byte(cluster.Exec(t, parser).Must(t)), &selectors))
		require.GreaterOrEqual(t, len(selectors), len(queries))

		processes[operator].AwaitLeading(t)
		exported := labelsBySeries(processes[operator].Metrics(t))
		// It has series only with watchNamespaces, and e2e/fleet reads them.
		exported["fleetops_namespace_forbidden"] = []string{"job", "namespace"}
		for _, record := range records {
			assert.True(t, model.LegacyValidation.IsValidMetricName(record.Record), record.Record)
			exported[record.Record] = []string{"job"}
		}
		job := installed(t, operator, serviceMonitors.Stored()).Field(`.spec.endpoints[0].relabelings[?(@.targetLabel=="job")].replacement`)
		for _, selector := range selectors {
			assert.Equal(t, `job="`+job+`"`, selector.Matchers["job"], selector.Query)
			if labels, known := exported[selector.Metric]; assert.True(t, known, "%s is not exported: %s", selector.Metric, selector.Query) {
				assert.Subset(t, labels, slices.Collect(maps.Keys(selector.Matchers)), selector.Query)
			}
		}
	})
}

func TestEveryAlertIsCompleteAndLinksToItsRunbook(t *testing.T) {
	forEach(t, operators.All, func(t *testing.T, operator string) {
		own := 0
		for _, alert := range alertsOf(t, operator) {
			_, err := model.ParseDuration(alert.For)
			assert.NoError(t, err, alert.Alert)
			assert.Contains(t, []string{"info", "warning", "critical"}, alert.Labels["severity"], alert.Alert)
			for _, text := range []string{alert.Annotations["summary"], alert.Annotations["description"]} {
				assert.NotEmpty(t, text, alert.Alert)
				_, err := (&parse.Tree{Mode: parse.SkipFuncCheck}).Parse("{{$labels := 0}}{{$value := 0}}"+text, "", "", map[string]*parse.Tree{})
				assert.NoError(t, err, alert.Alert)
			}
			page, anchor, _ := strings.Cut(alert.Annotations["runbook_url"], "#")
			assert.Regexp(t, "(?mi)^#+ "+anchor+"$", cluster.ReadFile(t, cluster.Path(page)), "%s has no heading %s", page, alert.Alert)
			if page == "docs/"+operator+".md" {
				own++
			}
		}
		require.NotZero(t, own, "alerts of the operator's own")
	})
}
