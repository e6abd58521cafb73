{{- define "vmc-status.operator" -}}
flags:
  agent-timeout: {{ toJson .Values.agentTimeout }}
  discover: {{ toJson .Values.discover }}
  discover-selector: {{ toJson .Values.discoverSelector }}
  probe-version: {{ toJson .Values.probeVersion }}
  take-over: {{ toJson .Values.takeOver }}
rules:
  namespaced:
    - {apiGroups: [clusters.verrazzano.io], resources: [verrazzanomanagedclusters], verbs: [get, list, watch]}
    - {apiGroups: [clusters.verrazzano.io], resources: [verrazzanomanagedclusters/status], verbs: [patch]}
    - {apiGroups: [cluster.x-k8s.io], resources: [clusters, clusterclasses], verbs: [list, watch]}
    {{- with .Values.controlPlaneGroups }}
    - {apiGroups: {{ toJson . }}, resources: ["*"], verbs: [list, watch]}
    {{- end }}
    {{- if .Values.discover }}
    - {apiGroups: [clusters.verrazzano.io], resources: [verrazzanomanagedclusters], verbs: [create, delete]}
    - {apiGroups: [cluster.x-k8s.io], resources: [clusters], verbs: [get]}
    {{- end }}
    {{- if .Values.probeVersion }}
    - {apiGroups: [""], resources: [secrets], verbs: [get]}
    {{- end }}
{{- end }}
{{- if and .Values.discover .Values.watchLabelSelector }}
{{- fail "discover cannot be used with watchLabelSelector; shard with watchNamespaces" }}
{{- end }}
{{- include "common.all" . }}
