{{/* The job label of this release's series. */}}
{{- define "common.job" -}}
{{ .Release.Namespace }}/{{ include "common.fullname" . }}
{{- end }}

{{- define "common.metrics" -}}
{{- $monitor := .Values.serviceMonitor -}}
{{- $component := dict "app.kubernetes.io/component" "metrics" -}}
{{- $scraper := print (include "common.fullname" .) ".scraper" -}}
{{- if .Values.metrics.enabled -}}
---
apiVersion: v1
kind: Service
metadata: {{- include "common.metadata" (list . "-metrics" $component) | nindent 2 }}
spec:
  selector: {{- include "common.selectorLabels" . | nindent 4 }}
  ports:
    - {name: metrics, port: {{ int .Values.metrics.port }}, targetPort: metrics, protocol: TCP}
{{- else if $monitor.enabled -}}
{{- fail "serviceMonitor.enabled needs metrics.enabled" -}}
{{- end }}
{{- if $monitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{- include "common.metadata" (list . "" $monitor.labels) | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "common.selectorLabels" . | nindent 6 }}
      {{- toYaml $component | nindent 6 }}
  endpoints:
    - port: metrics
      path: /metrics
      interval: {{ $monitor.interval | quote }}
      {{- /* Keeps the namespace label of a series about another object. */}}
      honorLabels: true
      relabelings:
        - {action: replace, targetLabel: job, replacement: {{ include "common.job" . | quote }}}
        {{- with $monitor.relabelings }}{{ toYaml . | nindent 8 }}{{ end }}
      {{- with $monitor.metricRelabelings }}
      metricRelabelings: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- if not .Values.metrics.secure }}
      scheme: http
      {{- else }}
      scheme: https
      {{- /* Each replica makes its own certificate. So the token is one that can only read metrics, never Prometheus's own. */}}
      tlsConfig: {insecureSkipVerify: true}
      authorization:
        type: Bearer
        credentials: {name: {{ $scraper }}, key: token}
---
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "common.metadata" (list . ".scraper") | nindent 2 }}
automountServiceAccountToken: false
---
apiVersion: v1
kind: Secret
type: kubernetes.io/service-account-token
metadata: {{- include "common.metadata" (list . ".scraper") | nindent 2 }}
  annotations:
    kubernetes.io/service-account.name: {{ $scraper }}
{{- if .Values.rbac.create }}
{{- $rules := list (dict "nonResourceURLs" (list "/metrics") "verbs" (list "get")) }}
{{ include "common.role" (dict "root" . "name" (print (include "common.clusterName" .) ".scraper") "rules" $rules "account" $scraper) }}
{{- end }}
      {{- end }}
{{- end }}
{{- end }}

{{/* The recording rules, alerts and panels of the chart's monitoring.yaml and then of the library's, as YAML. */}}
{{- define "common.monitoring" -}}
{{- $all := dict "records" list "alerts" list "panels" list -}}
{{- range list (list .Chart.Name .Files) (list "monitoring" .Subcharts.common.Files) -}}
{{- $page := first . }}{{ $file := (last .).Get "monitoring.yaml" | fromYaml -}}
{{- with $file.Error }}{{ fail (print "monitoring.yaml: " .) }}{{ end -}}
{{- range $key, $items := pick $file "records" "alerts" "panels" -}}
{{- range $items -}}
{{- if or (not .controllersOnly) (hasKey $.Values "workers") -}}
{{- $_ := set $all $key (append (get $all $key) (set . "page" $page)) -}}
{{- end -}}
{{- end -}}
{{- end -}}
{{- end -}}
{{- toYaml $all -}}
{{- end }}

