{{- define "oacp-deployment.operator" -}}
flags:
  {{- /* One flag, so that an empty list replaces the default too. */}}
  baremetal-capabilities: {{ join "," .Values.baremetalCapabilities | toJson }}
rules:
  namespaced:
    - {apiGroups: [hive.openshift.io], resources: [clusterdeployments], verbs: [get, list, watch, patch]}
    - {apiGroups: [controlplane.cluster.x-k8s.io], resources: [openshiftassistedcontrolplanes], verbs: [get, list, watch]}
    - {apiGroups: [bootstrap.cluster.x-k8s.io], resources: [openshiftassistedconfigs], verbs: [list, watch]}
    - {apiGroups: [cluster.x-k8s.io], resources: [clusters], verbs: [get, list, watch]}
    - {apiGroups: [cluster.x-k8s.io], resources: [machinedeployments], verbs: [list, watch]}
    - {apiGroups: [extensions.hive.openshift.io], resources: [agentclusterinstalls], verbs: [get, create, patch]}
    - {apiGroups: [""], resources: [configmaps], verbs: [get, list, watch, create, patch, delete]}
  cluster:
    - {apiGroups: [hive.openshift.io], resources: [clusterimagesets], verbs: [get, list, watch, create, patch, delete]}
    - {apiGroups: [extensions.hive.openshift.io], resources: [agentclusterinstalls], verbs: [list, watch]}
{{- end }}
{{- include "common.all" . }}
