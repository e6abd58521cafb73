{{- with .Values.extraCA }}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "common.metadata" (list $ "-extra-ca") | nindent 2 }}
data:
  ca.crt: {{ toJson . }}
{{- end }}
