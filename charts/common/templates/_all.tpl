{{/* Everything that an operator's chart has in common with the others. */}}
{{- define "common.all" -}}
{{- $operator := include (print .Chart.Name ".operator") . | fromYaml -}}
{{- with $operator.Error }}{{ fail (print "template " $.Chart.Name ".operator is not YAML: " .) }}{{ end -}}
{{- include "common.rbac" (list . $operator) }}
{{ include "common.deployment" (list . $operator) }}
{{ include "common.podDisruptionBudget" . }}
{{ include "common.networkPolicy" (list . $operator) }}
{{ include "common.metrics" . }}
{{ include "common.prometheusRule" . }}
{{ include "common.dashboard" . }}
{{- end }}

{{/* The opening of every chart's NOTES.txt. */}}
{{- define "common.notes" -}}
{{ .Chart.Name }} {{ .Chart.AppVersion }} is installed, with the image {{ include "common.image" . }}.
{{- if hasPrefix "localhost/" (include "common.image" .) }}
That image is in no registry. Load it onto the nodes from `make images`, or set image.repository.
{{- end }}
{{- if .Values.dryRun }}
This is a dry run: it logs each write that it would make, and changes nothing.
{{- end }}

Wait for it, and read its log:

  kubectl -n {{ .Release.Namespace }} rollout status deployment/{{ include "common.fullname" . }}
  kubectl -n {{ .Release.Namespace }} logs deployment/{{ include "common.fullname" . }}
{{- end }}
