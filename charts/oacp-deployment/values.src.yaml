# OpenShift capabilities that every cluster with VIPs starts with. A capability
# can be enabled after installation but never disabled, so keep the list short.
# @schema {items: {type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9._-]*$"}}
baremetalCapabilities: [baremetal, Console, Insights, OperatorLifecycleManager, Ingress]

# Write release images by digest, as the provider does. The operator then reads each
# cluster's pull Secret, and asks the registry or the cluster's mirrors.
resolveDigests: false

resources:
  requests: {cpu: 10m, memory: 80Mi}
  limits: {memory: 384Mi}
