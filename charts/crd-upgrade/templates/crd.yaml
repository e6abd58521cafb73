{{- if include "crd-upgrade.ownsCRD" . }}
{{ .Files.Get "files/fleetops.dev_upgradetriggers.yaml" }}
{{ .Files.Get "files/fleetops.dev_upgraderollouts.yaml" }}
{{- end }}
