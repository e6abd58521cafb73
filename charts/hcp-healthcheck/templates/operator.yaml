{{- define "hcp-healthcheck.operator" -}}
flags:
  successes: {{ toJson .Values.successes }}
  interval: {{ toJson .Values.interval }}
  timeout: {{ toJson .Values.timeout }}
  skip-age: {{ toJson .Values.skipAge }}
  monitor-interval: {{ toJson .Values.monitorInterval }}
  vpc-endpoint-name: {{ toJson .Values.vpcEndpointName }}
  configmap-suffix: {{ toJson .Values.configMapSuffix }}
  extra-ca-file: {{ empty .Values.extraCA | ternary "" "/etc/extra-ca/ca.crt" | toJson }}
  skip-infrastructure-health-check: {{ toJson .Values.skipInfrastructureHealthCheck }}
rules:
  namespaced:
    - {apiGroups: [hypershift.openshift.io], resources: [hostedcontrolplanes], verbs: [get, list, watch]}
    - {apiGroups: [""], resources: [configmaps], verbs: [get, list, watch, create, patch]}
    - {apiGroups: [""], resources: [services], resourceNames: [kube-apiserver], verbs: [get, list, watch]}
    {{- with .Values.vpcEndpointName }}
    - {apiGroups: [avo.openshift.io], resources: [vpcendpoints], resourceNames: [{{ toJson . }}], verbs: [list, watch]}
  cluster:
    # A template in any namespace makes endpoints in all of them.
    - {apiGroups: [avo.openshift.io], resources: [vpcendpointtemplates], resourceNames: [{{ toJson . }}], verbs: [list, watch]}
    {{- end }}
{{- with .Values.extraCA }}
env:
  # The file is read at start, so a change must replace the pods.
  - {name: EXTRA_CA_SHA256, value: {{ sha256sum . | toJson }}}
volumes:
  - {name: extra-ca, configMap: {name: {{ include "common.fullname" $ }}-extra-ca}}
volumeMounts:
  - {name: extra-ca, mountPath: /etc/extra-ca, readOnly: true}
{{- end }}
{{- end }}
{{- include "common.all" . }}
