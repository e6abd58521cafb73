# Levels of rules by name, each `deny`, `warn` or `off`, as in `overlap: deny`. docs/mhc-webhook.md lists the rules.
# @schema {additionalProperties: {enum: [deny, warn, "off", false]}, propertyNames: {enum: [
# @schema   limit-negative, range-invalid, selector-excludes-cluster, timeout-negative, template-incomplete,
# @schema   conditions-missing, template-other-namespace, startup-cut-to-zero, excused, never-remediates,
# @schema   limit-above-100, limit-ignored, condition-healthy, status-misspelled, ready-timeout-zero,
# @schema   condition-repeated, startup-only, whole-cluster, no-limit, template-kind, overlap, no-machines, limit-rounds-to-zero]}}
rules: {}
# The shortest node startup timeout that is allowed, besides 0. At most 10m.
# @schema {$ref: "#/definitions/duration"}
minNodeStartupTimeout: 30s
# Watch Machines and MachineHealthChecks, for the warnings overlap, no-machines
# and limit-rounds-to-zero. Off also removes the right to read them.
lookups: true
webhook:
  # What becomes of a write while no replica answers. Cluster API's own webhook denies the worst faults either way.
  # @schema {enum: [Fail, Ignore]}
  failurePolicy: Ignore
  # Label selector of the namespaces whose MachineHealthChecks are handled. Empty is all.
  # @schema {propertyNames: {enum: [matchLabels, matchExpressions]}}
  namespaceSelector: {}
  # Label selector of the MachineHealthChecks that are handled. Empty is all.
  # @schema {propertyNames: {enum: [matchLabels, matchExpressions]}}
  objectSelector: {}
  # Port of the container. The Service's is 443.
  # @schema {minimum: 1024, maximum: 65535}
  port: 9443
  # How long a stopping replica goes on answering, while the Service drops it. Keep it under 25s.
  # @schema {$ref: "#/definitions/duration"}
  shutdownDelay: 5s
certificate:
  # How long a serving certificate lasts. It is renewed when a third is left.
  # @schema {$ref: "#/definitions/duration"}
  lifetime: 2160h
  # How long API servers get to see a new CA before its certificate is served. Not used with cert-manager.
  # @schema {$ref: "#/definitions/duration"}
  propagationDelay: 30s
certManager:
  # Have cert-manager issue the certificate and inject its CA. The webhook then
  # has no rights on Secrets or webhook configurations.
  enabled: false
  # The issuer, as in a Certificate's issuerRef. It must fill in ca.crt. Empty creates a CA for this release.
  # @schema {additionalProperties: {type: string}, propertyNames: {enum: [name, kind, group]}}
  issuerRef: {}

replicaCount: 2
tolerations:
  - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
  - {key: node-role.kubernetes.io/master, operator: Exists, effect: NoSchedule}
resources:
  requests: {cpu: 50m, memory: 64Mi}
  limits: {memory: 256Mi}
