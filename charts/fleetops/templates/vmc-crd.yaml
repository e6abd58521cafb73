{{- /* Helm reads a crds folder only at install, so an upgrade that enables vmc-status must bring the CRD itself. It never touches one that exists. */ -}}
{{- with and .Release.IsUpgrade (get .Subcharts "vmc-status") }}
{{- $crd := .Files.Get "crds/verrazzanomanagedclusters.yaml" | fromYaml }}
{{- if not (lookup $crd.apiVersion $crd.kind "" $crd.metadata.name) }}
{{ merge $crd (dict "metadata" (dict "annotations" (dict "helm.sh/resource-policy" "keep"))) | toYaml }}
{{- end }}
{{- end }}
