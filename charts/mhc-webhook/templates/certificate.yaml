{{- $name := include "common.fullname" . -}}
{{- if not .Values.certManager.enabled -}}
{{- /* The leader fills it. It is the chart's so that it goes with the release. */ -}}
apiVersion: v1
kind: Secret
metadata: {{- include "common.metadata" (list . "-tls") | nindent 2 }}
type: Opaque
{{- else -}}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{- include "common.metadata" (list . "-serving") | nindent 2 }}
spec:
  secretName: {{ $name }}-serving
  dnsNames: [{{ $name }}-webhook.{{ .Release.Namespace }}.svc]
  duration: {{ toJson .Values.certificate.lifetime }}
  privateKey: {algorithm: ECDSA, size: 256}
  issuerRef: {{ .Values.certManager.issuerRef | default (dict "name" (print $name "-ca")) | toJson }}
{{- if not .Values.certManager.issuerRef }}
{{- /* A lasting CA: a self-signed serving certificate would change the bundle at each renewal, before the pods have the new files. */}}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {{- include "common.metadata" (list . "-root") | nindent 2 }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{- include "common.metadata" (list . "-ca") | nindent 2 }}
spec:
  secretName: {{ $name }}-ca
  commonName: mhc-webhook-ca
  isCA: true
  duration: 87600h
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {name: {{ $name }}-root}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {{- include "common.metadata" (list . "-ca") | nindent 2 }}
spec:
  ca: {secretName: {{ $name }}-ca}
{{- end }}
{{- end }}
