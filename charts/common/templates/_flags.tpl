{{/* The flags of pkg/operator. */}}
{{- define "common.flags" -}}
{{- with .Values -}}
leader-elect: {{ .leaderElection.enabled }}
leader-election-namespace: {{ .leaderElection.namespace | default $.Release.Namespace | toJson }}
leader-election-lease-duration: {{ toJson .leaderElection.leaseDuration }}
leader-election-renew-deadline: {{ toJson .leaderElection.renewDeadline }}
leader-election-retry-period: {{ toJson .leaderElection.retryPeriod }}
health-probe-bind-address: ":{{ .probes.port }}"
metrics-bind-address: {{ .metrics.enabled | ternary (print ":" .metrics.port) "0" | toJson }}
metrics-secure: {{ .metrics.secure }}
pprof-bind-address: {{ .pprof.enabled | ternary (print "127.0.0.1:" .pprof.port) "0" | toJson }}
zap-log-level: {{ toJson .log.level }}
zap-encoder: {{ toJson .log.encoder }}
zap-time-encoding: {{ toJson .log.timeEncoding }}
zap-stacktrace-level: {{ toJson .log.stacktraceLevel }}
zap-devel: {{ .log.development }}
{{- if hasKey . "workers" }}
workers: {{ toJson .workers }}
watch-namespace: {{ toJson .watchNamespaces }}
watch-label-selector: {{ .watchLabelSelector | default nil | toJson }}
dry-run: {{ .dryRun }}
{{- end }}
{{- end -}}
{{- end }}

{{/* The arguments that the values give, as a YAML list. Takes (list $ operator). */}}
{{- define "common.operatorArgs" -}}
{{- include "common.args" ((last .).flags | default dict) }}
{{- include "common.args" (include "common.flags" (first .) | fromYaml) }}
{{- end }}

{{/* Turns a dict of flags into a YAML list of arguments. The kubelet would expand a lone $. */}}
{{- define "common.args" -}}
{{- range $flag, $value := . -}}
{{- $items := list -}}
{{- if kindIs "slice" $value -}}
{{- $items = $value -}}
{{- else if kindIs "map" $value -}}
{{- range $key, $item := $value }}{{ $items = append $items (print $key "=" (include "common.text" $item)) }}{{ end -}}
{{- else if not (kindIs "invalid" $value) -}}
{{- $items = list $value -}}
{{- end -}}
{{- range $items }}
- {{ print "--" $flag "=" (include "common.text" .) | replace "$" "$$" | toRawJson }}
{{- end -}}
{{- end -}}
{{- end }}

{{/* A scalar as text. Printing would write 1000000 as 1e+06. */}}
{{- define "common.text" -}}
{{- if kindIs "string" . }}{{ . }}{{ else }}{{ toJson . }}{{ end -}}
{{- end }}

{{/* Nine tenths of a memory quantity, in bytes. The rest is for what the Go runtime does not count. */}}
{{- define "common.goMemoryLimit" -}}
{{- $quantity := include "common.text" . -}}
{{- $suffix := regexFind "[kKMGT]i?$" $quantity -}}
{{- $units := dict "" 1 "k" 1e3 "M" 1e6 "G" 1e9 "T" 1e12 "Ki" 1024 "Mi" 1048576 "Gi" 1073741824 "Ti" 1099511627776 -}}
{{- mulf (trimSuffix $suffix $quantity) (get $units $suffix) 0.9 | int64 -}}
{{- end }}
