{{- if include "crd-upgrade.ownsCRD" . }}
{{ .Files.Get "files/fleetops.dev_upgradetriggers.yaml" }}
{{- end }}
