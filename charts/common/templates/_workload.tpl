{{- define "common.deployment" -}}
{{- $ := first . }}{{ $operator := last . }}{{ $values := $.Values -}}
{{- if and (gt (int $values.replicaCount) 1) (not $values.leaderElection.enabled) (hasKey $values "workers") -}}
{{- fail "replicaCount is over 1, so leaderElection.enabled must be true: otherwise every replica would write" -}}
{{- end -}}
{{- $selector := include "common.selectorLabels" $ | fromYaml -}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "common.metadata" (list $ "") | nindent 2 }}
  {{- /* doctor checks these rights, whoever grants them, and that they were worked out for the container's arguments. */}}
  {{- $needs := dict "args" (include "common.operatorArgs" . | fromYamlArray) "rules" (include "common.grants" . | fromJson) }}
  annotations: {{- merge (dict "fleetops.dev/required-rights" (toYaml $needs)) $values.deploymentAnnotations | toYaml | nindent 4 }}
spec:
  replicas: {{ int $values.replicaCount }}
  revisionHistoryLimit: 3
  strategy:
    type: RollingUpdate
    {{- /* With no Lease to keep them apart, an old controller is stopped before a new one starts. */}}
    {{- if and (hasKey $values "workers") (not $values.leaderElection.enabled) }}
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
    {{- else }}
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
    {{- end }}
  selector:
    matchLabels: {{- toYaml $selector | nindent 6 }}
  template:
    metadata:
      labels: {{- include "common.labelsWith" (list $ $values.podLabels) | nindent 8 }}
      {{- with $values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "common.serviceAccountName" $ | quote }}
      automountServiceAccountToken: true
      enableServiceLinks: false
      securityContext: {{- toYaml $values.podSecurityContext | nindent 8 }}
      {{- $spread := list }}
      {{- range $values.topologySpreadConstraints }}
      {{- $spread = append $spread (set (deepCopy .) "labelSelector" (.labelSelector | default (dict "matchLabels" $selector))) }}
      {{- end }}
      {{- $optional := pick $values "imagePullSecrets" "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
      {{- $_ := set $optional "topologySpreadConstraints" $spread }}
      {{- $_ := set $optional "volumes" (concat ($operator.volumes | default list) $values.extraVolumes) }}
      {{- include "common.unlessEmpty" $optional | trim | nindent 6 }}
      containers:
        - {{ include "common.container" . | indent 10 | trim }}
{{- end }}

{{- define "common.container" -}}
{{- $ := first . }}{{ $operator := last . }}{{ $values := $.Values -}}
name: {{ $.Chart.Name }}
image: {{ include "common.image" $ | quote }}
imagePullPolicy: {{ $values.image.pullPolicy }}
args:
  {{- include "common.operatorArgs" . | trim | nindent 2 }}
  {{- with $values.extraArgs }}{{ toYaml . | nindent 2 }}{{ end }}
{{- $ports := list (dict "name" "health" "containerPort" $values.probes.port) }}
{{- if $values.metrics.enabled }}{{ $ports = append $ports (dict "name" "metrics" "containerPort" $values.metrics.port) }}{{ end }}
{{- $taken := $values.pprof.enabled | ternary (list (int $values.pprof.port)) list }}
ports:
  {{- range concat $ports ($operator.ports | default list) }}
  {{- $number := int .containerPort }}
  {{- if has $number $taken }}{{ fail (printf "port %d is used twice: give %s another" $number .name) }}{{ end }}
  {{- $taken = append $taken $number }}
  - {name: {{ .name }}, containerPort: {{ $number }}, protocol: TCP}
  {{- end }}
startupProbe:
  httpGet: {path: /healthz, port: health}
  periodSeconds: 2
  failureThreshold: 60
livenessProbe:
  httpGet: {path: /healthz, port: health}
  {{- toYaml $values.probes.liveness | nindent 2 }}
readinessProbe:
  httpGet: {path: /readyz, port: health}
  {{- toYaml $values.probes.readiness | nindent 2 }}
securityContext: {{- toYaml $values.securityContext | nindent 2 }}
terminationMessagePolicy: FallbackToLogsOnError
{{- $env := concat ($operator.env | default list) $values.extraEnv }}
{{- $memory := (($values.resources).limits).memory }}
{{- range $env }}{{ if eq .name "GOMEMLIMIT" }}{{ $memory = "" }}{{ end }}{{ end }}
{{- with $memory }}{{ $env = prepend $env (dict "name" "GOMEMLIMIT" "value" (include "common.goMemoryLimit" .)) }}{{ end }}
{{- $mounts := concat ($operator.volumeMounts | default list) $values.extraVolumeMounts }}
{{- include "common.unlessEmpty" (dict "env" $env "volumeMounts" $mounts "resources" $values.resources) }}
{{- end }}

{{/* The entries of a dict that are not empty, each on a new line. */}}
{{- define "common.unlessEmpty" -}}
{{- range $key, $value := . }}
{{- if $value }}
{{ dict $key $value | toYaml }}
{{- end }}
{{- end }}
{{- end }}

{{- define "common.podDisruptionBudget" -}}
{{- if .Values.podDisruptionBudget.enabled -}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "common.metadata" (list . "") | nindent 2 }}
spec:
  maxUnavailable: {{ toJson .Values.podDisruptionBudget.maxUnavailable }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "common.selectorLabels" . | nindent 6 }}
{{- end -}}
{{- end }}

{{- define "common.networkPolicy" -}}
{{- $ := first . }}{{ $operator := last . }}{{ $policy := $.Values.networkPolicy -}}
{{- if $policy.enabled -}}
{{- $ingress := list -}}
{{- if $.Values.metrics.enabled -}}
{{- $rule := dict "ports" (list (dict "port" "metrics" "protocol" "TCP")) -}}
{{- with $policy.metricsFrom }}{{ $_ := set $rule "from" . }}{{ end -}}
{{- $ingress = list $rule -}}
{{- end -}}
{{- /* The API server calls these, and no selector can pick it on every cluster. */ -}}
{{- range $operator.ports -}}
{{- $ingress = append $ingress (dict "ports" (list (dict "port" .name "protocol" "TCP"))) -}}
{{- end -}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "common.metadata" (list $ "") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "common.selectorLabels" $ | nindent 6 }}
  policyTypes: [Ingress{{ if $policy.egress }}, Egress{{ end }}]
  {{- include "common.unlessEmpty" (dict "ingress" $ingress "egress" $policy.egress) | trim | nindent 2 }}
{{- end -}}
{{- end }}
