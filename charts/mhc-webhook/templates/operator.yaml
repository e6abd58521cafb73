{{- define "mhc-webhook.operator" -}}
{{- $secret := print (include "common.fullname" .) "-tls" -}}
{{- $configuration := include "common.clusterName" . -}}
flags:
  webhook-bind-address: ":{{ .Values.webhook.port }}"
  shutdown-delay: {{ toJson .Values.webhook.shutdownDelay }}
  min-node-startup-timeout: {{ toJson .Values.minNodeStartupTimeout }}
  lookups: {{ .Values.lookups }}
  rule:
    {{- /* YAML reads an unquoted off as false. */}}
    {{- range $name, $level := .Values.rules }}
    {{ toJson $name }}: {{ $level | default "off" | toJson }}
    {{- end }}
  {{- if .Values.certManager.enabled }}
  cert-dir: /certificate
  {{- else }}
  service-name: {{ include "common.fullname" . }}-webhook
  service-namespace: {{ toJson .Release.Namespace }}
  cert-secret-name: {{ $secret }}
  webhook-configuration-name: {{ $configuration }}
  cert-lifetime: {{ toJson .Values.certificate.lifetime }}
  cert-propagation-delay: {{ toJson .Values.certificate.propagationDelay }}
  {{- end }}
ports:
  - {name: webhook, containerPort: {{ .Values.webhook.port }}}
rules:
  cluster:
    {{- if .Values.lookups }}
    - {apiGroups: [cluster.x-k8s.io], resources: [machines, machinehealthchecks], verbs: [list, watch]}
    {{- end }}
{{- if not .Values.certManager.enabled }}
    - apiGroups: [admissionregistration.k8s.io]
      resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
      resourceNames: [{{ $configuration }}]
      verbs: [get, list, watch, patch]
  byNamespace:
    {{ toJson .Release.Namespace }}:
      - {apiGroups: [""], resources: [secrets], resourceNames: [{{ $secret }}], verbs: [get, list, watch, patch, create]}
{{- else }}
volumes:
  - name: certificate
    secret: {secretName: {{ include "common.fullname" . }}-serving}
volumeMounts:
  - {name: certificate, mountPath: /certificate, readOnly: true}
{{- end }}
{{- end }}
{{- include "common.all" . }}
