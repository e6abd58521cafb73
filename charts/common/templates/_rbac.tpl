{{- define "common.rbac" -}}
{{- $ := first . -}}
{{- $values := $.Values -}}
{{- $account := include "common.serviceAccountName" $ -}}
{{- if $values.serviceAccount.create }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $account | quote }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "common.labels" $ | nindent 4 }}
  {{- with $values.serviceAccount.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
automountServiceAccountToken: false
{{- end }}

{{- if $values.rbac.create -}}
{{- range $namespace, $granted := include "common.grants" . | fromJson }}
{{ include "common.role" (dict "root" $ "name" (include "common.clusterName" $) "namespace" $namespace "rules" $granted "account" $account) }}
{{- end -}}
{{- end -}}
{{- end }}

{{/* The rules that the operator needs by namespace, and under "" those for the whole cluster, as JSON. Takes (list $ operator). */}}
{{- define "common.grants" -}}
{{- $ := first . -}}
{{- $rules := (last .).rules | default dict -}}
{{- $values := $.Values -}}
{{- $grants := dict -}}
{{- $namespaced := $rules.namespaced | default list -}}
{{- if hasKey $values "workers" -}}
{{- $namespaced = append $namespaced (dict "apiGroups" (list "events.k8s.io") "resources" (list "events") "verbs" (list "create" "patch")) -}}
{{- end -}}
{{- include "common.grant" (list $grants "" $rules.cluster $values.dryRun) -}}
{{- range $values.watchNamespaces | default (list "") | uniq -}}
{{- include "common.grant" (list $grants . $namespaced $values.dryRun) -}}
{{- end -}}
{{- range $namespace, $named := $rules.byNamespace -}}
{{- include "common.grant" (list $grants $namespace $named $values.dryRun) -}}
{{- end -}}
{{- include "common.grant" (list $grants "" (include "common.clusterRules" $ | fromYamlArray) false) -}}
{{- if $values.leaderElection.enabled -}}
{{- $home := $values.leaderElection.namespace | default $.Release.Namespace -}}
{{- include "common.grant" (list $grants $home (include "common.leaseRules" $ | fromYamlArray) false) -}}
{{- end -}}
{{- toJson $grants -}}
{{- end }}

{{- define "common.clusterRules" -}}
- {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [get, list, watch]}
{{- if and .Values.metrics.enabled .Values.metrics.secure }}
- {apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create]}
- {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
{{- end }}
{{- end }}

{{- define "common.leaseRules" -}}
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]}
- {apiGroups: [""], resources: [events], verbs: [create, patch]}
{{- end }}

{{/* Adds rules to a dict, and prints nothing. Takes (list grants namespace rules readOnly). */}}
{{- define "common.grant" -}}
{{- $grants := index . 0 }}{{ $namespace := index . 1 }}{{ $readOnly := index . 3 -}}
{{- range $rule := index . 2 -}}
{{- $verbs := list -}}
{{- $isReview := eq (join "," $rule.apiGroups) "authorization.k8s.io" -}}
{{- range $rule.verbs -}}
{{- if or (not $readOnly) $isReview (has . (list "get" "list" "watch")) }}{{ $verbs = append $verbs . }}{{ end -}}
{{- end -}}
{{- if $verbs -}}
{{- $_ := set $grants $namespace (append (get $grants $namespace | default list) (set (deepCopy $rule) "verbs" $verbs) | uniq) -}}
{{- end -}}
{{- end -}}
{{- end }}

{{/* A Role and its binding, or with no namespace a ClusterRole and its binding. */}}
{{- define "common.role" -}}
{{- $kind := empty .namespace | ternary "ClusterRole" "Role" -}}
{{- $metadata := dict "name" .name "labels" (include "common.labels" .root | fromYaml) -}}
{{- with .namespace }}{{ $_ := set $metadata "namespace" . }}{{ end -}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata: {{- toYaml $metadata | nindent 2 }}
rules: {{- toYaml .rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {{- toYaml $metadata | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ .name }}
subjects:
  - kind: ServiceAccount
    name: {{ .account | quote }}
    namespace: {{ .root.Release.Namespace | quote }}
{{- end }}
