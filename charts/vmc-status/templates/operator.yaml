{{- define "vmc-status.operator" -}}
{{- $profiles := .Values.clusterProfiles -}}
flags:
  agent-timeout: {{ toJson .Values.agentTimeout }}
  discover: {{ toJson .Values.discover }}
  discover-selector: {{ toJson .Values.discoverSelector }}
  probe-version: {{ toJson .Values.probeVersion }}
  take-over: {{ toJson .Values.takeOver }}
  {{- if not .Values.crds.install }}
  install-crd: false
  {{- end }}
  {{- if $profiles.enabled }}
  cluster-profiles: true
  cluster-profiles-namespace: {{ toJson $profiles.namespace }}
  cluster-profiles-access: {{ toJson $profiles.access }}
  {{- end }}
rules:
  {{- if .Values.crds.install }}
  cluster:
    - apiGroups: [apiextensions.k8s.io]
      resources: [customresourcedefinitions]
      resourceNames: [verrazzanomanagedclusters.clusters.verrazzano.io]
      verbs: [create, patch]
  {{- end }}
  {{- if and $profiles.enabled $profiles.namespace }}
  byNamespace:
    {{ toJson $profiles.namespace }}: {{- include "vmc-status.profileRules" . | nindent 6 }}
  {{- end }}
  namespaced:
    - {apiGroups: [clusters.verrazzano.io], resources: [verrazzanomanagedclusters], verbs: [get, list, watch]}
    - {apiGroups: [clusters.verrazzano.io], resources: [verrazzanomanagedclusters/status], verbs: [patch]}
    - {apiGroups: [cluster.x-k8s.io], resources: [clusters, clusterclasses], verbs: [list, watch]}
    {{- with .Values.controlPlaneGroups }}
    - {apiGroups: {{ toJson . }}, resources: ["*"], verbs: [list, watch]}
    {{- end }}
    {{- if .Values.discover }}
    - {apiGroups: [clusters.verrazzano.io], resources: [verrazzanomanagedclusters], verbs: [create, patch, delete]}
    - {apiGroups: [cluster.x-k8s.io], resources: [clusters], verbs: [get]}
    {{- end }}
    {{- if .Values.probeVersion }}
    - {apiGroups: [""], resources: [secrets], verbs: [get]}
    {{- end }}
    {{- if and $profiles.enabled (not $profiles.namespace) }}
    {{- include "vmc-status.profileRules" . | nindent 4 }}
    {{- end }}
    {{- if and $profiles.enabled $profiles.access }}
    - {apiGroups: [""], resources: [secrets], verbs: [get, list, watch]}
    {{- end }}
{{- end }}

{{- define "vmc-status.profileRules" -}}
- {apiGroups: [multicluster.x-k8s.io], resources: [clusterprofiles], verbs: [get, list, watch, create, patch, delete]}
- {apiGroups: [multicluster.x-k8s.io], resources: [clusterprofiles/status], verbs: [patch]}
{{- end }}

{{- if and .Values.discover .Values.watchLabelSelector }}
{{- fail "discover cannot be used with watchLabelSelector; shard with watchNamespaces" }}
{{- end }}
{{- include "common.all" . }}
