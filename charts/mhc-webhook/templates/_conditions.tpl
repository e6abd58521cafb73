{{- /* CEL for matchConditions. A write that needs no default and leaves spec alone never waits for a replica. */ -}}

{{- define "mhc-webhook.mutate" -}}
!has(object.spec) || !has(object.spec.clusterName) || !has(object.metadata.labels)
|| !('cluster.x-k8s.io/cluster-name' in object.metadata.labels)
|| object.metadata.labels['cluster.x-k8s.io/cluster-name'] != object.spec.clusterName
{{- if eq . "v1beta1" }}
|| !has(object.spec.nodeStartupTimeout) || !has(object.spec.maxUnhealthy)
|| has(object.spec.remediationTemplate)
&& (!has(object.spec.remediationTemplate.namespace) || object.spec.remediationTemplate.namespace == '')
{{- else }}
|| !has(object.spec.checks) || !has(object.spec.checks.nodeStartupTimeoutSeconds)
{{- end }}
{{- end }}

{{- define "mhc-webhook.validate" -}}
oldObject == null || !has(object.spec) || !has(oldObject.spec) || object.spec != oldObject.spec
{{- end }}
