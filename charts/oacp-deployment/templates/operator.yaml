{{- define "oacp-deployment.operator" -}}
flags:
  {{- /* One flag, so that an empty list replaces the default too. */}}
  baremetal-capabilities: {{ join "," .Values.baremetalCapabilities | toJson }}
  resolve-digests: {{ toJson .Values.resolveDigests }}
rules:
  namespaced:
    - {apiGroups: [hive.openshift.io], resources: [clusterdeployments], verbs: [get, list, watch]}
    - {apiGroups: [controlplane.cluster.x-k8s.io], resources: [openshiftassistedcontrolplanes], verbs: [get, list, watch]}
    - {apiGroups: [bootstrap.cluster.x-k8s.io], resources: [openshiftassistedconfigtemplates], verbs: [list, watch]}
    - {apiGroups: [cluster.x-k8s.io], resources: [clusters], verbs: [get, list, watch]}
    - {apiGroups: [cluster.x-k8s.io], resources: [machinedeployments], verbs: [list, watch]}
    # None is ever deleted, but OpenShift lets only those who may delete an object add an owner to it.
    - {apiGroups: [extensions.hive.openshift.io], resources: [agentclusterinstalls], verbs: [get, create, patch, delete]}
    - {apiGroups: [""], resources: [configmaps], verbs: [get, list, watch, create, patch, delete]}
    {{- if .Values.resolveDigests }}
    - {apiGroups: [""], resources: [secrets], verbs: [get]}
    {{- end }}
  cluster:
    - {apiGroups: [hive.openshift.io], resources: [clusterimagesets], verbs: [get, list, watch, create, patch, delete]}
    - {apiGroups: [extensions.hive.openshift.io], resources: [agentclusterinstalls], verbs: [list, watch]}
{{- end }}
{{- include "common.all" . }}
