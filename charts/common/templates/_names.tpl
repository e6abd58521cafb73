{{/* The name of namespaced objects. It has no dot, differs for each release, and leaves a Service 9 characters for a suffix. */}}
{{- define "common.fullname" -}}
{{- $name := eq .Release.Name .Chart.Name | ternary .Chart.Name (print .Chart.Name "-" .Release.Name) -}}
{{- if or (gt (len $name) 54) (contains "." $name) -}}
{{- $name = print ($name | replace "." "-" | trunc 45) "-" (sha256sum $name | trunc 8) -}}
{{- end -}}
{{- $name -}}
{{- end }}

{{/* The name of objects that are cluster-scoped or may be in another namespace. */}}
{{- define "common.clusterName" -}}
{{ include "common.fullname" . }}.{{ .Release.Namespace }}
{{- end }}

{{- define "common.selectorLabels" -}}
app.kubernetes.io/name: {{ .Chart.Name | quote }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "common.labels" -}}
{{- $labels := include "common.selectorLabels" . | fromYaml -}}
{{- $_ := set $labels "app.kubernetes.io/version" (.Chart.AppVersion | replace "+" "_") -}}
{{- $_ := set $labels "app.kubernetes.io/part-of" "fleetops" -}}
{{- $_ := set $labels "app.kubernetes.io/managed-by" .Release.Service -}}
{{- merge $labels .Values.commonLabels | toYaml -}}
{{- end }}

{{/* The labels of every object and some more. Takes (list $ labels). */}}
{{- define "common.labelsWith" -}}
{{- merge (include "common.labels" (first .) | fromYaml) (last . | default dict) | toYaml -}}
{{- end }}

{{/* The metadata of an object in the release's namespace. Takes (list $ suffix) or (list $ suffix labels). */}}
{{- define "common.metadata" -}}
{{- $ := first . -}}
name: {{ include "common.fullname" $ }}{{ index . 1 }}
namespace: {{ $.Release.Namespace | quote }}
labels: {{- include "common.labelsWith" (list $ (slice . 2 | first)) | nindent 2 }}
{{- end }}

{{- define "common.serviceAccountName" -}}
{{- if and (not .Values.serviceAccount.create) (not .Values.serviceAccount.name) -}}
{{- fail "serviceAccount.create is false, so serviceAccount.name must name an existing ServiceAccount" -}}
{{- end -}}
{{- .Values.serviceAccount.name | default (include "common.fullname" .) -}}
{{- end }}

{{- define "common.image" -}}
{{- $repository := .Values.image.repository -}}
{{- with (.Values.global).imageRegistry }}{{ $repository = print (trimSuffix "/" .) "/" $.Chart.Name }}{{ end -}}
{{- with .Values.image -}}
{{ $repository }}:{{ .tag | default $.Chart.AppVersion }}{{ with .digest }}@{{ . }}{{ end }}
{{- end -}}
{{- end }}
