{{- define "crd-upgrade.operator" -}}
{{- $submit := list "get" "list" "watch" "create" "patch" "delete" -}}
{{- $read := list "get" "list" "watch" -}}
{{- $patch := append $read "patch" -}}
flags:
  allowed-kinds: {{ join "," .Values.allowedKinds | toJson }}
  allowed-namespaces: {{ join "," .Values.allowedNamespaces | toJson }}
  allowed-sources: {{ join "," .Values.allowedSources | toJson }}
  allowed-targets: {{ join "," .Values.allowedTargets | toJson }}
  wave-delay: {{ toJson .Values.waveDelay }}
  retry-delay: {{ toJson .Values.retryDelay }}
  history-limit: {{ int .Values.historyLimit }}
rules:
  namespaced:
    - {apiGroups: [instancemgr.keikoproj.io], resources: [instancegroups], verbs: [get, list, watch, patch]}
    - {apiGroups: [fleetops.dev], resources: [upgradetriggers], verbs: [get, list, watch, patch]}
    - {apiGroups: [fleetops.dev], resources: [upgraderollouts], verbs: [get, list, watch]}
    - {apiGroups: [fleetops.dev], resources: [upgradetriggers/status, upgraderollouts/status], verbs: [patch]}
    {{- include "crd-upgrade.rules" (list . .Values.allowedKinds $submit false) }}
    {{- include "crd-upgrade.rules" (list . .Values.allowedSources $read false) }}
    {{- include "crd-upgrade.rules" (list . .Values.allowedTargets $patch false) }}
  cluster:
    - {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
    {{- if .Values.watchNamespaces }}
    - {apiGroups: [""], resources: [namespaces], resourceNames: {{ concat .Values.watchNamespaces .Values.allowedNamespaces | uniq | toJson }}, verbs: [list, watch]}
    {{- end }}
    {{- if or (not .Values.watchNamespaces) (has "namespaces" .Values.clusterScoped) }}
    - {apiGroups: [""], resources: [namespaces], verbs: [list, watch]}
    {{- end }}
    {{- include "crd-upgrade.rules" (list . .Values.allowedKinds $submit true) }}
    {{- include "crd-upgrade.rules" (list . .Values.allowedSources $read true) }}
    {{- include "crd-upgrade.rules" (list . .Values.allowedTargets $patch true) }}
  {{- if .Values.watchNamespaces }}
  byNamespace:
    {{- range .Values.allowedNamespaces }}
    {{ toJson . }}:
    {{- include "crd-upgrade.rules" (list $ $.Values.allowedKinds $submit false) }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* One rule for each PLURAL.GROUP of that scope. Takes (list root names verbs clusterScoped). */ -}}
{{- define "crd-upgrade.rules" -}}
{{- $root := index . 0 }}{{ $verbs := index . 2 }}{{ $clusterScoped := index . 3 -}}
{{- range index . 1 }}
{{- if eq (has . $root.Values.clusterScoped) $clusterScoped }}
{{- $parts := splitList "." . }}
    - {{ dict "apiGroups" (rest $parts | join "." | list) "resources" (first $parts | list) "verbs" $verbs | toJson }}
{{- end }}
{{- end }}
{{- end }}

{{- /* Prints "true" if this release is the one to install the CRDs. Helm refuses to share an object between releases. */ -}}
{{- define "crd-upgrade.ownsCRD" -}}
{{- if .Values.crds.install -}}
{{- $existing := lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" "upgradetriggers.fleetops.dev" -}}
{{- $name := dig "metadata" "annotations" "meta.helm.sh/release-name" "" $existing -}}
{{- $namespace := dig "metadata" "annotations" "meta.helm.sh/release-namespace" "" $existing -}}
{{- if or (not $existing) (and (eq $name .Release.Name) (eq $namespace .Release.Namespace)) }}true{{ end -}}
{{- end -}}
{{- end }}

{{- include "common.all" . }}