{{- define "common.prometheusRule" -}}
{{- $options := .Values.prometheusRule -}}
{{- if $options.enabled -}}
{{- $job := include "common.job" . -}}
{{- $rules := list }}{{ $known := list -}}
{{- range (include "common.monitoring" . | fromYaml).alerts -}}
{{- $known = append $known .alert -}}
{{- if not (has .alert $options.disabledAlerts) -}}
{{- $runbook := printf "%s/%s.md#%s" (trimSuffix "/" $options.runbookBaseURL) .page (lower .alert) -}}
{{- $rule := pick . "alert" "for" -}}
{{- $_ := set $rule "expr" (replace "$job" $job .expr) -}}
{{- $_ := set $rule "labels" (merge (dict "job" $job) $options.alertLabels (pick . "severity")) -}}
{{- $_ := set $rule "annotations" (set (pick . "summary" "description") "runbook_url" $runbook) -}}
{{- $rules = append $rules $rule -}}
{{- end -}}
{{- end -}}
{{- range $options.disabledAlerts -}}
{{- if not (has . $known) }}{{ fail (printf "prometheusRule.disabledAlerts: %q is not one of %s" . (join ", " $known)) }}{{ end -}}
{{- end -}}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "common.metadata" (list . "" $options.labels) | nindent 2 }}
spec:
  groups:
    - name: {{ $job | quote }}
      rules: {{- toYaml $rules | nindent 8 }}
    {{- with (include "common.monitoring" . | fromYaml).records }}
    - name: {{ print $job "/records" | quote }}
      interval: 1m
      rules:
        {{- range . }}
        - {record: {{ toJson .record }}, expr: {{ replace "$job" $job .expr | toJson }}}
        {{- end }}
    {{- end }}
{{- end -}}
{{- end }}

{{/* Turns a panel into a table of the current series. A query with a legend gives a column of that name, and one without only its labels. */}}
{{- define "common.asTable" -}}
{{- $hidden := dict "Time" true }}{{ $renamed := dict -}}
{{- range .targets -}}
{{- $_ := set (set . "instant" true) "format" "table" -}}
{{- $_ := set $hidden (print "Value #" .refId) (eq .legendFormat "__auto") -}}
{{- $_ := set $renamed (print "Value #" .refId) .legendFormat -}}
{{- end -}}
{{- $organize := dict "id" "organize" "options" (dict "excludeByName" $hidden "renameByName" $renamed) -}}
{{- $_ := set (set . "type" "table") "transformations" (list (dict "id" "merge" "options" dict) $organize) -}}
{{- end }}

{{- define "common.dashboard" -}}
{{- if .Values.dashboard.enabled -}}
{{- $source := dict "type" "prometheus" "uid" "${datasource}" -}}
{{- $panels := list -}}
{{- range $i, $panel := (include "common.monitoring" . | fromYaml).panels -}}
{{- $targets := list -}}
{{- range $j, $query := $panel.queries -}}
{{- $targets = append $targets (dict "refId" (printf "%c" (add 65 $j)) "expr" $query.expr "legendFormat" ($query.legend | default "__auto")) -}}
{{- end -}}
{{- $panels = append $panels (dict
  "id" (add1 $i) "type" "timeseries" "title" $panel.title "datasource" $source "targets" $targets
  "gridPos" (dict "w" 12 "h" 8 "x" (mul 12 (mod $i 2)) "y" (mul 8 (div $i 2)))
  "fieldConfig" (dict "defaults" (dict "unit" ($panel.unit | default "short")))) -}}
{{- if $panel.table }}{{ include "common.asTable" (last $panels) }}{{ end -}}
{{- end -}}
{{- $job := include "common.job" . -}}
{{- $variables := list
  (dict "name" "datasource" "label" "Data source" "type" "datasource" "query" "prometheus")
  (dict "name" "job" "type" "constant" "hide" 2 "query" $job) -}}
{{- $dashboard := dict
  "uid" (print "fleetops-" (sha256sum $job | trunc 16)) "title" (print "fleetops " $job) "tags" (list "fleetops" .Chart.Name)
  "schemaVersion" 39 "refresh" "1m" "time" (dict "from" "now-6h" "to" "now")
  "templating" (dict "list" $variables) "panels" $panels -}}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "common.metadata" (list . ".dashboard" .Values.dashboard.labels) | nindent 2 }}
  {{- with .Values.dashboard.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
data:
  {{ include "common.clusterName" . }}.json: | {{- toPrettyJson $dashboard | nindent 4 }}
{{- end -}}
{{- end }}
