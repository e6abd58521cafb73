package cluster

import (
	"crypto/tls"
	"io"
	"net/http"
	"slices"
	"strings"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"github.com/stretchr/testify/require"
)

const scraperManifests = `
apiVersion: v1
kind: ServiceAccount
metadata: {namespace: default, name: harness-scraper}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: harness-scraper}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:monitoring"}
subjects: [{kind: ServiceAccount, namespace: default, name: harness-scraper}]
`

// The metrics endpoint's certificate is self-signed.
var scrapeClient = &http.Client{Timeout: Patience, Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, DisableKeepAlives: true}}

// Metrics is one scrape, by metric name.
type Metrics map[string]*dto.MetricFamily

// Values returns the value of each series that has all the labels, written as
// "name=value". For a histogram that is its count.
func (m Metrics) Values(name string, labels ...string) (values []float64) {
	for _, series := range m[name].GetMetric() {
		lacks := func(wanted string) bool {
			return !slices.ContainsFunc(series.Label, func(label *dto.LabelPair) bool { return label.GetName()+"="+label.GetValue() == wanted })
		}
		if !slices.ContainsFunc(labels, lacks) {
			values = append(values, series.GetGauge().GetValue()+series.GetCounter().GetValue()+float64(series.GetHistogram().GetSampleCount()))
		}
	}
	return values
}

// Sum adds up Values.
func (m Metrics) Sum(name string, labels ...string) (sum float64) {
	for _, value := range m.Values(name, labels...) {
		sum += value
	}
	return sum
}

// Scrape asks the secured endpoint with a token, or with none for "".
func (p *Process) Scrape(t T, token string) (status int, body string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "https://"+p.Addresses["metrics"]+"/metrics", nil)
	require.NoError(t, err)
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := scrapeClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, string(text)
}

// Metrics scrapes the secured endpoint as Prometheus would. That makes the process send two reviews.
func (p *Process) Metrics(t T) (metrics Metrics) {
	t.Helper()
	c := p.release.cluster
	c.scraper.Do(func() {
		c.Create(t, scraperManifests)
		c.scraperToken = c.Token(t, "default", "harness-scraper")
	})
	Eventually(t, func(t T) {
		status, body := p.Scrape(t, c.scraperToken)
		require.Equal(t, http.StatusOK, status, body)
		parser := expfmt.NewTextParser(model.UTF8Validation)
		var err error
		metrics, err = parser.TextToMetricFamilies(strings.NewReader(body))
		require.NoError(t, err)
	})
	return metrics
}
