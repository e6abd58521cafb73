# How long a heartbeat of Verrazzano's agent counts as fresh. The agent sends
# one every 50 to 70 seconds.
# @schema {$ref: "#/definitions/duration"}
agentTimeout: 3m
# Create a VMC for each Cluster API Cluster, and delete it with the Cluster.
# This grants the rights to create, label and delete VMCs. Keep it off beside
# Verrazzano's cluster operator. It cannot be used with watchLabelSelector.
discover: false
# Discover only Clusters that match this label selector, such as `env=prod`.
# Empty is all.
discoverSelector: ""
# Ask a cluster for its version when nothing else reports one. This grants the
# right to get every Secret in the watched namespaces.
probeVersion: false
# Also keep the VMCs that have Verrazzano's finalizer. Turn it on only once
# Verrazzano's cluster operator is removed, or the two will undo each other.
takeOver: false
# API groups in which control planes of any kind may be listed and watched.
# @schema {items: {type: string, pattern: "^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"}}
controlPlaneGroups:
  - controlplane.cluster.x-k8s.io
  - infrastructure.cluster.x-k8s.io
  - hypershift.openshift.io
  - rke.cattle.io
# The VerrazzanoManagedCluster CRD. Verrazzano's own is never changed, and neither is ever deleted.
crds:
  # Have the operator install ours if the cluster has none, and upgrade it. This
  # grants the right to write that one CRD.
  install: true
# SIG Multicluster's inventory, for Kueue, Argo CD and others. Its CRD is yours to install.
clusterProfiles:
  # Keep a ClusterProfile for each VMC.
  enabled: false
  # Keep them all in this namespace, which must exist. Empty is beside each VMC.
  # @schema {pattern: "^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$"}
  namespace: ""
  # Publish each cluster's server and CA, and where its kubeconfig is. This grants
  # the right to read every Secret in the watched namespaces.
  access: false

resources:
  requests: {cpu: 10m, memory: 64Mi}
  limits: {memory: 256Mi}
