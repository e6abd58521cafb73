# Kinds that a template may make, as PLURAL.GROUP, such as `jobs.batch`. The
# operator gets the rights for each. Whoever can edit an InstanceGroup can then
# have any object of these kinds created in its namespace.
# @schema {uniqueItems: true, minItems: 1, items: {type: string, pattern: "^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"}}
allowedKinds:
  - rollingupgrades.upgrademgr.keikoproj.io
  - workflows.argoproj.io
# Namespaces that any template may name, beside its owner's own.
# @schema {uniqueItems: true, items: {type: string, pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"}}
allowedNamespaces: []
# Kinds that an UpgradeTrigger may watch, as PLURAL.GROUP. The operator gets the
# right to read each. Secrets are refused.
# @schema {uniqueItems: true, items: {type: string, pattern: "^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$", not: {const: secrets}}}
allowedSources:
  - configmaps
# Kinds that an UpgradeRollout may take to a revision, as PLURAL.GROUP, such as
# `clusters.cluster.x-k8s.io`. The operator gets the right to read and patch each.
# InstanceGroups and UpgradeTriggers are always allowed, and Secrets and RBAC kinds never.
# @schema {uniqueItems: true, items: {type: string, pattern: "^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$", not: {pattern: "^secrets[.]?$|^[^.]*[.]rbac[.]authorization[.]k8s[.]io$"}}}
allowedTargets: []
# How long a wave of InstanceGroups or UpgradeTriggers gathers before its first run.
# @schema {$ref: "#/definitions/duration"}
waveDelay: 2m
# The entries of allowedKinds, allowedSources and allowedTargets that are
# cluster-scoped. Only needed with watchNamespaces, whose Roles cannot reach them.
# Add `namespaces` there if a rollout has a namespaceSelector.
# @schema {uniqueItems: true, items: {type: string}}
clusterScoped: []
# Wait before the first retry. It doubles with each failure, up to 5 minutes.
# @schema {$ref: "#/definitions/duration"}
retryDelay: 10s
# Finished resources to keep for each owner.
# @schema {type: integer, minimum: 0}
historyLimit: 3
# The UpgradeTrigger and UpgradeRollout CRDs. They are kept on uninstall.
crds:
  # Install and upgrade them, unless they are another release's. Tools
  # that render without a cluster, such as Argo CD, need this off in all
  # releases but one.
  install: true

resources:
  requests: {cpu: 10m, memory: 80Mi}
  limits: {memory: 256Mi}
