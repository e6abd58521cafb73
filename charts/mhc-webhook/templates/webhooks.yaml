{{- $name := include "common.fullname" . -}}
apiVersion: v1
kind: Service
metadata: {{- include "common.metadata" (list . "-webhook") | nindent 2 }}
spec:
  selector: {{- include "common.selectorLabels" . | nindent 4 }}
  ports:
    - {name: webhook, port: 443, targetPort: webhook, protocol: TCP}
{{- $mutating := dict "kind" "MutatingWebhookConfiguration" "entry" "default" "path" "mutate" "condition" "needs-a-default" }}
{{- $validating := dict "kind" "ValidatingWebhookConfiguration" "entry" "validation" "path" "validate" "condition" "sets-or-changes-spec" }}
{{- range $webhook := list $mutating $validating }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: {{ $webhook.kind }}
metadata:
  name: {{ include "common.clusterName" $ }}
  labels: {{- include "common.labels" $ | nindent 4 }}
  {{- if $.Values.certManager.enabled }}
  annotations:
    cert-manager.io/inject-ca-from: {{ $.Release.Namespace }}/{{ $name }}-serving
  {{- end }}
webhooks:
  {{- range $version := list "v1beta1" "v1beta2" }}
  - name: {{ $webhook.entry }}.{{ $version }}.mhc-webhook
    {{- /* caBundle is left out, so that no upgrade or sync takes it away. */}}
    clientConfig:
      service:
        name: {{ $name }}-webhook
        namespace: {{ $.Release.Namespace | quote }}
        path: /{{ $webhook.path }}-cluster-x-k8s-io-{{ $version }}-machinehealthcheck
    rules:
      - apiGroups: [cluster.x-k8s.io]
        apiVersions: [{{ $version }}]
        resources: [machinehealthchecks]
        operations: [CREATE, UPDATE]
        scope: Namespaced
    {{- /* With Equivalent, each write would reach the entries of both versions. */}}
    matchPolicy: Exact
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    failurePolicy: {{ $.Values.webhook.failurePolicy }}
    matchConditions:
      - name: {{ $webhook.condition }}
        expression: {{ include (print "mhc-webhook." $webhook.path) $version | replace "\n" " " | quote }}
    {{- /* An empty selector is left out: AKS adds to it, and server-side apply would then conflict. */}}
    {{- range $field, $selector := pick $.Values.webhook "namespaceSelector" "objectSelector" }}
    {{- if or $selector.matchLabels $selector.matchExpressions }}
    {{ $field }}: {{ toJson $selector }}
    {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
